file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(simple_gpu_objects OBJECT ${sources})
target_include_directories(simple_gpu_objects PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                                     ${PROJECT_SOURCE_DIR}/src)

# The same objects, for the bench and the tests, which see anywarp's insides.
add_library(simple_gpu_internal STATIC)
target_link_libraries(simple_gpu_internal PUBLIC simple_gpu_objects anywarp_internal)

anywarp_layer(simple_gpu ${CMAKE_CURRENT_SOURCE_DIR}/exports.txt
              ${CMAKE_CURRENT_SOURCE_DIR}/include PRIVATE)
