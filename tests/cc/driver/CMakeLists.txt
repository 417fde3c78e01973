# The driver, as people and build systems use it.
anywarp_test_program(cc_driver_tests)
add_dependencies(cc_driver_tests toolkit)
anywarp_test(cc_driver COMMAND cc_driver_tests "!(cmake_*)"
             ENVIRONMENT ANYWARP_DEVICE=cpu ANYWARP_CC_TARGETS=cpu)
anywarp_test(cc_cmake COMMAND cc_driver_tests "cmake_*"
             ENVIRONMENT ANYWARP_DEVICE=cpu ANYWARP_CC_TARGETS=cpu ANYWARP_TEST_CMAKE=${CMAKE_COMMAND})
