#include "trial.h"

static aw_cholesky *current;

void trial_end(void) {
    aw_cholesky_destroy(current);
    current = NULL;
}

trial trial_analyze(sparse_problem problem, aw_cholesky_options options) {
    trial_end();
    options.struct_size = sizeof options;
    options.precision = problem.recipe.precision;
    options.members = problem.members;
    options.kind = problem.recipe.is_indefinite ? AW_MATRIX_SYMMETRIC : 0;
    options.flags |= engine_flags;
    OK(aw_cholesky_analyze(aw_stream_device(stream), &problem.pattern, &options, &current));
    return (trial){problem, current, aw_cholesky_describe(current)};
}

void trial_refactor(const trial *self) {
    OK(aw_cholesky_factor(stream, self->solver, problem_upload(stream, &self->problem),
                          AW_VALUES_OPTIONS(.stride = self->problem.stride)));
}

trial trial_factor(sparse_problem problem, aw_cholesky_options options) {
    trial self = trial_analyze(problem, options);
    trial_refactor(&self);
    OK(aw_cholesky_check(stream, self.solver, 0, NULL));
    return self;
}

static aw_cholesky_options random_options(const sparse_problem *problem, uint64_t seed) {
    aw_cholesky_options options = {.ordering = (int64_t)(next_random(&seed) % AW_ORDER_GIVEN)};
    /* The kernels have a cost model of their own, which pads and splits other fronts. */
    if (next_random(&seed) % 2 && problem->rows < 200) options.flags = AW_CHOLESKY_KERNELS;

    /* The rows of a plain pattern's point are tied to each other, so they are no range. */
    aw_range points = problem->points;
    if (points.end > points.first && !problem->recipe.is_plain && next_random(&seed) % 3)
        options.ranges = &problem->points, options.range_count = 1;

    if (next_random(&seed) % 2) return options;
    int64_t *kept = fixture_memory(problem->pattern.size, sizeof *kept);
    for (int64_t block = 0; block < problem->pattern.size; block++) {
        bool is_in_range = options.ranges && block >= points.first && block < points.end;
        if (!is_in_range && next_random(&seed) % 6 == 0) kept[options.kept_count++] = block;
    }
    options.kept_last = kept;
    return options;
}

void for_each_random_trial(void (*check)(const trial *)) {
    static const int32_t sizes[] = {1, 2, 9, 20, 30, 40, 50, 60};
    for (uint64_t seed = 0; seed < SHAPE_COUNT * COUNT_OF(sizes); seed++) {
        problem_recipe recipe =
            random_recipe(seed, (problem_shape)(seed % SHAPE_COUNT), sizes[seed / SHAPE_COUNT]);
        recipe.is_indefinite = seed % 4 == 3;
        sparse_problem problem = problem_create(recipe);
        trial self = trial_factor(problem, random_options(&problem, seed));
        check(&self);
        trial_end();
        release_fixtures();
    }
}

void check_close(const trial *self, const double *got, const double *wanted, int64_t count,
                 double slack) {
    double tolerance = self->problem.recipe.precision == AW_PRECISION_DOUBLE ? 1e-13 : 2e-5;
    double difference = relative_difference(got, wanted, count);
    if (!(difference <= tolerance * slack))
        FAIL("%s: off by %g", problem_name(&self->problem), difference);
}
