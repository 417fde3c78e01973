/* What is cuBLAS's alone. */
#include "linalg/gpu/blas.h"
#include "linalg/gpu/cublas_abi.h"

#include <stdlib.h>
#include <string.h>

/* 90 for "sm_90". */
static long capability_of(const char *arch) { return strtol(arch + strlen("sm_"), NULL, 10); }

/* A driver runs libraries of its own major version or older. cuBLAS 13 dropped the older cards. */
static const char *const *names(const backend_device *device) {
    static const char *const newest_first[] = {CUBLAS_13, CUBLAS_12, NULL};
    bool can_use_13 = device->runtime_major >= 13 && capability_of(device->info.arch) >= 75;
    return can_use_13 ? newest_first : newest_first + 1;
}

static bool is_newer(const library *found, const backend_device *device UNUSED) {
    return strstr(found->path, CUBLAS_13) != NULL;
}

static aw_status adapt(const library *found, const backend_device *device UNUSED,
                       blas_api *api UNUSED) {
    return cublaslt_bind(found);
}

static const char *lacks_format(const char *arch, aw_format format) {
    long capability = capability_of(arch);
    switch (format) {
    case AW_FORMAT_INT8: return capability < 61 ? "it needs sm_61 or later" : NULL;
    case AW_FORMAT_TF32:
    case AW_FORMAT_BF16: return capability < 80 ? "it needs sm_80 or later" : NULL;
    case AW_FORMAT_FP8: return capability < 89 ? "it needs sm_89 or later" : NULL;
    default: return NULL;
    }
}

blas_vendor cublas_vendor = {
    .search = {.title = "cuBLAS", .roots = CUDA_ROOTS, .remedy = CUDA_REMEDY("cuBLAS", "cublas")},
    .symbols = (const library_symbol[]){CUBLAS_SYMBOLS(BLAS_SYMBOL){0}},
    .constants = {CUBLAS_CONSTANTS(BLAS_CONSTANT)},
    .names = names,
    .is_newer = is_newer,
    .adapt = adapt,
    .lacks_format = lacks_format,
    .fp8_gemm = cublaslt_fp8_gemm,
    .fp8_plan_destroy = cublaslt_plan_destroy,
    .lock = OS_MUTEX_INIT,
};
