anywarp_test_program(cholesky_iterate_tests)
target_sources(cholesky_iterate_tests PRIVATE ../cholesky/main.c ../cholesky/trial.c)
anywarp_test(cholesky_iterate COMMAND cholesky_iterate_tests LABELS memory)
anywarp_test(cholesky_iterate_32_lanes COMMAND cholesky_iterate_tests --device cpu --kernels
             ENVIRONMENT ANYWARP_CPU_WARP=32)
anywarp_test(cholesky_iterate_64_lanes COMMAND cholesky_iterate_tests --device cpu --kernels
             ENVIRONMENT ANYWARP_CPU_WARP=64 ANYWARP_CXX=c++)
