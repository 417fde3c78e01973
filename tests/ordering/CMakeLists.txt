anywarp_test_program(ordering_tests)
anywarp_test(ordering COMMAND ordering_tests "!(alone_*)" LABELS memory threads)

# These need a process of their own, and no sanitizer.
anywarp_test(ordering_large COMMAND ordering_tests alone_large_*)
anywarp_test(ordering_out_of_memory COMMAND ordering_tests alone_out_of_memory_*)
anywarp_test(ordering_beside_metis COMMAND ordering_tests alone_beside_*)

add_library(not_metis MODULE mock/not_metis.c)
set_target_properties(not_metis PROPERTIES OUTPUT_NAME metis SUFFIX .so.5 UNSANITIZED ON
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
add_dependencies(ordering_tests not_metis)
anywarp_test(ordering_without_metis COMMAND ordering_tests alone_without_* LABELS memory
             ENVIRONMENT ANYWARP_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/mock)
