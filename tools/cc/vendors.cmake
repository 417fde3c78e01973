# The names in NVIDIA's and AMD's SDKs. The toolkit has a file for each, so that nothing of an SDK
# that is installed gets into a build.

# Libraries, as in -lNAME or -lNAME_static. libanywarp-compat stands in for the first list.
set(replaced_libraries cuda cudart cudadevrt culibos nvrtc nvrtc-builtins cublas cusolver cusparse
    nvToolsExt nvidia-ml amdhip64 hip_hcc hiprtc hipblas hipsolver hipsparse roctx64)
set(lacked_libraries cublasLt cufft cufftw curand cudnn nccl cupti cufile cutensor cusolverMg
    cusparseLt cudss nvblas nvjpeg nvJitLink nvvm nvptxcompiler nvfatbin nppc nppial nppicc nppidei
    nppif nppig nppim nppist nppisu nppitc npps rocblas rocsolver rocsparse rocfft rocrand hipfft
    hiprand hipblaslt hipsparselt hiptensor MIOpen rccl roctracer64 hsa-runtime64 rocm_smi64)

# Headers. Each yields to a real header of anywarp's with that name.

# What these declare comes with the runtime's header.
parts_of(cuda_runtime.h builtin_types.h channel_descriptor.h common_functions.h cuda_stdint.h
         cuda_device_runtime_api.h cuda_surface_types.h cuda_texture_types.h device_types.h
         device_atomic_functions.h device_double_functions.h device_functions.h driver_functions.h
         device_launch_parameters.h host_config.h host_defines.h math_functions.h crt/host_config.h
         crt/host_defines.h crt/common_functions.h crt/device_functions.h crt/math_functions.h
         sm_20_atomic_functions.h sm_32_atomic_functions.h sm_35_atomic_functions.h
         sm_60_atomic_functions.h sm_20_intrinsics.h sm_30_intrinsics.h sm_32_intrinsics.h
         sm_35_intrinsics.h sm_61_intrinsics.h surface_functions.h surface_indirect_functions.h
         surface_types.h texture_fetch_functions.h texture_indirect_functions.h texture_types.h
         vector_functions.h)
parts_of(hip/hip_runtime.h hip/channel_descriptor.h hip/device_functions.h hip/driver_types.h
         hip/hip_common.h hip/hip_deprecated.h hip/hip_profile.h hip/hip_texture_types.h
         hip/hip_version.h hip/math_functions.h hip/surface_types.h hip/texture_types.h)
stand_in(cuda_occupancy.h "") # Thrust includes it, and uses nothing of it

# hipCUB has a header for each of CUB's.
function(hipcub_parts pattern)
    foreach(name IN LISTS ARGN)
        string(REPLACE * ${name} file hipcub/${pattern}.hpp)
        parts_of(hipcub/hipcub.hpp ${file})
    endforeach()
endfunction()
hipcub_parts(* config hipcub_version util_allocator util_device util_ptx util_type
             grid/grid_even_share grid/grid_mapping grid/grid_queue)
hipcub_parts(block/block_* adjacent_difference discontinuity exchange histogram load merge_sort
             radix_rank radix_sort raking_layout reduce run_length_decode scan shuffle store)
hipcub_parts(warp/warp_* exchange load merge_sort reduce scan store)
hipcub_parts(thread/thread_* load operators reduce scan search sort store)
hipcub_parts(device/device_* adjacent_difference histogram merge_sort partition radix_sort reduce
             run_length_encode scan segmented_radix_sort segmented_reduce segmented_sort select
             spmv)
hipcub_parts(iterator/*_iterator arg_index_input cache_modified_input cache_modified_output
             constant_input counting_input discard_output tex_obj_input tex_ref_input
             transform_input)

lacked("cuFFT" cufft.h cufftXt.h cufftw.h cudalibxt.h)
lacked("cuRAND" curand.h curand_kernel.h curand_discrete.h curand_globals.h curand_lognormal.h
       curand_mrg32k3a.h curand_mtgp32.h curand_mtgp32_host.h curand_mtgp32_kernel.h
       curand_mtgp32dc_p_11213.h curand_normal.h curand_philox4x32_x.h curand_poisson.h
       curand_uniform.h)
lacked("cuDNN" cudnn.h cudnn_adv.h cudnn_backend.h cudnn_cnn.h cudnn_graph.h cudnn_ops.h
       cudnn_v9.h cudnn_version.h)
lacked("NCCL" nccl.h nccl_device.h)
lacked("this part of cuBLAS" cublas.h cublasLt.h cublasXt.h nvblas.h)
lacked("this part of cuSOLVER" cusolverSp_LOWLEVEL_PREVIEW.h cusolverMg.h cusolverRf.h)
lacked("cuSPARSELt" cusparseLt.h)
lacked("cuDSS" cudss.h)
lacked("cuTENSOR" cutensor.h)
lacked("cuFile" cufile.h)
lacked("NPP" npp.h nppcore.h nppdefs.h nppi.h npps.h)
lacked("nvJPEG" nvjpeg.h)
lacked("NVSHMEM" nvshmem.h nvshmemx.h)
lacked("CUPTI" cupti.h cupti_activity.h cupti_callbacks.h cupti_events.h cupti_metrics.h
       cupti_profiler_target.h cupti_target.h)
lacked("NVIDIA's compiler libraries" nvvm.h nvJitLink.h nvFatbin.h nvPTXCompiler.h nv_decode.h
       fatbinary_section.h)
lacked("this part of NVTX" nvtx3/nvToolsExtMem.h nvtx3/nvToolsExtSync.h nvtx3/nvtx3.hpp)
lacked("the matrix instructions of WMMA" mma.h crt/mma.h rocwmma/rocwmma.hpp)
lacked("this type of float" cuda_fp16.hpp cuda_bf16.hpp cuda_fp8.h cuda_fp8.hpp cuda_fp6.h
       cuda_fp4.h hip/hip_fp8.h hip/hip_fp6.h hip/hip_fp4.h)
lacked("these asynchronous barriers and copies" cuda_awbarrier.h cuda_awbarrier_primitives.h
       cuda_pipeline.h cuda_pipeline_primitives.h)
lacked("sharing with this graphics library" cuda_gl_interop.h cuda_egl_interop.h cudaGL.h cudaEGL.h
       cuda_vdpau_interop.h cudaVDPAU.h hip/hip_gl_interop.h)
lacked("this part of CUDA" cudaTypedefs.h)

# AMD's libraries had their headers at the top before ROCm 6.
foreach(name rocBLAS rocSOLVER rocSPARSE rocFFT rocRAND hipFFT hipRAND hipBLASLt hipSPARSELt RCCL
             rocTracer)
    string(TOLOWER ${name} file)
    lacked(${name} ${file}.h ${file}/${file}.h)
endforeach()
lacked("hipFFT" hipfft/hipfftXt.h)
lacked("rocRAND" rocrand_kernel.h rocrand/rocrand_kernel.h rocrand/rocrand.hpp)
lacked("hipRAND" hiprand_kernel.h hiprand/hiprand_kernel.h hiprand/hiprand.hpp)
lacked("hipBLASLt" hipblaslt/hipblaslt-ext.hpp)
lacked("rocPRIM" rocprim/rocprim.hpp)
lacked("hipTensor" hiptensor/hiptensor.hpp)
lacked("MIOpen" miopen/miopen.h)
lacked("ROCm SMI" rocm_smi/rocm_smi.h)
lacked("HSA" hsa/hsa.h hsa/hsa_ext_amd.h)
lacked("this part of HIP" hip/hip_hcc.h hip/linker_types.h hip/amd_detail/amd_hip_runtime.h
       hip/amd_detail/amd_hip_atomic.h hip/amd_detail/amd_hip_bf16.h hip/amd_detail/amd_hip_fp16.h
       hip/amd_detail/host_defines.h hip/amd_detail/amd_hip_unsafe_atomics.h
       hip/amd_detail/amd_hip_vector_types.h hip/amd_detail/amd_hip_cooperative_groups.h
       hip/amd_detail/amd_device_functions.h hip/amd_detail/amd_warp_functions.h
       hip/nvidia_detail/nvidia_hip_runtime.h hip/nvidia_detail/nvidia_hip_runtime_api.h)
