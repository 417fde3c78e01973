foreach(name first_kernel first_solve square)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE anywarp::anywarp_static)
endforeach()

# Each is its own folder and least_squares/, which is compiled for that folder's model.cuh.
foreach(name bundle_adjustment pose_graph)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c least_squares/*.c)
    add_executable(${name} ${sources})
    target_include_directories(${name} PRIVATE ${name} least_squares)
    target_link_libraries(${name} PRIVATE anywarp::anywarp_static)
    foreach(file ${name}/model.cuh least_squares/dual.cuh least_squares/terms.cuh
                 least_squares/kernels.cu)
        get_filename_component(symbol ${file} NAME)
        string(MAKE_C_IDENTIFIER ${symbol} symbol)
        anywarp_embed_file(${name} ${symbol} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    endforeach()
endforeach()

add_executable(quadratic_program quadratic_program/main.c quadratic_program/interior_point.c)
target_link_libraries(quadratic_program PRIVATE anywarp::anywarp_static m)
