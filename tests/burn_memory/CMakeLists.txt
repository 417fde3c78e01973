anywarp_test_program(burn_memory_tests)
add_dependencies(burn_memory_tests anywarp_command hip_mocks)
# See mishaps.h.
target_link_options(burn_memory_tests PRIVATE
                    LINKER:--wrap=aw_alloc,--wrap=aw_free,--wrap=aw_launch
                    LINKER:--wrap=aw_copy_async,--wrap=aw_copy)

foreach(lanes 32 64)
    anywarp_test(burn_memory_${lanes} COMMAND burn_memory_tests memory_*
                 ENVIRONMENT ANYWARP_CPU_WARP=${lanes} LABELS memory threads)
    anywarp_test(burn_links_${lanes} COMMAND burn_memory_tests links_*
                 ENVIRONMENT ANYWARP_CPU_WARP=${lanes} LABELS memory threads)
endforeach()

set(mocks ${PROJECT_BINARY_DIR}/tests/hip_mock/7)
anywarp_test(burn_memory_mocks COMMAND burn_memory_tests mocks_*
             ENVIRONMENT ANYWARP_LIBRARY_PATH=${mocks} ANYWARP_CACHE_DIR=${mocks}/cache
                         HIP_MOCK_DEVICES=gfx942,gfx942,gfx942 CUDA_VISIBLE_DEVICES=-1)
