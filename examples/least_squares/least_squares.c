/* The solver at work: analyse the pattern once; then assemble, factor and solve many times. Only
 * costs and verdicts come back from the device before the end. */
#include "least_squares.h"

#include "program.h"
#include "structure.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

extern const char kernels_cu[], terms_cuh[], dual_cuh[], model_cuh[]; /* embedded by the build */

enum { BLOCK_THREADS = 128, SUM_PARTS = 1024 };
static const double least_gain = 1e-6;  /* a smaller fraction of the cost is not worth a step */
static const double least_cost = 1e-16; /* below this, the fit counts as exact */
static const double most_damping = 1e30;

typedef struct optimizer {
    aw_device *device;
    aw_stream *stream;
    aw_module *module;
    aw_cholesky *solver;
    int64_t rows;
    /* The rest is on the device. */
    device_problem problem;
    linear_term *linear;
    double *hessian, *gradient, *step;
    double *unknowns, *trial;
    double *per_term, *parts;
} optimizer;

/* Setting up */

static void open_device(optimizer *o, const char *id) {
    check(aw_device_open(id, &o->device));
    check(aw_stream_create(o->device, NULL, &o->stream));
    check(aw_module_compile(
        o->device,
        AW_COMPILE_OPTIONS(.source = kernels_cu, .name = "kernels.cu",
                           .kernels = AW_NAMES("evaluate", "linearize", "assemble", "predict",
                                               "subtract", "sum"),
                           .headers = AW_HEADERS(aw_blocks_header(), {"terms.cuh", terms_cuh},
                                                 {"dual.cuh", dual_cuh}, {"model.cuh", model_cuh})),
        &o->module));
}

static void analyze(optimizer *o, const problem *p, const structure *s, bool pcg) {
    check(aw_cholesky_analyze(
        o->device,
        AW_PATTERN(.size = p->block_count, .block_sizes = p->block_sizes, .starts = s->starts,
                   .indices = s->columns, .flags = AW_PATTERN_WIDE_INDICES),
        AW_CHOLESKY_OPTIONS(.ranges = &p->independent,
                            .range_count = p->independent.end > p->independent.first,
                            .flags = pcg ? AW_CHOLESKY_PARTIAL : 0),
        &o->solver));
    const aw_cholesky_info *info = aw_cholesky_describe(o->solver);
    printf("%" PRId64 " unknowns, %" PRId64 " nonzeros in the factor, on %s\n", info->rows,
           info->nonzeros, aw_device_describe(o->device)->name);
    o->rows = info->rows;
    check(aw_cholesky_reserve(o->solver, 0));
    check(aw_cholesky_matrix_map(o->solver, NULL, &o->problem.map));
}

/* An array that lasts until the device is closed. `items` may be NULL. */
static void *on_device(optimizer *o, const void *items, int64_t count, size_t size) {
    void *array;
    check(aw_alloc(o->device, AW_MEMORY_DEVICE, (size_t)count * size, &array));
    if (items) check(aw_copy(o->stream, array, items, (size_t)count * size));
    return array;
}

static void upload(optimizer *o, const problem *p, const structure *s) {
    o->problem.term_count = p->term_count;
    o->problem.terms = on_device(o, p->terms, p->term_count, sizeof(term));
    o->problem.role_starts = on_device(o, s->role_starts, p->block_count + 1, sizeof(int64_t));
    o->problem.roles = on_device(o, s->roles, 2 * p->term_count, sizeof(role));
    if (p->fixed) o->problem.fixed = on_device(o, p->fixed, p->block_count, sizeof(bool));
    o->linear = on_device(o, NULL, p->term_count, sizeof(linear_term));
    o->hessian = on_device(o, NULL, aw_cholesky_describe(o->solver)->value_count, sizeof(double));
    o->gradient = on_device(o, NULL, o->rows, sizeof(double));
    o->step = on_device(o, NULL, o->rows, sizeof(double));
    o->unknowns = on_device(o, p->unknowns, o->rows, sizeof(double));
    o->trial = on_device(o, NULL, o->rows, sizeof(double));
    o->per_term = on_device(o, NULL, p->term_count, sizeof(double));
    o->parts = on_device(o, NULL, SUM_PARTS, sizeof(double));
}

/* The parts of an iteration */

static void launch(optimizer *o, const char *name, int64_t threads, const aw_arg *args) {
    aw_kernel *kernel;
    check(aw_module_kernel(o->module, name, &kernel));
    size_t blocks = (size_t)threads / BLOCK_THREADS + 1;
    check(aw_launch(o->stream, kernel, AW_SHAPE(.grid = {blocks}, .block = {BLOCK_THREADS}), args));
}

static double sum_over_terms(optimizer *o) {
    double parts[SUM_PARTS], total = 0;
    launch(o, "sum", SUM_PARTS,
           AW_ARGS(o->problem.term_count, o->per_term, (int64_t)SUM_PARTS, o->parts));
    check(aw_copy(o->stream, parts, o->parts, sizeof parts));
    for (int i = 0; i < SUM_PARTS; i++) total += parts[i];
    return total;
}

static double cost_at(optimizer *o, const double *unknowns) {
    launch(o, "evaluate", o->problem.term_count, AW_ARGS(o->problem, unknowns, o->per_term));
    return sum_over_terms(o);
}

static double predicted_gain(optimizer *o) {
    launch(o, "predict", o->problem.term_count,
           AW_ARGS(o->problem, o->linear, o->step, o->per_term));
    return sum_over_terms(o);
}

static void assemble(optimizer *o) {
    size_t value_count = (size_t)aw_cholesky_describe(o->solver)->value_count;
    launch(o, "linearize", o->problem.term_count, AW_ARGS(o->problem, o->unknowns, o->linear));
    check(aw_fill_async(o->stream, o->hessian, &(double){0}, sizeof(double), value_count));
    launch(o, "assemble", o->problem.map.size * LARGEST_SIZE,
           AW_ARGS(o->problem, o->linear, o->hessian, o->gradient));
}

/* The partial factorization has stopped at cut 1, after the independent blocks. A rough solution
 * with the Schur complement there is still a step downhill, so it need not converge. */
static aw_status solve_by_pcg(optimizer *o) {
    check(aw_cholesky_forward(o->stream, o->solver, 0, 1, NULL, o->gradient, o->step));
    aw_status status = aw_cholesky_pcg(
        o->stream, o->solver, 1, AW_ITERATION_OPTIONS(.tolerance = 1e-2, .most_iterations = 200),
        NULL, o->step, o->step, NULL);
    if (status != AW_OK && status != AW_ERROR_NOT_CONVERGED) return status;
    return aw_cholesky_backward(o->stream, o->solver, 0, 1, NULL, o->step, o->step);
}

/* Solves (H + damping diag(H)) step = gradient. The solver damps the values as it reads them, so
 * another try needs no new assembly. The absolute part is for blocks that are fixed or in no term:
 * their rows are zero, and so is their step. */
static bool find_step(optimizer *o, double damping, bool pcg) {
    check(aw_cholesky_factor(
        o->stream, o->solver, o->hessian,
        AW_VALUES_OPTIONS(.relative_damping = damping, .damping = 1e-6 * damping)));
    aw_status status = aw_cholesky_check(o->stream, o->solver, 0, NULL);
    if (status == AW_OK)
        status = pcg ? solve_by_pcg(o)
                     : aw_cholesky_solve(o->stream, o->solver, NULL, o->gradient, o->step);
    if (status == AW_ERROR_NOT_POSITIVE_DEFINITE) return false;
    check(status);
    return true;
}

/* Levenberg-Marquardt, with Nielsen's rule for the damping. Gives the reason for stopping. */
static const char *iterate(optimizer *o, const settings *how, double *cost) {
    double damping = how->damping, growth = 2;
    bool has_moved = true;
    printf("iteration     damping  cost\n%9d  %10s  %.10g\n", 0, "", *cost);
    for (int done = 0; done < how->iterations; done++) {
        if (damping > most_damping) quit(EXIT_FAILURE, "no damping gives a step that can be used");
        if (has_moved) assemble(o);
        has_moved = false;

        printf("%9d  %10.3e  ", done + 1, damping);
        if (find_step(o, damping, how->pcg)) {
            launch(o, "subtract", o->rows, AW_ARGS(o->rows, o->unknowns, o->step, o->trial));
            double new_cost = cost_at(o, o->trial), predicted = predicted_gain(o);
            double gain = *cost - new_cost;
            has_moved = gain > 0; /* not if it is NaN */
            printf("%.10g%s\n", new_cost, has_moved ? "" : ", no better");
            if (has_moved) {
                double *old = o->unknowns;
                o->unknowns = o->trial;
                o->trial = old;
                *cost = new_cost;
                damping *= fmax(1.0 / 3, 1 - pow(2 * gain / fabs(predicted) - 1, 3));
                growth = 2;
            }
            if (fabs(predicted) <= least_gain * fmax(*cost, least_cost)) return "converged";
        } else {
            printf("not positive definite\n");
        }
        if (!has_moved) {
            damping *= growth;
            growth *= 2;
        }
        fflush(stdout);
    }
    return "out of iterations";
}

static _Noreturn void blame_a_term(optimizer *o, const problem *p) {
    double *costs = allocate(p->term_count, sizeof *costs);
    check(aw_copy(o->stream, costs, o->per_term, (size_t)p->term_count * sizeof *costs));
    int64_t worst = 0;
    for (int64_t t = 1; t < p->term_count && isfinite(costs[worst]); t++)
        if (!(costs[t] <= costs[worst])) worst = t;
    free(costs);
    quit(EXIT_BAD_INPUT,
         "the cost is not finite at the start: %s %" PRId64 " of %" PRId64
         " divides by zero or overflows",
         p->term_name, worst + 1, p->term_count);
}

static double milliseconds(void) {
#ifndef TIME_UTC /* MinGW lacks it, but there clock() follows the wall clock */
    return (double)clock() * 1e3 / CLOCKS_PER_SEC;
#else
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
#endif
}

outcome minimize(const problem *p, const settings *how) {
    optimizer o = {.problem.loss = how->loss};
    open_device(&o, how->device);
    structure s = find_structure(p);
    analyze(&o, p, &s, how->pcg);
    upload(&o, p, &s);
    free_structure(&s);

    double first_cost = cost_at(&o, o.unknowns), cost = first_cost, start = milliseconds();
    if (!isfinite(cost)) blame_a_term(&o, p);
    const char *reason = iterate(&o, how, &cost);
    printf("%s after %.1f ms: cost %.10g -> %.10g\n", reason, milliseconds() - start, first_cost,
           cost);
    check(aw_copy(o.stream, p->unknowns, o.unknowns, (size_t)o.rows * sizeof(double)));

    aw_cholesky_destroy(o.solver);
    aw_module_destroy(o.module);
    aw_stream_destroy(o.stream);
    aw_device_close(o.device);
    return (outcome){first_cost, cost};
}
