find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
set(public_headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/compile/helper_main\\.c$|/src/base/os/[a-z]+/[^/]+$")
file(GLOB os_sources CONFIGURE_DEPENDS base/os/${os_folder}/*.c)

# The whole library with its insides showing, for the command and the tests.
add_library(anywarp_objects OBJECT ${sources} ${os_sources})
target_include_directories(anywarp_objects PUBLIC ${PROJECT_SOURCE_DIR}/include .
                                           PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(anywarp_objects PUBLIC ${system_libraries})
anywarp_catalogue(anywarp_objects library ${CMAKE_CURRENT_SOURCE_DIR})
anywarp_embed_kernels(anywarp_objects compile/prelude)
anywarp_embed_file(anywarp_objects cpu_kernel_abi_h
                   ${CMAKE_CURRENT_SOURCE_DIR}/compile/cpu_kernel_abi.h)
anywarp_embed_file(anywarp_objects blocks_h ${PROJECT_SOURCE_DIR}/include/anywarp/blocks.h)

file(GLOB base_sources CONFIGURE_DEPENDS base/*.c base/os/*.c)
add_library(helper_base OBJECT compile/temp_folder.c ${base_sources} ${os_sources})
add_executable(compile_helper compile/helper_main.c compile/rtc.c compile/wire.c)
set_target_properties(helper_base compile_helper PROPERTIES UNSANITIZED ON
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(helper_base PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_options(helper_base PUBLIC -ffunction-sections)
target_link_options(compile_helper PRIVATE -s LINKER:--gc-sections)
target_link_libraries(compile_helper PRIVATE helper_base ${system_libraries})
anywarp_embed_file(anywarp_objects compile_helper $<TARGET_FILE:compile_helper> compile_helper)

add_library(anywarp_internal STATIC)
target_link_libraries(anywarp_internal PUBLIC anywarp_objects)

# The shared library exports the checked-in list and nothing else.
add_library(anywarp SHARED $<TARGET_OBJECTS:anywarp_objects>)
set_target_properties(anywarp PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
if(WIN32)
    anywarp_dll_exports(anywarp exports.txt)
else()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.txt)
    file(STRINGS exports.txt exports)
    file(GENERATE OUTPUT exports.map CONTENT "{ global: ${exports}; local: *; };\n")
    set_target_properties(anywarp PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
    # Its threads never end, so it must never be unloaded.
    target_link_options(anywarp PRIVATE LINKER:-z,nodelete
                        LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()
target_include_directories(anywarp PUBLIC ${public_headers})
target_link_libraries(anywarp PRIVATE ${system_libraries})

# The static library is one object whose inner names are local, so none clashes with a program's.
add_custom_command(
    OUTPUT anywarp.o
    COMMAND ${CMAKE_LINKER} -r -o anywarp.o $<TARGET_OBJECTS:anywarp_objects>
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${CMAKE_CURRENT_SOURCE_DIR}/exports.txt anywarp.o
    DEPENDS anywarp_objects $<TARGET_OBJECTS:anywarp_objects> exports.txt
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(anywarp_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/anywarp.o)
set_target_properties(anywarp_static PROPERTIES OUTPUT_NAME anywarp LINKER_LANGUAGE C)
target_include_directories(anywarp_static PUBLIC ${public_headers})
target_link_libraries(anywarp_static PUBLIC ${system_libraries})

add_library(anywarp::anywarp ALIAS anywarp)
add_library(anywarp::anywarp_static ALIAS anywarp_static)
