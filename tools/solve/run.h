/* Solving a system on a device, against the clock. */
#ifndef TOOLS_SOLVE_RUN_H
#define TOOLS_SOLVE_RUN_H

#include "solve/system.h"

typedef struct solve_settings {
    int64_t kind, precision, ordering, threads, batch, repeat;
    uint64_t memory_limit;
} solve_settings;

typedef struct solve_result {
    aw_cholesky_info info;       /* without its arrays */
    aw_cholesky_summary summary; /* of member 0 */
    double *x;                   /* likewise. The caller frees it, after a failure too. */
    /* The worst of all. `error` estimates x's, as a fraction of its largest element. */
    double residual, backward_error, error, smallest_pivot;
    int64_t refinements; /* the most that any vector took */
    bool is_unconverged; /* refinement fell short, which is no failure here */
    double analysis_ms, factor_ms, solve_ms;
    aw_cholesky_step steps[16]; /* info.step_count of them */
} solve_result;

static inline bool solve_refines(const solve_settings *settings) {
    return settings->precision == AW_PRECISION_MIXED || settings->kind == AW_MATRIX_SYMMETRIC;
}

/* Pays for what happens once in a process, such as loading kernels, on a tiny system. */
aw_status solve_start_up(aw_stream *stream, const solve_settings *settings);

aw_status solve_run(aw_stream *stream, const linear_system *system, const solve_settings *settings,
                    solve_result *result);

#endif
