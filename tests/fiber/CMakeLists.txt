anywarp_test_program(fiber_tests)
anywarp_test(fiber COMMAND fiber_tests)
