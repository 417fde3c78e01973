anywarp_test_program(examples_tests)
add_dependencies(examples_tests bundle_adjustment pose_graph quadratic_program)
target_sources(examples_tests PRIVATE
               ${PROJECT_SOURCE_DIR}/examples/quadratic_program/interior_point.c)
target_include_directories(examples_tests PRIVATE ${PROJECT_SOURCE_DIR}/examples)
anywarp_test(bundle_adjustment COMMAND examples_tests adjustment_*)
anywarp_test(pose_graph COMMAND examples_tests poses_*)
anywarp_test(example_kernels COMMAND examples_tests vendors_*)
anywarp_test(quadratic_program COMMAND examples_tests quadratic_*)
