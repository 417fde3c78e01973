/* The CPU's CPU engine: the arithmetic for other processors, and its threads. */
#include "cholesky/cpu/engine.h"
#include "cholesky/solver.h"
#include "cholesky/trial.h"

static cpu_tables *cpu_tables_of(const trial *t) {
    if (t->solver->analysis->engine != &cpu_engine)
        skip_because("it is about the CPU's native code");
    OK(aw_cholesky_reserve(t->solver, 0));
    return t->solver->analysis->schedule;
}

/* Its top supernodes have several tiles of pivots and of other rows, and children. */
static sparse_problem tiled_problem(aw_precision precision, int64_t members) {
    return problem_create((problem_recipe){first_seed, SHAPE_GRID, 25, 41, 59,
                                           .precision = precision, .members = members});
}

static void expect_zeros_above_the_diagonal(const trial *t) {
    const aw_cholesky *solver = t->solver;
    for (int32_t k = 0; k < solver->analysis->plan.supernode_count; k++) {
        const supernode *f = &solver->analysis->plan.supernodes[k];
        for (int64_t j = 0; j < f->width; j++)
            for (int64_t i = 0; i < j; i++)
                EXPECT(t, scalar_at(solver->factor.values, solver->factor.factor_type,
                                    f->panel + i + j * f->leading) == 0);
    }
}

TEST(cpu_is_right_with_each_instruction_set) {
    for (instruction_set set = 0; set <= best_instruction_set(); set++) {
        for (uint64_t seed = 0; seed < 2 + 2 * SHAPE_COUNT; seed++, end_trials()) {
            sparse_problem problem =
                seed < 2 ? tiled_problem((aw_precision)seed, 1) : varied_problem(seed);
            aw_cholesky_options options =
                seed < 2 ? *AW_CHOLESKY_OPTIONS() : varied_options(&problem, seed);
            trial t = trial_begin(problem, &options);
            cpu_tables_of(&t)->instructions = set;
            expect_works(&t);
            expect_solves(&t, 4 + 5 * (int64_t)seed % 27, true, false);
            expect_zeros_above_the_diagonal(&t);
        }
    }
}

TEST(cpu_gives_the_same_bits_on_any_count_of_threads) {
    enum { MANY = 5 };
    static const int64_t counts[] = {1, 2, 5, 16};
    const sparse_problem problems[] = {
        tiled_problem(AW_PRECISION_DOUBLE, 2),
        problem_create((problem_recipe){first_seed, SHAPE_DENSE, 9, 50, 60, .members = 1}),
        problem_create((problem_recipe){first_seed, SHAPE_GRID, 2500, 1, 4, .members = 1}),
        problem_create((problem_recipe){first_seed, SHAPE_BUNDLE, 2000, 3, 9, .members = 1})};
    for (size_t p = 0; p < COUNT_OF(problems); p++) {
        int64_t size = MANY * problems[p].members * problems[p].rows;
        const double *first = NULL;
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            trial t = trial_begin(problems[p], AW_CHOLESKY_OPTIONS(.threads = counts[c]));
            cpu_tables_of(&t);
            void *x = upload_reals(stream, false, random_reals(size, 1), size);
            trial_factor(&t);
            OK(aw_cholesky_solve(stream, t.solver, NULL, x, x));
            OK(aw_cholesky_solve(stream, t.solver, AW_VECTORS(.count = MANY), x, x));
            const double *solved = download_reals(stream, false, x, size);
            if (!first) first = solved;
            EXPECT(&t, relative_difference(solved, first, size) == 0);
        }
    }
}
