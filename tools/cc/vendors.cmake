# The names in NVIDIA's and AMD's SDKs, so that none of an installed one gets into a build.

# As in -lNAME, or -lNAME_static. libanywarp-compat stands in for the first.
set(replaced_libraries cuda cudart cudadevrt culibos nvrtc nvrtc-builtins cublas cusolver cusparse
    nvToolsExt amdhip64 hip_hcc hiprtc hipblas hipsolver hipsparse hsa-runtime64 roctx64)
set(lacked_libraries cublasLt cufft cufftw curand cudnn nccl cupti cufile cutensor cusolverMg
    cusparseLt cudss nvblas nvjpeg nvJitLink nvvm nvptxcompiler nvidia-ml nppc nppial nppicc nppidei
    nppif nppig nppim nppist nppisu nppitc npps rocblas rocsolver rocsparse rocfft rocrand hipfft
    hiprand hipblaslt hipsparselt hiptensor MIOpen rccl roctracer64 rocm_smi64 amd_smi amd_comgr)
