/* What is hipBLAS's alone. */
#include "linalg/gpu/blas.h"
#include "linalg/gpu/hipblas_abi.h"

#include <string.h>

/* Each release links to its own HIP. The other one would load a second runtime, which knows
 * nothing of our streams and memory. */
static bool uses_hipblas_3(const backend_device *device) { return device->runtime_major >= 7; }

static const char *const *names(const backend_device *device) {
    static const char *const second[] = {HIPBLAS_2, NULL};
    static const char *const third[] = {HIPBLAS_3, NULL};
    return uses_hipblas_3(device) ? third : second;
}

/* The file's name may have no version. */
static bool is_newer(const library *found UNUSED, const backend_device *device) {
    return uses_hipblas_3(device);
}

/* On Windows both releases are called hipblas.dll, and a driver may bring both runtimes. */
static aw_status check_runtime(const library *found, const backend_device *device) {
    const library *runtime = &((const gpu_device *)device)->vendor->runtime;
    const void *linked = os_library_symbol(found->handle, "hipSetDevice");
    if (!linked || linked == os_library_symbol(runtime->handle, "hipSetDevice")) return AW_OK;
    return fail(AW_ERROR_VERSION,
                "%s belongs with another HIP than %s. Name a folder that has both of one release "
                "in ANYWARP_LIBRARY_PATH",
                found->path, runtime->path);
}

static aw_status adapt(const library *found, const backend_device *device, blas_api *api) {
    static const library_symbol second[] = {HIPBLAS_2_SYMBOLS(BLAS_SYMBOL){0}};
    static const library_symbol third[] = {HIPBLAS_3_SYMBOLS(BLAS_SYMBOL){0}};
    if (OS_IS_WINDOWS) TRY(check_runtime(found, device));
    TRY(library_bind(found, second, api));
    return !api->gemm_ex && uses_hipblas_3(device) ? library_bind(found, third, api) : AW_OK;
}

static const char *lacks_format(const char *arch, aw_format format) {
    if (format == AW_FORMAT_FP8) return "hipBLAS has no FP8 product";
    if (format == AW_FORMAT_TF32 && strcmp(arch, "gfx942") != 0) return "it needs gfx942";
    return NULL;
}

blas_vendor hipblas_vendor = {
    .search = {.title = "hipBLAS",
               .in_wheel = HIPBLAS_IN_WHEEL,
               .roots = ROCM_ROOTS,
               .remedy = "Install the package hipblas of the same ROCm release as HIP"},
    .quirks = {.nrm2_is_unscaled = true,
               .trsm_may_wait = true,
               .listed_gemm_may_wait = true,
               .potrf_has_a_race = true,
               .outgrows_workspace = true,
               .reads_old_stream = true,
               .needs_second_spmv = true,
               .transposed_sparse_reads_output = true},
    .symbols = (const library_symbol[]){HIPBLAS_SYMBOLS(BLAS_SYMBOL){0}},
    .constants = {HIPBLAS_CONSTANTS(BLAS_CONSTANT)},
    .names = names,
    .is_newer = is_newer,
    .adapt = adapt,
    .lacks_format = lacks_format,
    .lock = OS_MUTEX_INIT,
};
