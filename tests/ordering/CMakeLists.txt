anywarp_test_program(ordering_tests)
# For allocations.c.
target_link_options(ordering_tests PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
anywarp_test(ordering COMMAND ordering_tests "!(large_*|threads_*)" LABELS memory)
anywarp_test(ordering_threads COMMAND ordering_tests threads_* LABELS memory threads)
anywarp_test(ordering_large COMMAND ordering_tests large_*)
