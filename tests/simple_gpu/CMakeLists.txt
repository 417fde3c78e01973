# The tests named any_* suit every device, a real GPU too: simple_gpu_tests 'any_*'
anywarp_test_program(simple_gpu_tests)
add_dependencies(simple_gpu_tests hip_mocks)
anywarp_test(simple_gpu COMMAND simple_gpu_tests any_* LABELS memory threads)

set(mocks ${PROJECT_BINARY_DIR}/tests/hip_mock/7)
anywarp_test(simple_gpu_on_hip COMMAND simple_gpu_tests LABELS memory threads
             ENVIRONMENT ANYWARP_LIBRARY_PATH=${mocks} ANYWARP_CACHE_DIR=${mocks}/cache
                         ANYWARP_DEVICE=best CUDA_VISIBLE_DEVICES=-1 OPENBLAS_NUM_THREADS=1)
