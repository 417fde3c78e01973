anywarp_test_program(cholesky_inverse_tests)
anywarp_test(cholesky_inverse COMMAND cholesky_inverse_tests LABELS memory)
anywarp_test(cholesky_inverse_64_lanes COMMAND cholesky_inverse_tests "inverse_!(of_collected*)" cpu kernels
             ENVIRONMENT ANYWARP_CPU_WARP=64 ANYWARP_CXX=c++)
