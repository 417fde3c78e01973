if(NOT HSA_INCLUDE_DIR)
    anywarp_skipped_test(cc_amd "HIP, in ANYWARP_TEST_HIP_ROOT")
    return()
endif()

cc_program(cc_locks ${CMAKE_CURRENT_SOURCE_DIR}/locks.cu)
cc_amd_test(cc_locks ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cc_locks)

set(ANYWARP_CC_TEST_TARGETS gfx90a,gfx9-4-generic,gfx10-3-generic,gfx11-generic,gfx12-generic)
cc_program(cc_amd_reports ${CMAKE_CURRENT_SOURCE_DIR}/reports.cu)
set(ANYWARP_CC_TEST_TARGETS gfx942,gfx9-4-generic)
cc_program(cc_amd_fences ${CMAKE_CURRENT_SOURCE_DIR}/fences.cu -fatbin)

anywarp_test_program(cc_amd_tests)
target_sources(cc_amd_tests PRIVATE ../../compile/amd_code.c ../../compile/targets.c)
target_compile_definitions(cc_amd_tests PRIVATE HIP_LIBRARIES="${HSA_INCLUDE_DIR}/../lib"
                                                STAND_IN="$<TARGET_FILE:hsa_stand_in>")
add_dependencies(cc_amd_tests hsa_stand_in cc_amd_reports cc_amd_fences)
anywarp_test(cc_amd COMMAND cc_amd_tests)
