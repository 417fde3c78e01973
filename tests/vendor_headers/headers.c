/* Our symbol lists, constants and structs, against the vendors' own headers. The checks are in
 * probes/, and are compiled here rather than by the build, which needs no vendor's header. */
#include "support/process.h"

#include "base/os/os.h"

#include <glob.h>
#include <unistd.h>

#define PROBES SOURCE_DIR "/tests/vendor_headers/probes"

static const char *headers_with(const char *folder, const char *header) {
    if (access(text_of("%s/%s", folder, header), R_OK))
        skip_for_lack_of("there is no %s in %s", header, folder);
    return folder;
}

/* .ci/run gathers the headers that the system lacks into one folder. */
static const char *gathered(const char *name) {
    const char *root = os_environment("ANYWARP_TEST_HEADERS");
    if (!root) skip_for_lack_of("ANYWARP_TEST_HEADERS names no folder with %s in it", name);
    return text_of("%s/%s", root, name);
}

static const char *cuda_headers(void) {
    const char *toolkit = "/usr/local/cuda/include";
    bool is_installed = access(text_of("%s/cublasLt.h", toolkit), R_OK) == 0;
    return headers_with(is_installed ? toolkit : gathered("cuda"), "cuda.h");
}

static const char *hip_headers(const char *folder) {
    return headers_with(folder, "hip/hip_runtime_api.h");
}

/* A file in `overrides` takes the place of the one in src/. */
static process compile_probe(const char *probe, const char *headers, const char *overrides) {
    const char *inside = SOURCE_DIR "/src", *api = SOURCE_DIR "/include";
    return process_run(AW_NAMES("c++", "-std=gnu++17", "-fsyntax-only", "-w", "-I", overrides, "-I",
                                inside, "-I", api, "-I", headers, probe),
                       NULL);
}

static void check_probes(const char *vendor, const char *headers) {
    glob_t probes;
    assert_int_equal(glob(text_of(PROBES "/%s*.cpp", vendor), 0, NULL, &probes), 0);
    for (size_t i = 0; i < probes.gl_pathc; i++) {
        process compiler = compile_probe(probes.gl_pathv[i], headers, PROBES);
        EXITS(compiler, 0);
    }
    globfree(&probes);
}

TEST(cudas_headers_agree) { check_probes("cuda", cuda_headers()); }
TEST(hip_5s_headers_agree) { check_probes("hip", hip_headers("/usr/include")); }
TEST(hip_6s_headers_agree) { check_probes("hip", hip_headers(gathered("hip-6.1"))); }
TEST(hip_7s_headers_agree) { check_probes("hip", hip_headers(gathered("hip-7.1"))); }

static const char *rocm_headers(void) {
    const char *folder = os_environment("ANYWARP_TEST_ROCM_HEADERS");
    if (!folder) skip_because("only .ci/rocm has the headers of AMD's maths libraries");
    return hip_headers(folder);
}

TEST(rocms_runtime_headers_agree) { check_probes("hip", rocm_headers()); }
TEST(rocms_maths_headers_agree) { check_probes("rocm", rocm_headers()); }

typedef struct mistake {
    const char *file, *right, *wrong, *complaint;
} mistake;

static void check_caught(const char *probe, const char *headers, const mistake *made) {
    char *text;
    size_t size;
    const char *path = text_of(SOURCE_DIR "/src/%s", made->file), *folder = temporary_folder();
    assert_int_equal(os_file_read(path, SIZE_MAX, &text, &size), 0);
    const char *at = strstr(text, made->right);
    if (!at) FAIL("%s has no \"%s\"", path, made->right);
    write_file(text_of("%s/%s", folder, made->file),
               text_of("%.*s%s%s", (int)(at - text), text, made->wrong, at + strlen(made->right)));
    free(text);
    process compiler = compile_probe(probe, headers, folder);
    EXITS(compiler, 1);
    CONTAINS(compiler.err, made->complaint);
}

TEST(a_mistake_about_cuda_is_caught) {
    const char *const api = "backend/gpu/api.h", *const abi = "backend/gpu/cuda_abi.h";
    const mistake mistakes[] = {
        {abi, "cuMemGetInfo_v2", "cuMemGetInfo", "cuMemGetInfo has another type"},
        {abi, "WARP_SIZE, 10", "WARP_SIZE, 87", "WARP_SIZE has another value"},
        {api, "float *milliseconds", "double *milliseconds", "cuEventElapsedTime has another type"},
        {api, "NOT_READY = 600", "NOT_READY = 34", "CUDA_ERROR_NOT_READY has another value"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        check_caught(PROBES "/cuda_driver.cpp", cuda_headers(), &mistakes[i]);
}

TEST(a_mistake_about_hip_is_caught) {
    const char *const abi = "backend/gpu/hip_abi.h";
    const mistake mistakes[] = {
        {abi, "hipMemsetD16Async", "hipMemsetD8Async", "hipMemsetD8Async has another type"},
        {abi, "hipEventCreateWithFlags", "hipEventCreate", "hipEventCreate has another type"},
        {abi, "hipGetDevicePropertiesR0600", "hipGetDeviceProperties", "Properties is renamed"},
        {abi, "before[145]", "before[144]", "gcnArchName has another offset"},
        {abi, "after[7]", "after[6]", "hipGetDevicePropertiesR0600 has another type"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        check_caught(PROBES "/hip_runtime.cpp", hip_headers(gathered("hip-7.1")), &mistakes[i]);
}

TEST(rocms_headers_catch_a_mistake) {
    const char *const blas = "linalg/gpu/hipblas_abi.h", *const sparse = "linalg/gpu/sparse_abi.h";
    const mistake mistakes[] = {
        {blas, "##dot_64", "##dot", "hipblasDdot has another type"},
        {blas, "MODE_LOWER, 122", "MODE_LOWER, 121", "MODE_LOWER has another value"},
        {sparse, "int64_t length", "int length", "hipsparseCreateDnVec has another type"},
        {sparse, "CSR_ALG2, 3", "CSR_ALG2, 2", "CSR_ALG2 has another value"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        check_caught(PROBES "/rocm_maths.cpp", rocm_headers(), &mistakes[i]);
}
