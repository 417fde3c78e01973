/* Tests of aw_cholesky_invert and aw_cholesky_export. Each TEST runs once on each device. */
#ifndef TESTS_CHOLESKY_INVERSE_TRIAL_H
#define TESTS_CHOLESKY_INVERSE_TRIAL_H

#include "support/sparse_problem.h"

/* Open during each test. */
extern aw_stream *stream;
extern uint64_t engine_flags; /* AW_CHOLESKY_KERNELS, or 0 */

/* A problem and its solver, which last until the next trial begins or the test ends. */
typedef struct trial {
    sparse_problem problem;
    aw_cholesky *solver;
    const aw_cholesky_info *info;
} trial;

/* The precision and the members are the problem's, whatever the options say. */
trial trial_analyze(sparse_problem problem, aw_cholesky_options options);
trial trial_factor(sparse_problem problem, aw_cholesky_options options);
void trial_refactor(const trial *self);
void trial_end(void);

/* Factors problems of every shape, with orderings, ranges and blocks kept last. */
void for_each_random_trial(void (*check)(const trial *));

/* A matrix of ../shared/data/spd. The test is skipped if it is not there. */
sparse_problem collected_problem(const char *name);

/* Fails unless the two agree as well as the factor's precision allows, times `slack`. */
void check_close(const trial *self, const double *got, const double *wanted, int64_t count,
                 double slack);

#endif
