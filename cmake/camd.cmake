# Links SuiteSparse's CAMD into the library, and sets camd_archive.
find_library(CAMD_ARCHIVE libcamd.a REQUIRED)
find_path(CAMD_INCLUDE_DIR camd.h PATH_SUFFIXES suitesparse REQUIRED)

# minimum_degree.c supplies these. Debian's archive reaches stdout in a way that a shared library
# cannot, and the allocator would bring in a second archive.
set(renamed stdout fflush SuiteSparse_malloc SuiteSparse_free)
list(TRANSFORM renamed REPLACE "(.+)" "--redefine-sym=\\1=for_camd_\\1")
set(camd_archive ${CMAKE_CURRENT_BINARY_DIR}/libcamd.a)
execute_process(COMMAND ${CMAKE_OBJCOPY} -D ${renamed} ${CAMD_ARCHIVE} ${camd_archive}.new
                RESULT_VARIABLE failure)
if(failure)
    message(FATAL_ERROR "${CMAKE_OBJCOPY} could not copy ${CAMD_ARCHIVE}")
endif()
configure_file(${camd_archive}.new ${camd_archive} COPYONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CAMD_ARCHIVE})

target_include_directories(anywarp_objects PRIVATE ${CAMD_INCLUDE_DIR})
target_link_libraries(anywarp_objects PUBLIC ${camd_archive} m)
