anywarp_test_program(linalg_tests)
anywarp_test(linalg COMMAND linalg_tests LABELS memory)

# Small BLAS libraries for ANYWARP_CPU_BLAS to name.
foreach(kind lp64 ilp64 suffixed)
    add_library(blas_${kind} MODULE mock/blas.c)
    set_target_properties(blas_${kind} PROPERTIES C_VISIBILITY_PRESET default)
    add_dependencies(linalg_tests blas_${kind})
endforeach()
target_compile_definitions(blas_ilp64 PRIVATE WIDE_INTEGERS)
target_compile_definitions(blas_suffixed PRIVATE WIDE_INTEGERS SUFFIXED)
