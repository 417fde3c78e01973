anywarp_test_program(base_tests)
anywarp_test(base COMMAND base_tests LABELS memory)
