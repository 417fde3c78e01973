file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(simple_gpu_objects OBJECT ${sources})
target_include_directories(simple_gpu_objects PRIVATE include ${PROJECT_SOURCE_DIR}/include
                                                      ${PROJECT_SOURCE_DIR}/src)

# For the bench and the tests, which see anywarp's insides. The GPU backend has a gpu_copy too.
add_library(simple_gpu_internal STATIC ${sources})
target_include_directories(simple_gpu_internal PUBLIC include)
target_compile_definitions(simple_gpu_internal PRIVATE gpu_copy=simple_gpu_copy)
target_link_libraries(simple_gpu_internal PUBLIC anywarp_internal)

# The shared library exports only what simple_gpu.h declares, since all else is hidden.
add_library(anywarp_simple_gpu SHARED $<TARGET_OBJECTS:simple_gpu_objects>)
set_target_properties(anywarp_simple_gpu PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                                                    INSTALL_RPATH $ORIGIN)
target_link_libraries(anywarp_simple_gpu PRIVATE anywarp ${system_libraries})
set(make_local --localize-hidden)
if(WIN32) # where nothing is hidden
    anywarp_dll_exports(anywarp_simple_gpu exports.txt)
    set(make_local --keep-global-symbols=${CMAKE_CURRENT_SOURCE_DIR}/exports.txt)
endif()

# The static one is one object whose hidden names are local, so none clashes with a program's.
add_custom_command(
    OUTPUT simple_gpu.o
    COMMAND ${CMAKE_LINKER} -r -o simple_gpu.o $<TARGET_OBJECTS:simple_gpu_objects>
    COMMAND ${CMAKE_OBJCOPY} ${make_local} simple_gpu.o
    DEPENDS simple_gpu_objects $<TARGET_OBJECTS:simple_gpu_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(anywarp_simple_gpu_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/simple_gpu.o)
set_target_properties(anywarp_simple_gpu_static PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(anywarp_simple_gpu_static PRIVATE anywarp_static)

foreach(name simple_gpu simple_gpu_static)
    set_target_properties(anywarp_${name} PROPERTIES OUTPUT_NAME anywarp-simple-gpu
                                                     EXPORT_NAME ${name})
    target_include_directories(anywarp_${name} INTERFACE
                               $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/anywarp-simple-gpu>)
    add_library(anywarp::${name} ALIAS anywarp_${name})
endforeach()
