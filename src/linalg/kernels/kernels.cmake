# Our own dense kernels: see cmake/catalogue.cmake.
builtin_module(gemm.cu KERNELS
    gemm<double> gemm<float> gemm<__half> gemm<__nv_bfloat16> gemm<e4m3> gemm<int8_t>)
builtin_module(dense_helpers.cu KERNELS
    "add<float, unsigned>" "add<double, unsigned>" "add<float, int64_t>" "add<double, int64_t>"
    find_bad_diagonal<float> find_bad_diagonal<double> list_members<float> list_members<double>)
builtin_module(norm.cu KERNELS
    "block_norms<double, double>" "block_norms<float, double>" "block_norms<double, float>")
builtin_family(small_product.cu KERNELS "small_product<double, 9, 9, 9, false, true, 3, 9>"
                                        "small_product<float, 32, 31, 30, true, false, 8, 1>")
builtin_family(small_factor.cu KERNELS "factor_by_thread<double, 9, 128, 32>"
    "factor_by_tiles<float, 4, 4, 8>" "factor_by_tiles<double, 8, 6, 1>")
builtin_family(small_solve.cu KERNELS "small_solve<double, 4, 1>" "small_solve<float, 32, 4>")
