# This program is installed, so it must not use BUILD_DIR or SOURCE_DIR.
anywarp_test_program(anywarp-conformance)
if(ANYWARP_SANITIZE STREQUAL thread) # these two are slow there, and other tests share out batches
    set(chosen "!(dense_batches_of_any_count|dense_members_that_fill_a_device)")
endif()
anywarp_test(conformance COMMAND anywarp-conformance ${chosen} LABELS memory threads)
anywarp_test(conformance_64_lanes COMMAND anywarp-conformance --device cpu kernel_*
             ENVIRONMENT ANYWARP_CPU_WARP=64 LABELS memory)
if(TARGET anywarp_lower) # then the tests above go through it
    anywarp_test(conformance_plain_cxx COMMAND anywarp-conformance --device cpu kernel_*
                 ENVIRONMENT ANYWARP_CXX=c++)
endif()
