anywarp_test_program(test_burn_memory)
add_dependencies(test_burn_memory anywarp_command hip_mocks)
# See mishaps.h.
target_link_options(test_burn_memory PRIVATE
                    LINKER:--wrap=aw_alloc,--wrap=aw_free,--wrap=aw_launch
                    LINKER:--wrap=aw_copy_async,--wrap=aw_copy)

foreach(lanes 32 64)
    anywarp_test(burn_memory_${lanes} COMMAND test_burn_memory memory_*
                 ENVIRONMENT ANYWARP_CPU_WARP=${lanes} LABELS memory threads)
    anywarp_test(burn_links_${lanes} COMMAND test_burn_memory links_*
                 ENVIRONMENT ANYWARP_CPU_WARP=${lanes} LABELS memory threads)
endforeach()

set(mocks ${PROJECT_BINARY_DIR}/tests/hip_mock/7)
anywarp_test(burn_memory_mocks COMMAND test_burn_memory mocks_*
             ENVIRONMENT ANYWARP_LIBRARY_PATH=${mocks} ANYWARP_CACHE_DIR=${mocks}/cache
                         HIP_MOCK_DEVICES=gfx942,gfx942,gfx942 CUDA_VISIBLE_DEVICES=-1)
