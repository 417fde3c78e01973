file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(simple_gpu_objects OBJECT ${sources})
target_include_directories(simple_gpu_objects PRIVATE include ${PROJECT_SOURCE_DIR}/include
                                                      ${PROJECT_SOURCE_DIR}/src)

# For the bench and the tests, which see anywarp's insides. The GPU backend has a gpu_copy too.
add_library(simple_gpu_internal STATIC ${sources})
target_include_directories(simple_gpu_internal PUBLIC include)
target_compile_definitions(simple_gpu_internal PRIVATE gpu_copy=simple_gpu_copy)
target_link_libraries(simple_gpu_internal PUBLIC anywarp_internal)

anywarp_layer(simple_gpu ${CMAKE_CURRENT_SOURCE_DIR}/exports.txt
              ${CMAKE_CURRENT_SOURCE_DIR}/include PRIVATE)
