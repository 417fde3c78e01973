# The tests named any_* suit every device, a real GPU too: simple-gpu-tests 'any_*'
anywarp_test_program(simple-gpu-tests)
target_compile_definitions(simple-gpu-tests PRIVATE gpu_copy=simple_gpu_copy)
add_dependencies(simple-gpu-tests hip_mocks)
anywarp_test(simple_gpu COMMAND simple-gpu-tests any_* LABELS memory threads)

set(mocks ${PROJECT_BINARY_DIR}/tests/hip_mock/7)
anywarp_test(simple_gpu_on_hip COMMAND simple-gpu-tests LABELS memory threads
             ENVIRONMENT ANYWARP_LIBRARY_PATH=${mocks} ANYWARP_CACHE_DIR=${mocks}/cache
                         ANYWARP_DEVICE=best CUDA_VISIBLE_DEVICES=-1 OPENBLAS_NUM_THREADS=1)
