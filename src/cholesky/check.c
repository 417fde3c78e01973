/* The verdict on a factorization. safeguards.cuh and indefinite.cuh have the methods. */
#include "cholesky/arrays.h"
#include "cholesky/items.cuh"
#include "cholesky/iterate/product.h"
#include "runtime/allocations.h"

#include <anywarp/memory.h>
#include <inttypes.h>

_Static_assert(sizeof(pivot_report) == sizeof(aw_cholesky_report), "kernels write reports");
_Static_assert(sizeof(factor_summary) == sizeof(aw_cholesky_summary), "and summaries");

/* One step of inverse iteration clears a matrix that is far from singular. Near it, the first
 * step's x may still be mostly other eigenvectors. */
enum { PROBE_STEPS = 3 };

/* With no wait, the probe of an indefinite matrix cannot go on until it knows. */
enum { QUEUED_ERROR_STEPS = 4 };

static bool wants_probe(const aw_cholesky *solver, int64_t columns) {
    return columns && !(solver->options.flags & AW_CHOLESKY_ALLOW_SINGULAR);
}

static aw_status queue_probe(aw_stream *stream, aw_cholesky *solver, int64_t cut, item_job job) {
    const safeguards *guards = &solver->factor.guards;
    int64_t rows = job.count = guards->rows;
    job.first = solver->info.cut_rows[cut];
    TRY(solver->analysis->engine->for_items(stream, &solver->factor, &job));

    vectors probe = {guards->probe_b, guards->probe_x, 1, rows, rows};
    bool is_whole = job.first == rows;
    TRY(solver_solve(stream, solver, &solver->factor, (sweep_span){0, cut, true, is_whole}, probe));
    if (is_whole) return AW_OK;
    job.step = CUT_PROBE;
    TRY(solver->analysis->engine->for_items(stream, &solver->factor, &job));
    probe.b = probe.x;
    return solver_solve(stream, solver, &solver->factor, (sweep_span){0, cut, false, true}, probe);
}

/* Steps of the probe from `first` up to `end`, each followed by a verdict. */
static aw_status queue_check(aw_stream *stream, aw_cholesky *solver, int64_t cut, inspection job,
                             int first, int end) {
    job.columns = solver->info.cut_rows[cut];
    job.has_probe = wants_probe(solver, job.columns);
    if (!job.has_probe) return solver->analysis->engine->inspect(stream, &solver->factor, &job);
    for (int step = first; step < end; step++) {
        TRY(queue_probe(stream, solver, cut, (item_job){.step = step ? RENEW_PROBE : BEGIN_PROBE}));
        TRY(solver->analysis->engine->inspect(stream, &solver->factor, &job));
    }
    return AW_OK;
}

/* One step of indefinite.cuh's probe, in the rows before the cut, and the verdict so far. */
static aw_status queue_error_step(aw_stream *stream, aw_cholesky *solver, int64_t cut,
                                  const inspection *job, const char *caller) {
    const safeguards *guards = &solver->factor.guards;
    int64_t rows = guards->rows;
    const product *by;
    TRY(product_at(stream, solver, CALLERS_VALUES, caller, &by));
    item_job items = {.first = job->columns};
    if (!job->probe_step) TRY(solver_for_items(stream, solver, items, BEGIN_ERROR, rows));
    mapped_matrix a = matrix_as_kept(solver, by, guards->shifted_diagonal);
    vector_set error = {guards->probe_x, rows, rows}, product_of = {guards->probe_b, rows, rows};
    TRY(product_launch(stream, by, &a, (vector_batch){1, guards->members, NULL}, 1, error, 0,
                       product_of, product_of));

    vectors correction = {guards->probe_b, guards->probe_b, 1, rows, rows};
    bool is_whole = job->columns == rows;
    TRY(solver_sweep(stream, solver, (sweep_span){0, cut, true, is_whole}, correction));
    if (!is_whole) {
        TRY(solver_for_items(stream, solver, items, CUT_CORRECTION, rows));
        TRY(solver_sweep(stream, solver, (sweep_span){0, cut, false, true}, correction));
    }
    TRY(solver_for_items(stream, solver, items, CORRECT_ERROR, rows));
    return solver->analysis->engine->inspect(stream, &solver->factor, job);
}

aw_status solver_queue_check(aw_stream *stream, aw_cholesky *solver, int64_t cut, inspection job,
                             const char *caller) {
    job.columns = solver->info.cut_rows[cut];
    job.has_probe = wants_probe(solver, job.columns);
    if (!is_signed(&solver->factor) || !job.has_probe)
        return queue_check(stream, solver, cut, job, 0, PROBE_STEPS);
    for (; job.probe_step < QUEUED_ERROR_STEPS; job.probe_step++)
        TRY(queue_error_step(stream, solver, cut, &job, caller));
    return AW_OK;
}

static aw_status check_tolerance(double tolerance, const char *caller) {
    if (tolerance >= 0 && tolerance < 1) return AW_OK;
    return invalid("%s: tolerance is %g; it must be at least 0, and below 1", caller, tolerance);
}

aw_status aw_cholesky_check_async(aw_stream *stream, aw_cholesky *solver, double tolerance,
                                  aw_cholesky_report *reports) {
    TRY(solver_ready(stream, solver, __func__));
    REQUIRE(reports);
    int64_t cut;
    TRY(solver_find_cut(stream, solver, &cut, __func__));
    TRY(check_tolerance(tolerance, __func__));
    TRY(check_buffer(stream, reports, (size_t)solver->info.members * sizeof *reports, "reports"));
    inspection job = {.tolerance = tolerance, .reports = (pivot_report *)reports};
    return solver_queue_check(stream, solver, cut, job, __func__);
}

static aw_status check_summary_size(size_t size, const char *caller) {
    enum { LARGEST = 4096 };
    if (size >= sizeof(factor_summary) && size <= LARGEST && size % sizeof(int64_t) == 0)
        return AW_OK;
    return invalid("%s: summary_size is %zu; set it to the sizeof one", caller, size);
}

aw_status aw_cholesky_summarize_async(aw_stream *stream, aw_cholesky *solver,
                                      aw_cholesky_summary *summaries, size_t summary_size) {
    TRY(solver_ready(stream, solver, __func__));
    REQUIRE(summaries);
    TRY(check_summary_size(summary_size, __func__));
    int64_t cut;
    TRY(solver_find_cut(stream, solver, &cut, __func__));
    TRY(check_buffer(stream, summaries, (size_t)solver->info.members * summary_size, "summaries"));
    inspection job = {.summaries = summaries, .summary_size = (int64_t)summary_size};
    return solver_queue_check(stream, solver, cut, job, __func__);
}

static void describe_indefinite(const aw_cholesky *solver, const diagnosis *found) {
    const char *in_float = solver->factor.factor_type == SCALAR_DOUBLE ? "" : " in float";
    int64_t row = found->report.row, block = found->report.block;
    if (found->defect == DEFECT_PIVOT)
        set_error("singular or not finite%s: the pivot of row %" PRId64 ", in block %" PRId64
                  ", is zero, too small or not finite",
                  in_float, row, block);
    else
        set_error("singular%s, or unstable in this order of elimination: refinement leaves an "
                  "error, which is largest in row %" PRId64 ", in block %" PRId64 ". %" PRId64
                  " pivots were replaced",
                  in_float, row, block, found->replaced);
}

static void describe_defect(const aw_cholesky *solver, const diagnosis *found) {
    int64_t row = found->report.row;
    if (found->defect == DEFECT_UNSYMMETRIC) {
        set_error("not symmetric: the elements (%" PRId64 ", %d) and (%d, %" PRId64
                  ") differ beyond rounding. To read only one of each pair, give the pattern the "
                  "flag AW_PATTERN_ONE_TRIANGLE",
                  row, found->column, found->column, row);
        return;
    }
    if (is_signed(&solver->factor)) {
        describe_indefinite(solver, found);
        return;
    }
    const char *cause = found->defect == DEFECT_PIVOT ? "is negative, too small or not finite"
                        : solver->factor.factor_type == SCALAR_DOUBLE
                            ? "is nothing but rounding error, so the matrix is singular"
                            : "is nothing but rounding error, so the matrix is singular in float";
    set_error("not positive definite: the pivot of row %" PRId64 ", in block %" PRId64 ", %s", row,
              found->report.block, cause);
}

static aw_status judge(const aw_cholesky *solver, const diagnosis *found) {
    int64_t members = solver->info.members, first = -1, count = 0;
    for (int64_t member = 0; member < members; member++)
        if (found[member].defect != DEFECT_NONE && !count++) first = member;
    if (!count) return AW_OK;
    describe_defect(solver, &found[first]);
    if (members > 1)
        set_error("member %" PRId64 " is %s (%" PRId64 " of %" PRId64 " members failed)", first,
                  aw_last_error(), count, members);
    if (!is_signed(&solver->factor)) return AW_ERROR_NOT_POSITIVE_DEFINITE;
    return found[first].defect == DEFECT_UNSYMMETRIC ? AW_ERROR_INVALID_ARGUMENT
                                                     : AW_ERROR_SINGULAR;
}

/* Clears the members that are singular in float, but that refinement solves. `first`, `last` and
 * `next` are room for the members' diagnoses at those steps. */
static aw_status try_refinement(aw_stream *stream, aw_cholesky *solver, diagnosis *found,
                                diagnosis *first, diagnosis *last, diagnosis *next) {
    const double vanished = 1e-12, slowest = 0.8; /* for x' M x, in all and in one step */
    size_t bytes = (size_t)solver->info.members * sizeof *found;
    inspection measuring = {.columns = solver->info.cut_rows[solver->cut], .has_probe = true};
    item_job job = {.step = BEGIN_PROBE};
    TRY(map_at(solver, CALLERS_VALUES, NULL, &job.map));
    for (bool goes_on = true; goes_on; job.step = REFINE_PROBE) {
        bool is_first = job.step == BEGIN_PROBE;
        TRY(queue_probe(stream, solver, solver->cut, job));
        TRY(solver->analysis->engine->inspect(stream, &solver->factor, &measuring));
        TRY(aw_copy(stream, next, solver->factor.guards.diagnoses, bytes));
        if (is_first) memcpy(first, next, bytes);
        goes_on = is_first;
        for (int64_t m = 0; m < solver->info.members && !is_first; m++) {
            if (found[m].defect != DEFECT_SINGULAR) continue;
            if (!(next[m].energy < slowest * last[m].energy)) {
                next[m].energy = NAN; /* so that it stays given up */
            } else if (next[m].energy <= vanished * first[m].energy) {
                found[m].defect = DEFECT_NONE;
                found[m].report.row = found[m].report.block = -1;
            } else {
                goes_on = true;
            }
        }
        memcpy(last, next, bytes);
    }
    return AW_OK;
}

/* `found` has room for four diagnoses of each member. */
static aw_status diagnose(aw_stream *stream, aw_cholesky *solver, double tolerance,
                          diagnosis *found) {
    int64_t members = solver->info.members;
    size_t bytes = (size_t)members * sizeof *found;
    inspection job = {.tolerance = tolerance};
    TRY(queue_check(stream, solver, solver->cut, job, 0, 1));
    TRY(aw_copy(stream, found, solver->factor.guards.diagnoses, bytes));

    double doubtful = solver->factor.factor_type == SCALAR_DOUBLE ? 1e-9 : 1e-3;
    bool has_doubt = false;
    for (int64_t member = 0; member < members; member++)
        has_doubt |= found[member].eigenvalue < doubtful || found[member].defect == DEFECT_SINGULAR;
    if (!has_doubt) return AW_OK;
    TRY(queue_check(stream, solver, solver->cut, job, 1, PROBE_STEPS));
    TRY(aw_copy(stream, found, solver->factor.guards.diagnoses, bytes));

    for (int64_t member = 0; member < members && solver->factor.guards.scales; member++)
        if (found[member].defect == DEFECT_SINGULAR)
            return try_refinement(stream, solver, found, found + members, found + 2 * members,
                                  found + 3 * members);
    return AW_OK;
}

static aw_status diagnose_indefinite(aw_stream *stream, aw_cholesky *solver, double tolerance,
                                     diagnosis *found, const char *caller) {
    int64_t members = solver->info.members, columns = solver->info.cut_rows[solver->cut];
    inspection job = {
        .columns = columns, .tolerance = tolerance, .has_probe = wants_probe(solver, columns)};
    for (bool goes_on = true; goes_on; job.probe_step++) {
        TRY(job.has_probe ? queue_error_step(stream, solver, solver->cut, &job, caller)
                          : solver->analysis->engine->inspect(stream, &solver->factor, &job));
        TRY(aw_copy(stream, found, solver->factor.guards.diagnoses,
                    (size_t)members * sizeof *found));
        goes_on = false;
        for (int64_t member = 0; member < members && job.has_probe; member++)
            goes_on |= found[member].probe_state == PROBE_UNDECIDED;
    }
    return AW_OK;
}

/* The reports and summaries of `wanted` are the host's. */
static aw_status check(aw_stream *stream, aw_cholesky *solver, inspection wanted,
                       const char *caller) {
    TRY(solver_ready(stream, solver, caller));
    TRY(refuse_capture(stream, caller));
    TRY(solver_is_past(stream, solver, 0, caller));
    TRY(check_tolerance(wanted.tolerance, caller));
    diagnosis *found;
    if (!NEW_ARRAY(found, 4 * solver->info.members)) return out_of_host_memory();
    aw_status status = is_signed(&solver->factor)
                           ? diagnose_indefinite(stream, solver, wanted.tolerance, found, caller)
                           : diagnose(stream, solver, wanted.tolerance, found);
    for (int64_t member = 0; status == AW_OK && member < solver->info.members; member++) {
        if (wanted.reports)
            memcpy(&wanted.reports[member], &found[member].report, sizeof(pivot_report));
        if (wanted.summaries)
            write_summary(&found[member], wanted.summaries, wanted.summary_size, member);
    }
    if (status == AW_OK) status = judge(solver, found);
    free(found);
    /* The host program may replay a graph of its own on a stream of its own. */
    solver->has_passed_check = status == AW_OK && !stream->is_wrapped;
    return status;
}

aw_status aw_cholesky_check(aw_stream *stream, aw_cholesky *solver, double tolerance,
                            aw_cholesky_report *reports) {
    inspection wanted = {.tolerance = tolerance, .reports = (pivot_report *)reports};
    return check(stream, solver, wanted, __func__);
}

aw_status aw_cholesky_summarize(aw_stream *stream, aw_cholesky *solver,
                                aw_cholesky_summary *summaries, size_t summary_size) {
    REQUIRE(summaries);
    TRY(check_summary_size(summary_size, __func__));
    inspection wanted = {.summaries = summaries, .summary_size = (int64_t)summary_size};
    return check(stream, solver, wanted, __func__);
}
