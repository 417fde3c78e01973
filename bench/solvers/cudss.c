/* NVIDIA cuDSS 1.0's Cholesky with matching off, or its LDL' by its defaults. Its settings:
 *
 *   threading=LIBRARY  analyze on many threads, through this threading layer
 *   amd                order by minimum degree, and not by cuDSS's default
 *   refactor           use the refactorization phase for every factor after the first
 *   plain              LDL' with no pivoting and no matching
 *   deterministic      cuDSS's deterministic mode
 */
#include "../harness.h"

#include <cuda_runtime.h>
#include <cudss.h>
#include <string.h>

/* CUDA and cuDSS both return 0 for success. */
#define CHECK(call) check((int)(call), #call)

static const char *threading_layer;
static bool use_amd, refactor, plain, deterministic;
static cudaStream_t stream;
static cudssHandle_t handle;

static const problem *current;
static bool is_factored;
static void *starts, *columns, *values, *b, *x;
static cudssConfig_t config;
static cudssData_t data;
static cudssMatrix_t a_matrix, b_matrix, x_matrix;

static void check(int status, const char *call) {
    if (status != 0) die("cuDSS: status %d from %s", status, call);
}

static void *upload(const void *host, size_t bytes) {
    void *copy;
    CHECK(cudaMalloc(&copy, bytes));
    CHECK(cudaMemcpy(copy, host, bytes, cudaMemcpyHostToDevice));
    return copy;
}

static cudssMatrix_t describe_vectors(void *vectors) {
    cudssMatrix_t dense;
    CHECK(cudssMatrixCreateDn(&dense, current->a.rows, current->right_hand_sides, current->a.rows,
                              vectors, CUDA_R_64F, CUDSS_LAYOUT_COL_MAJOR));
    return dense;
}

static void configure(void) {
    cudssMatchingAlg_t matching = CUDSS_MATCHING_ALG_NONE;
    cudssReorderingAlg_t amd = CUDSS_REORDERING_ALG_AMD;
    cudssPivotType_t pivoting = CUDSS_PIVOT_NONE;
    int on = 1, batch = current->batch;
    CHECK(cudssConfigCreate(&config));
    if (plain) CHECK(cudssConfigSet(config, CUDSS_CONFIG_PIVOT_TYPE, &pivoting, sizeof pivoting));
    if (plain || !current->is_indefinite)
        CHECK(cudssConfigSet(config, CUDSS_CONFIG_MATCHING_ALG, &matching, sizeof matching));
    if (use_amd) CHECK(cudssConfigSet(config, CUDSS_CONFIG_REORDERING_ALG, &amd, sizeof amd));
    if (deterministic)
        CHECK(cudssConfigSet(config, CUDSS_CONFIG_DETERMINISTIC_MODE, &on, sizeof on));
    if (batch > 1) CHECK(cudssConfigSet(config, CUDSS_CONFIG_UBATCH_SIZE, &batch, sizeof batch));
}

static void execute(int phase) {
    CHECK(cudssExecute(handle, phase, config, data, a_matrix, x_matrix, b_matrix));
    CHECK(cudaStreamSynchronize(stream));
}

bool solver_set(const char *setting) {
    static const char prefix[] = "threading=";
    if (strncmp(setting, prefix, strlen(prefix)) == 0)
        threading_layer = setting + strlen(prefix);
    else if (strcmp(setting, "amd") == 0)
        use_amd = true;
    else if (strcmp(setting, "refactor") == 0)
        refactor = true;
    else if (strcmp(setting, "plain") == 0)
        plain = true;
    else if (strcmp(setting, "deterministic") == 0)
        deterministic = true;
    else
        return false;
    return true;
}

void solver_open(FILE *description) {
    int major, minor, patch;
    struct cudaDeviceProp device;
    CHECK(cudssGetProperty(MAJOR_VERSION, &major));
    CHECK(cudssGetProperty(MINOR_VERSION, &minor));
    CHECK(cudssGetProperty(PATCH_LEVEL, &patch));
    CHECK(cudaGetDeviceProperties(&device, 0));
    CHECK(cudaStreamCreate(&stream));
    fprintf(description, "cuDSS %d.%d.%d on %s", major, minor, patch, device.name);
}

void solver_upload(const problem *given) {
    const matrix *a = &given->a;
    current = given;
    is_factored = false;
    starts = upload(a->starts, ((size_t)a->rows + 1) * sizeof *a->starts);
    columns = upload(a->columns, (size_t)a->nonzeros * sizeof *a->columns);
    values = upload(given->values, given->value_bytes);
    b = upload(given->b, given->vector_bytes);
    x = upload(given->x, given->vector_bytes);
    CHECK(cudssCreate(&handle));
    CHECK(cudssSetStream(handle, stream));
    if (threading_layer) CHECK(cudssSetThreadingLayer(handle, threading_layer));
    configure();
    CHECK(cudssDataCreate(handle, &data));
    CHECK(cudssMatrixCreateCsr(&a_matrix, a->rows, a->rows, a->nonzeros, starts, NULL, columns,
                               values, CUDA_R_32I, CUDA_R_32I, CUDA_R_64F,
                               given->is_indefinite ? CUDSS_MTYPE_SYMMETRIC : CUDSS_MTYPE_SPD,
                               CUDSS_MVIEW_LOWER, CUDSS_BASE_ZERO));
    b_matrix = describe_vectors(b);
    x_matrix = describe_vectors(x);
    CHECK(cudaDeviceSynchronize());
}

void solver_analyze(void) { execute(CUDSS_PHASE_ANALYSIS); }

void solver_factor(void) {
    execute(refactor && is_factored ? CUDSS_PHASE_REFACTORIZATION : CUDSS_PHASE_FACTORIZATION);
    is_factored = true;
}

void solver_solve(void) { execute(CUDSS_PHASE_SOLVE); }

void solver_finish(void) {
    CHECK(cudaMemcpy(current->x, x, current->vector_bytes, cudaMemcpyDeviceToHost));
    CHECK(cudssMatrixDestroy(a_matrix));
    CHECK(cudssMatrixDestroy(b_matrix));
    CHECK(cudssMatrixDestroy(x_matrix));
    CHECK(cudssDataDestroy(handle, data));
    CHECK(cudssConfigDestroy(config));
    CHECK(cudssDestroy(handle));
    void *arrays[] = {starts, columns, values, b, x};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) CHECK(cudaFree(arrays[i]));
}
