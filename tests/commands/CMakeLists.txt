add_library(aborting_blas MODULE mock/aborting_blas.c)
set_target_properties(aborting_blas PROPERTIES C_VISIBILITY_PRESET default)

anywarp_test_program(commands_tests)
target_compile_definitions(commands_tests PRIVATE ABORTING_BLAS="$<TARGET_FILE:aborting_blas>")
add_dependencies(commands_tests anywarp_command aborting_blas)
anywarp_test(commands COMMAND commands_tests LABELS memory)
