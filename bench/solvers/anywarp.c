/* anywarp through its public API, on the device that ANYWARP_DEVICE names.
 * Its settings are threads=N, and unrefined for an indefinite system. With ANYWARP_BENCH_STEPS set,
 * it describes each analysis. */
#include "../harness.h"

#include <anywarp/anywarp.h>
#include <stdlib.h>
#include <string.h>

static int64_t threads;
static uint64_t flags;
static aw_device *device;
static aw_stream *stream;

static const problem *current;
static aw_cholesky *solver;
static double *values, *b, *x;

static void check(aw_status status) {
    if (status != AW_OK) die("anywarp: %s", aw_last_error());
}

static void wait_for(aw_status queued) {
    check(queued);
    check(aw_stream_wait(stream));
}

static double *upload(const double *host, size_t bytes) {
    double *copy;
    check(aw_alloc(device, AW_MEMORY_DEVICE, bytes, &copy));
    wait_for(aw_copy(stream, copy, host, bytes));
    return copy;
}

bool solver_set(const char *setting) {
    static const char prefix[] = "threads=";
    if (strcmp(setting, "unrefined") == 0) {
        flags = AW_CHOLESKY_UNREFINED;
        return true;
    }
    if (strncmp(setting, prefix, strlen(prefix)) != 0) return false;
    char *end;
    threads = strtol(setting + strlen(prefix), &end, 10);
    return *end == '\0' && threads > 0;
}

void solver_open(FILE *description) {
    check(aw_device_open(NULL, &device));
    check(aw_stream_create(device, NULL, &stream));
    fprintf(description, "anywarp %d.%d.%d on %s", AW_VERSION_MAJOR, AW_VERSION_MINOR,
            AW_VERSION_PATCH, aw_device_describe(device)->name);
}

void solver_upload(const problem *given) {
    current = given;
    values = upload(given->values, given->value_bytes);
    b = upload(given->b, given->vector_bytes);
    x = upload(given->x, given->vector_bytes);
}

void solver_analyze(void) {
    const matrix *a = &current->a;
    aw_matrix_kind kind =
        current->is_indefinite ? AW_MATRIX_SYMMETRIC : AW_MATRIX_POSITIVE_DEFINITE;
    check(aw_cholesky_analyze(
        device, AW_PATTERN(.size = a->rows, .starts = a->starts, .indices = a->columns),
        AW_CHOLESKY_OPTIONS(.members = current->batch, .threads = threads, .flags = flags,
                            .kind = kind),
        &solver));
    wait_for(aw_cholesky_reserve(solver, 0));
}

void solver_factor(void) { wait_for(aw_cholesky_factor(stream, solver, values, NULL)); }

void solver_solve(void) {
    const aw_vectors *shape = AW_VECTORS(.count = current->right_hand_sides);
    wait_for(aw_cholesky_solve(stream, solver, shape, b, x));
}

static void print_analysis(void) {
    const aw_cholesky_info *info = aw_cholesky_describe(solver);
    fprintf(stderr,
            "%lld rows, %lld entries of L, %.4g flops, %lld levels; ms:", (long long)info->rows,
            (long long)info->nonzeros, info->flops, (long long)info->levels);
    for (int64_t i = 0; i < info->step_count; i++)
        fprintf(stderr, " %s %.2f", info->steps[i].name, 1e3 * info->steps[i].seconds);
    fputc('\n', stderr);
}

void solver_finish(void) {
    if (getenv("ANYWARP_BENCH_STEPS")) print_analysis();
    wait_for(aw_copy(stream, current->x, x, current->vector_bytes));
    check(aw_cholesky_check(stream, solver, 0, NULL));
    aw_cholesky_destroy(solver);
    aw_free(device, values);
    aw_free(device, b);
    aw_free(device, x);
}
