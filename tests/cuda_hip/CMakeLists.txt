set(mocks ${PROJECT_BINARY_DIR}/tests/hip_mock/7)
set(on_hip_mocks ANYWARP_LIBRARY_PATH=${mocks} ANYWARP_CACHE_DIR=${mocks}/cache
                   CUDA_VISIBLE_DEVICES=-1 OPENBLAS_NUM_THREADS=1)
add_subdirectory(programs)

# What is anywarp's own in this layer, so that no vendor's build could agree with it.
anywarp_test_program(cuda_hip_tests)
set(generated ${PROJECT_BINARY_DIR}/compat/cuda_hip)
target_include_directories(cuda_hip_tests PRIVATE ${generated}/include)
target_link_libraries(cuda_hip_tests PRIVATE $<TARGET_FILE:anywarp_compat_static> anywarp_internal)
add_dependencies(cuda_hip_tests anywarp_compat_static hip_mocks)
anywarp_test(compat COMMAND cuda_hip_tests "!(two_devices_*)" LABELS memory threads)
anywarp_test(compat_on_two_devices COMMAND cuda_hip_tests two_devices_* LABELS memory
             ENVIRONMENT ${on_hip_mocks} HIP_MOCK_DEVICES=gfx90a,gfx942)

if(NOT ANYWARP_SANITIZE)
    anywarp_test(compat_names COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/names.sh
                                      ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(compat_names PROPERTIES SKIP_RETURN_CODE 77)
endif()
