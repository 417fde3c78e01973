builtin_module(bench_kernels.cu NAME bench_kernels_module KERNELS empty saxpy)
builtin_module(block_kernels.cu NAME block_kernels_module
               KERNELS axpy product tree_sum shuffle_sum stencil scan transpose histogram
                       bitonic_sort n_body softmax)
