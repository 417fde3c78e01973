include(spell.cmake)
spell(types CUDA vector_types.h library_types.h HIP hip/hip_vector_types.h hip/library_types.h)
spell(complex NEEDS types CUDA cuComplex.h HIP hip/hip_complex.h)
spell(common)
spell(runtime NEEDS types common
      THEN errors properties devices streams memory pools external textures kernels functions graphs unused
      CUDA cuda_runtime.h cuda_runtime_api.h driver_types.h cuda_profiler_api.h
      MARKS __CUDA_RUNTIME_H__ __CUDA_RUNTIME_API_H__ __DRIVER_TYPES_H__)
spell(driver NEEDS common THEN devices streams memory virtual modules textures
      CUDA cuda.h cudaProfiler.h MARKS __cuda_cuda_h__)
spell(hip NEEDS runtime driver THEN textures
      HIP hip/hip_runtime.h hip/hip_runtime_api.h)
spell(management CUDA nvml.h)
spell(markers CUDA nvToolsExt.h nvToolsExtCuda.h nvToolsExtCudaRt.h nvtx3/nvToolsExt.h
      nvtx3/nvToolsExtCuda.h nvtx3/nvToolsExtCudaRt.h
      HIP roctx.h roctracer/roctx.h rocprofiler-sdk-roctx/roctx.h)
spell(compiler CUDA nvrtc.h HIP hip/hiprtc.h)
spell(blas NEEDS hip complex CUDA cublas_v2.h cublas_api.h HIP hipblas/hipblas.h
      MARKS CUBLAS_V2_H_ CUBLAS_API_H_)
spell(solver NEEDS blas CUDA cusolverDn.h cusolverSp.h cusolver_common.h
      HIP hipsolver/hipsolver.h
      MARKS CUSOLVER_COMMON_H_)
spell(sparse NEEDS hip complex THEN routines
      CUDA cusparse.h cusparse_v2.h HIP hipsparse/hipsparse.h
      MARKS CUSPARSE_H_ CUSPARSEAPI)
foreach(name hipblas hipsolver hipsparse) # their paths before ROCm 6
    write_header(${name}.h "#include \"${name}/${name}.h\"\n")
endforeach()
write_if_changed(${CMAKE_CURRENT_BINARY_DIR}/statuses.inc "${statuses}")
list(REMOVE_DUPLICATES exports)
list(JOIN exports "\n" exports)
write_if_changed(${CMAKE_CURRENT_BINARY_DIR}/exports.txt "${exports}\n")
list(JOIN spelling_pairs "\n" spelling_pairs)
write_if_changed(${CMAKE_CURRENT_BINARY_DIR}/pairs.txt "${spelling_pairs}\n") # for the tests

set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(compat_objects OBJECT ${sources})
anywarp_catalogue(compat_objects compat ${PROJECT_SOURCE_DIR}/compat)
target_include_directories(compat_objects PRIVATE ${headers} ${CMAKE_CURRENT_BINARY_DIR}
                                                  ${PROJECT_SOURCE_DIR}/include ${src})

anywarp_layer(compat ${CMAKE_CURRENT_BINARY_DIR}/exports.txt ${headers} PUBLIC)
