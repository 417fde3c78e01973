/* The file names of the libraries that anywarp loads. A macro may list several, best first. In a
 * DLL's name, * stands for any text, and the latest version that matches is taken. */
#ifndef BASE_LIBRARY_NAMES_H
#define BASE_LIBRARY_NAMES_H

#ifndef _WIN32

#define CUDA_DRIVER "libcuda.so.1"
#define CUDA_DRIVER_OTHERS "libcuda.so"
#define NVML "libnvidia-ml.so.1"
#define NVRTC_13 "libnvrtc.so.13"
#define NVRTC_12 "libnvrtc.so.12"
#define NVRTC_OTHERS "libnvrtc.so", NVRTC_13, "libnvrtc.so.11.2"
#define NVRTC_BUILTINS_FORMAT "libnvrtc-builtins.so.%d.%d"
#define CUBLAS_13 "libcublas.so.13"
#define CUBLAS_12 "libcublas.so.12"
#define CUSOLVER_12 "libcusolver.so.12"
#define CUSOLVER_11 "libcusolver.so.11"
#define CUSPARSE_12 "libcusparse.so.12"

#define HIP_7 "libamdhip64.so.7"
#define HIP_6 "libamdhip64.so.6"
#define HIP_OTHERS "libamdhip64.so", "libamdhip64.so.8", "libamdhip64.so.5"
#define HIPRTC_7 "libhiprtc.so.7"
#define HIPRTC_6 "libhiprtc.so.6"
#define HIPBLAS_3 "libhipblas.so.3"
#define HIPBLAS_2 "libhipblas.so.2"
#define HIPSOLVER_1 "libhipsolver.so.1"
#define HIPSOLVER_0 "libhipsolver.so.0"
#define HIPSPARSE_4 "libhipsparse.so.4"
#define HIPSPARSE_1 "libhipsparse.so.1"

/* PyTorch's wheels bring a ROCm of their own, whose files have no version in their names. */
#define HIP_IN_WHEEL "libamdhip64.so"
#define HIPRTC_IN_WHEEL "libhiprtc.so"
#define HIPBLAS_IN_WHEEL "libhipblas.so"
#define HIPSPARSE_IN_WHEEL "libhipsparse.so"

/* libblas is last because it may be the slow reference code. */
#define CPU_BLAS_NAMES                                                                           \
    "libopenblas.so.0", "libflexiblas.so.3", "libmkl_rt.so.3", "libmkl_rt.so.2", "libblis.so.4", \
        "libopenblas64.so.0", "libblas.so.3"
#define CPU_BLAS_OTHERS "libopenblas.so", "libblas.so"
#define CPU_LAPACK "liblapack.so.3"

/* Install prefixes, and the folders in one that hold libraries. */
#define NVIDIA_DRIVER_ROOTS AW_NAMES("/usr/local/nvidia", "/usr/lib/wsl")
#define CUDA_ROOTS AW_NAMES("$CUDA_HOME", "$CUDA_PATH", "/usr/local/cuda", "$CONDA_PREFIX")
#define ROCM_ROOTS AW_NAMES("$ROCM_PATH", "$HIP_PATH", "/opt/rocm", "$CONDA_PREFIX")
#define LIBRARY_FOLDERS AW_NAMES("/lib", "/lib64")

#else

#define CUDA_DRIVER "nvcuda.dll"
#define CUDA_DRIVER_OTHERS NULL
#define NVML "nvml.dll"
#define NVRTC_13 "nvrtc64_130_0.dll"
#define NVRTC_12 "nvrtc64_120_0.dll"
#define NVRTC_OTHERS NVRTC_13, "nvrtc64_112_0.dll"
#define NVRTC_BUILTINS_FORMAT "nvrtc-builtins64_%d%d.dll"
#define CUBLAS_13 "cublas64_13.dll"
#define CUBLAS_12 "cublas64_12.dll"
#define CUSOLVER_12 "cusolver64_12.dll"
#define CUSOLVER_11 "cusolver64_11.dll"
#define CUSPARSE_12 "cusparse64_12.dll"

/* hipRTC's name has HIP's minor version too, in two or three digits. Those of AMD's maths libraries
 * have no version. */
#define HIP_7 "amdhip64_7.dll"
#define HIP_6 "amdhip64_6.dll"
#define HIP_OTHERS "amdhip64_8.dll", "amdhip64.dll"
#define HIPRTC_7 "hiprtc07*.dll"
#define HIPRTC_6 "hiprtc06*.dll"
#define HIPBLAS_3 "libhipblas.dll", "hipblas.dll"
#define HIPBLAS_2 "hipblas.dll"
#define HIPSOLVER_1 "hipsolver.dll", "libhipsolver.dll"
#define HIPSOLVER_0 HIPSOLVER_1
#define HIPSPARSE_4 "hipsparse.dll", "libhipsparse.dll"
#define HIPSPARSE_1 HIPSPARSE_4

#define HIP_IN_WHEEL NULL
#define HIPRTC_IN_WHEEL NULL
#define HIPBLAS_IN_WHEEL NULL
#define HIPSPARSE_IN_WHEEL NULL

#define CPU_BLAS_NAMES "libopenblas.dll", "openblas.dll", "mkl_rt.3.dll", "mkl_rt.2.dll"
#define CPU_BLAS_OTHERS "libblas.dll"
#define CPU_LAPACK "liblapack.dll"

/* No fixed paths: any user may make a folder at the root of a drive. */
#define NVIDIA_DRIVER_ROOTS NULL
#define CUDA_ROOTS AW_NAMES("$CUDA_HOME", "$CUDA_PATH", "$CONDA_PREFIX")
#define ROCM_ROOTS AW_NAMES("$ROCM_PATH", "$HIP_PATH", "$CONDA_PREFIX")
#define LIBRARY_FOLDERS AW_NAMES("/bin", "/bin/x64", "/Library/bin")

#endif

#endif
