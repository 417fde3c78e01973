# The solver's kernels: see cmake/catalogue.cmake.
builtin_header(anywarp/blocks.h ${PROJECT_SOURCE_DIR}/include/anywarp/blocks.h)
builtin_header(base/scalar.h ${PROJECT_SOURCE_DIR}/src/base/scalar.h)
builtin_module(gpu/cholesky_safeguards.cu KERNELS do_items inspect_items conclude_inspection)

# S is the factor's type, and T that of the values and vectors.
set(factor_types double float float)
set(value_types double float double)
foreach(S T IN ZIP_LISTS factor_types value_types)
    builtin_module(gpu/cholesky_values.cu KERNELS "load_values<${S}, ${T}>")
    builtin_module(gpu/cholesky_solve.cu KERNELS
        "forward_tiles<${S}, ${T}>" "backward_tiles<${S}, ${T}>" "begin_solve<${T}>"
        "forward_leaves<${S}, ${T}, 4>" "backward_leaves<${S}, ${T}, 4>" "assemble_rows<${T}>"
        "apply_signs<${S}, ${T}>")
    builtin_module(gpu/cholesky_solve.cu KERNELS # for tips
        "forward_leaves<${S}, ${T}, 16>" "backward_leaves<${S}, ${T}, 16>")
    foreach(W 16 1) # RHS_BLOCK, and for a narrow workspace
        builtin_module(gpu/cholesky_solve_many.cu KERNELS
            "forward_many<${S}, ${T}, ${W}>" "backward_many<${S}, ${T}, ${W}>"
            "forward_many_leaves<${S}, ${T}, ${W}, 4>" "backward_many_leaves<${S}, ${T}, ${W}, 4>"
            "forward_many_leaves<${S}, ${T}, ${W}, 16>" "backward_many_leaves<${S}, ${T}, ${W}, 16>"
            "begin_many<${T}, ${W}>" "end_many<${T}, ${W}>" "assemble_many_rows<${T}, ${W}>"
            "apply_signs_many<${S}, ${T}, ${W}>")
    endforeach()
    list(APPEND gathers_${S} "gather_inverse<${S}, ${T}>")
    list(APPEND products "multiply<${S}, ${T}>" "bound_residual<${S}, ${T}>")
    list(APPEND preconditioners "gauss_seidel<${S}, ${T}>")
endforeach()

foreach(S double float)
    foreach(kind 0 1 2) # a tile_kernel
        builtin_module(gpu/cholesky_factor.cu KERNELS "factor_tiles<${S}, ${kind}>")
    endforeach()
    builtin_module(gpu/cholesky_assemble.cu KERNELS factor_leaves<${S}> assemble_blocks<${S}>
        "factor_leaves<${S}, true>" "assemble_blocks<${S}, true>")
    foreach(step begin_join end_join w_below z_below z_pivots)
        list(APPEND inversion_${S} "by_tiles<${step}<${S}>, 1>")
        list(APPEND inversion_pairs_${S} "by_tiles<${step}<${S}>, 2>")
    endforeach()
    foreach(step w_below z_below z_pivots)
        list(APPEND inversion_${S} by_strips<${step}<${S}>>)
    endforeach()
    builtin_module(inverse/inversion.cu KERNELS
        ${inversion_${S}} invert_triangles<${S}> sign_rows<${S}> ${gathers_${S}})
    builtin_module(inverse/inversion.cu KERNELS ${inversion_pairs_${S}})
    list(APPEND preconditioners invert_tiles<${S}> copy_to_float<${S}> jacobi<${S}>)
    list(APPEND steps begin<${S}> inner_product<${S}> turn<${S}> descend<${S}> correct<${S}>
                      copy_best<${S}> find_maxima<${S}> spoil_misses<${S}>)
endforeach()

# L S L'. In float, the instance that can take pairs does all the work.
foreach(arguments "double, 0" "double, 1" "double, 2" "float, 2")
    builtin_module(gpu/cholesky_factor.cu KERNELS "factor_tiles<${arguments}, true>")
endforeach()

builtin_module(iterate/block_product.cu KERNELS ${products})
builtin_module(iterate/preconditioners.cu KERNELS ${preconditioners})
builtin_module(iterate/iteration_steps.cu KERNELS ${steps})
