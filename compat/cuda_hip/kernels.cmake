builtin_module(helpers.cu NAME helpers_module KERNELS
    axpy<float> axpy<double> scal<float> scal<double> copy<float> copy<double>
    offsets<int32_t> offsets<int64_t> find_disorder<int32_t> find_disorder<int64_t>
    combine exchange rotate reduce narrow_gemm<__half> narrow_gemm<__nv_bfloat16>
    getrf<float> getrf<double> getrs<float> getrs<double>
    scatter gather sample_product count_nonzeros compress substitute)
