add_library(fickle_blas MODULE mock/fickle_blas.c)
set_target_properties(fickle_blas PROPERTIES C_VISIBILITY_PRESET default)

anywarp_test_program(burn_tests)
target_compile_definitions(burn_tests PRIVATE FICKLE_BLAS="$<TARGET_FILE:fickle_blas>")
add_dependencies(burn_tests anywarp_command hip_mocks nvml_new fickle_blas)
anywarp_test(burn_matrix COMMAND burn_tests matrix_* LABELS memory threads)
anywarp_test(burn_record COMMAND burn_tests record_* LABELS memory)
anywarp_test(burn_command COMMAND burn_tests command_* LABELS memory)
anywarp_test(burn_rules COMMAND burn_tests rules_* LABELS memory)
anywarp_test(burn_turn COMMAND burn_tests turn_*)
anywarp_test(burn_sensed COMMAND burn_tests sensed_* LABELS memory threads)
anywarp_test(burn_interrupted COMMAND burn_tests interrupted_*)
anywarp_test(burn_node COMMAND burn_tests node_*)
set(mocks ${PROJECT_BINARY_DIR}/tests/hip_mock/7)
anywarp_test(burn_arithmetic COMMAND burn_tests arithmetic_* LABELS memory
             ENVIRONMENT ANYWARP_LIBRARY_PATH=${mocks} ANYWARP_CACHE_DIR=${mocks}/cache
                         HIP_MOCK_DEVICES=gfx1100,gfx90a,gfx942 HIP_MOCK_ADDS_AS_RDNA3=1
                         OPENBLAS_NUM_THREADS=1)
