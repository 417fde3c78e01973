builtin_module(bench_kernels.cu NAME bench_kernels_module KERNELS empty saxpy)
