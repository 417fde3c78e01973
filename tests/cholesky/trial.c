#include "cholesky/trial.h"

static aw_cholesky *solvers[64];
static size_t solver_count;

aw_cholesky *solver_of(const aw_pattern *given, const aw_cholesky_options *options) {
    aw_cholesky_options own = options ? *options : *AW_CHOLESKY_OPTIONS();
    own.flags |= engine_flags;
    assert_true(solver_count < COUNT_OF(solvers));
    OK(aw_cholesky_analyze(device, given, &own, &solvers[solver_count]));
    return solvers[solver_count++];
}

void end_trials(void) {
    while (solver_count) aw_cholesky_destroy(solvers[--solver_count]);
    release_fixtures();
}

trial trial_begin(sparse_problem problem, const aw_cholesky_options *options) {
    trial self = {.problem = problem,
                  .name = problem_name(&problem),
                  .options = options ? *options : *AW_CHOLESKY_OPTIONS(),
                  .tolerance = problem.recipe.precision == AW_PRECISION_DOUBLE ? 1e-12 : 1e-4,
                  .values = problem_upload(stream, &problem),
                  .values_options = *AW_VALUES_OPTIONS(),
                  .matrices = fixture_memory(problem.members, sizeof(double *)),
                  .factors = fixture_memory(problem.members, sizeof(double *))};
    if (problem.recipe.padding) self.values_options.stride = problem.stride;
    self.options.precision = problem.recipe.precision;
    self.options.kind = problem.recipe.is_indefinite ? AW_MATRIX_SYMMETRIC : 0;
    self.options.members = problem.recipe.members;
    self.solver = solver_of(&problem.pattern, &self.options);
    self.info = aw_cholesky_describe(self.solver);
    self.last_cut = self.info->stage_count - (self.options.flags & AW_CHOLESKY_PARTIAL ? 1 : 0);
    return self;
}

void trial_upload(trial *self) {
    const sparse_problem *problem = &self->problem;
    write_reals(stream, problem->is_float, self->values, problem->values,
                problem->members * problem->stride);
    for (int64_t member = 0; member < problem->members; member++)
        self->matrices[member] = self->factors[member] = NULL;
}

void trial_set_matrix(trial *self, int64_t member, const double *matrix) {
    self->matrices[member] = reference_permute(self->problem.rows, matrix, self->info->order);
    self->factors[member] = NULL;
}

const double *trial_matrix(trial *self, int64_t member) {
    if (!self->matrices[member])
        trial_set_matrix(self, member, problem_dense(&self->problem, member));
    return self->matrices[member];
}

const double *trial_reference(trial *self, int64_t member) {
    if (!self->factors[member])
        self->factors[member] = reference_factor(self->problem.rows, trial_matrix(self, member),
                                                 self->info->cut_rows[self->last_cut]);
    return self->factors[member];
}

void trial_factor(trial *self) {
    OK(aw_cholesky_factor(stream, self->solver, self->values, &self->values_options));
}

sparse_problem varied_problem(uint64_t seed) {
    seed += first_seed;
    problem_shape shape = (problem_shape)(seed % SHAPE_COUNT);
    int64_t most = scaled(30, 90, 120);
    if (shape == SHAPE_DENSE) most /= 3;
    if (shape == SHAPE_BUNDLE) most *= 3;
    uint64_t state = ~seed;
    return problem_create(random_recipe(seed, shape, (int32_t)(2 + draw(&state, most))));
}

static int64_t *shuffled_blocks(int64_t size, uint64_t *seed) {
    int64_t *blocks = fixture_memory(size, sizeof *blocks);
    for (int64_t i = 0; i < size; i++) {
        int64_t place = draw(seed, i + 1);
        blocks[i] = blocks[place];
        blocks[place] = i;
    }
    return blocks;
}

aw_cholesky_options varied_options(const sparse_problem *problem, uint64_t seed) {
    int64_t size = problem->pattern.size;
    seed += first_seed;
    aw_cholesky_options options = *AW_CHOLESKY_OPTIONS();
    options.ordering = draw(&seed, AW_ORDER_GIVEN + 1);
    options.right_sides = draw(&seed, 6);
    options.threads = draw(&seed, 4);
    if (options.ordering == AW_ORDER_GIVEN) options.order = shuffled_blocks(size, &seed);
    if (!draw(&seed, 4)) options.flags |= AW_CHOLESKY_NO_RANGE_DETECTION;

    aw_range *ranges = fixture_memory(3, sizeof *ranges);
    options.ranges = ranges;
    options.range_count = draw(&seed, 4);
    for (int64_t i = 0, end = 0; i < options.range_count; i++) {
        int64_t first = end + draw(&seed, 2) * draw(&seed, (size - end) / 2 + 1);
        end = first + draw(&seed, (size - first) / 2 + 1);
        int64_t place = draw(&seed, i + 1);
        ranges[i] = ranges[place];
        ranges[place] = (aw_range){first, end};
    }
    if (options.range_count == 1 && problem->points.end > problem->points.first)
        ranges[0] = problem->points;

    int64_t *kept = shuffled_blocks(size, &seed);
    int64_t wanted = draw(&seed, 2) * (1 + draw(&seed, size / 4 + 1));
    for (int64_t i = 0; i < size && options.kept_count < wanted; i++) {
        bool is_free = true;
        for (int64_t r = 0; r < options.range_count; r++)
            is_free &= kept[i] < ranges[r].first || kept[i] >= ranges[r].end;
        if (is_free) kept[options.kept_count++] = kept[i];
    }
    options.kept_last = kept;
    return options;
}

enum { GUARD_COUNT = 3, GUARD = 777 };

sides sides_create(const trial *self, int64_t count, bool is_padded, bool is_in_place) {
    const sparse_problem *problem = &self->problem;
    sides made = {.count = count, .leading = problem->rows + (is_padded ? 3 : 0)};
    made.stride = count * made.leading + (is_padded ? 5 : 0);
    made.size = problem->members * made.stride + 2 * GUARD_COUNT;
    made.shape = is_padded
                     ? *AW_VECTORS(.count = count, .leading = made.leading, .stride = made.stride)
                     : *AW_VECTORS(.count = count);
    made.given = random_reals(made.size, problem->recipe.seed + (uint64_t)count);
    double *guards = fixture_memory(made.size, sizeof *guards);
    for (int64_t i = 0; i < made.size; i++) {
        int64_t place = i - GUARD_COUNT, within = place % MAX(made.stride, 1);
        bool is_used = place >= 0 && place < problem->members * made.stride &&
                       within < count * made.leading && within % made.leading < problem->rows;
        if (!is_used) made.given[i] = is_in_place ? GUARD : NAN;
        guards[i] = is_used ? NAN : GUARD;
    }
    made.b = upload_reals(stream, problem->is_float, made.given, made.size);
    made.x = is_in_place ? made.b : upload_reals(stream, problem->is_float, guards, made.size);
    return made;
}

void *past_guard(const trial *self, void *vectors) {
    return (char *)vectors +
           GUARD_COUNT * (self->problem.is_float ? sizeof(float) : sizeof(double));
}

static void expect_guards(const trial *self, const sides *vectors, const double *x) {
    const double *b = download_reals(stream, self->problem.is_float, vectors->b, vectors->size);
    for (int64_t i = 0; i < vectors->size; i++) {
        double given = vectors->given[i];
        if ((isnan(given) || given == GUARD) && x[i] != GUARD)
            FAIL("%s: the guard at %" PRId64 " became %g", self->name, i, x[i]);
        if (vectors->b != vectors->x && (isnan(given) ? !isnan(b[i]) : b[i] != given))
            FAIL("%s: b[%" PRId64 "] was changed", self->name, i);
    }
}

void expect_swept(trial *self, const sides *vectors, direction way, int64_t from_cut,
                  int64_t to_cut, int64_t member) {
    int64_t n = self->problem.rows;
    int64_t first = self->info->cut_rows[from_cut], end = self->info->cut_rows[to_cut];
    const double *x = download_reals(stream, self->problem.is_float, vectors->x, vectors->size);
    double *got = fixture_memory(n, sizeof *got), *wanted = fixture_memory(n, sizeof *wanted);
    for (int64_t m = 0; m < self->info->members; m++)
        for (int64_t k = 0; k < vectors->count && (m == member || member == ALL_MEMBERS); k++) {
            int64_t start = GUARD_COUNT + m * vectors->stride + k * vectors->leading;
            for (int64_t i = 0; i < n; i++) {
                got[i] = x[start + self->info->order[i]];
                wanted[i] = vectors->given[start + self->info->order[i]];
            }
            if (way & FORWARD) reference_forward(n, trial_reference(self, m), first, end, wanted);
            if (way & BACKWARD) reference_backward(n, trial_reference(self, m), first, end, wanted);
            double error = relative_difference(got, wanted, n);
            if (error > self->tolerance)
                FAIL("%s: going %s over rows %" PRId64 " to %" PRId64 ", vector %" PRId64
                     " of member %" PRId64 " is off by %g",
                     self->name, AW_NAMES("forward", "backward", "both ways")[way - 1], first, end,
                     k, m, error);
        }
    if (member == ALL_MEMBERS) expect_guards(self, vectors, x);
}

void queue_solve(trial *self, const sides *vectors) {
    OK(aw_cholesky_solve(stream, self->solver, &vectors->shape, past_guard(self, vectors->b),
                         past_guard(self, vectors->x)));
}

void expect_solves(trial *self, int64_t count, bool is_padded, bool is_in_place) {
    sides vectors = sides_create(self, count, is_padded, is_in_place);
    queue_solve(self, &vectors);
    expect_swept(self, &vectors, BOTH_WAYS, 0, self->last_cut, ALL_MEMBERS);
}

void expect_report(trial *self, int64_t cut, int64_t member, aw_cholesky_report report) {
    const double *a = trial_matrix(self, member), *l = trial_reference(self, member);
    int64_t n = self->problem.rows, columns = self->info->cut_rows[cut];
    double log_determinant = 0, smallest = 1;
    for (int64_t k = 0; k < columns; k++) {
        double pivot = l[k + k * n] * l[k + k * n];
        log_determinant += log(pivot);
        smallest = fmin(smallest, pivot / fabs(a[k + k * n]));
    }
    EXPECT(self, report.row == -1 && report.block == -1);
    if (!(fabs(report.log_determinant - log_determinant) <= self->tolerance * (double)columns))
        FAIL("%s: the log-determinant is %.17g, not %.17g", self->name, report.log_determinant,
             log_determinant);
    if (columns && !(fabs(report.smallest_pivot - smallest) <= self->tolerance))
        FAIL("%s: the smallest pivot is %.17g, not %.17g", self->name, report.smallest_pivot,
             smallest);
}

void expect_reports(trial *self, int64_t cut) {
    aw_cholesky_report *reports = fixture_memory(self->info->members, sizeof *reports);
    if (aw_cholesky_check(stream, self->solver, 0, reports) != AW_OK)
        FAIL("%s: %s", self->name, aw_last_error());
    for (int64_t member = 0; member < self->info->members; member++)
        expect_report(self, cut, member, reports[member]);
}

void expect_works(trial *self) {
    trial_factor(self);
    expect_reports(self, self->last_cut);
    expect_solves(self, 1, false, false);
}
