/* Solves a 4 x 4 sparse system. docs/start/first-solve.md explains each step. */
#include <anywarp/anywarp.h>
#include <stdio.h>
#include <stdlib.h>

enum { n = 4 };
static const int32_t starts[n + 1] = {0, 1, 3, 5, 7};
static const int32_t columns[] = {0, 0, 1, 1, 2, 2, 3};
static const double values[] = {2, -1, 2, -1, 2, -1, 2};
static const double b[n] = {0, 0, 0, 5};

static void check(aw_status status) {
    if (status == AW_OK) return;
    fprintf(stderr, "%s\n", aw_last_error());
    exit(EXIT_FAILURE);
}

int main(void) {
    aw_device *device;
    aw_stream *stream;
    check(aw_device_open(NULL, &device));
    check(aw_stream_create(device, NULL, &stream));

    aw_cholesky *solver;
    const aw_pattern *pattern = AW_PATTERN(.size = n, .starts = starts, .indices = columns);
    check(aw_cholesky_analyze(device, pattern, NULL, &solver));

    double *device_values, *device_b, *device_x;
    check(aw_alloc(device, AW_MEMORY_DEVICE, sizeof values, &device_values));
    check(aw_alloc(device, AW_MEMORY_DEVICE, sizeof b, &device_b));
    check(aw_alloc(device, AW_MEMORY_DEVICE, sizeof b, &device_x));
    check(aw_copy(stream, device_values, values, sizeof values));
    check(aw_copy(stream, device_b, b, sizeof b));

    double x[n];
    check(aw_cholesky_factor(stream, solver, device_values, NULL));
    check(aw_cholesky_check(stream, solver, 0, NULL));
    check(aw_cholesky_solve(stream, solver, NULL, device_b, device_x));
    check(aw_copy(stream, x, device_x, sizeof x));
    printf("x = %g %g %g %g\n", x[0], x[1], x[2], x[3]);

    /* New values for the same pattern. These are not positive definite. */
    const double indefinite[] = {2, -1, 2, -1, -2, -1, 2};
    check(aw_copy(stream, device_values, indefinite, sizeof indefinite));
    check(aw_cholesky_factor(stream, solver, device_values, NULL));
    if (aw_cholesky_check(stream, solver, 0, NULL) != AW_OK) puts(aw_last_error());

    aw_cholesky_destroy(solver);
    aw_stream_destroy(stream);
    aw_device_close(device); /* frees the three arrays too */
}
