add_library(aborting_blas MODULE mock/aborting_blas.c)
set_target_properties(aborting_blas PROPERTIES C_VISIBILITY_PRESET default)

anywarp_test_program(test_commands)
target_compile_definitions(test_commands PRIVATE ABORTING_BLAS="$<TARGET_FILE:aborting_blas>")
add_dependencies(test_commands anywarp_command aborting_blas)
anywarp_test(commands COMMAND test_commands LABELS memory)
