# This program is carried to machines with a GPU, so it must not use BUILD_DIR or SOURCE_DIR.
anywarp_test_program(cholesky_tests)
anywarp_embed_file(cholesky_tests tile_probe_cu ${CMAKE_CURRENT_SOURCE_DIR}/tile_probe.cu)
anywarp_test(cholesky COMMAND cholesky_tests LABELS memory)
# The whole takes minutes under ThreadSanitizer. These cover each way in which threads share work.
anywarp_test(cholesky_threads LABELS threads COMMAND cholesky_tests --device cpu
             "@(supernodes|cpu_gives|repeats_on_two|lifetime_ends|solve_works|failure_after|tree_of)_*")
anywarp_test(cholesky_32_lanes COMMAND cholesky_tests --device cpu --kernels
             ENVIRONMENT ANYWARP_CPU_WARP=32)
# One width for each of the CPU's two ways to compile.
anywarp_test(cholesky_64_lanes COMMAND cholesky_tests --device cpu --kernels
             ENVIRONMENT ANYWARP_CPU_WARP=64 ANYWARP_CXX=c++ LABELS memory)
