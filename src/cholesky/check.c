/* The verdict on a factorization. safeguards.cuh has the method. */
#include "cholesky/arrays.h"
#include "cholesky/maps.h"
#include "runtime/allocations.h"

#include <anywarp/memory.h>
#include <inttypes.h>

_Static_assert(sizeof(pivot_report) == sizeof(aw_cholesky_report), "kernels write reports");

/* One step of inverse iteration clears a matrix that is far from singular. Near it, the first
 * step's x may still be mostly other eigenvectors. */
enum { PROBE_STEPS = 3 };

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
    job.has_probe = job.columns && !(solver->options.flags & AW_CHOLESKY_ALLOW_SINGULAR);
    if (!job.has_probe) return solver->analysis->engine->inspect(stream, &solver->factor, &job);
    for (int step = first; step < end; step++) {
        TRY(queue_probe(stream, solver, cut, (item_job){.step = step ? RENEW_PROBE : BEGIN_PROBE}));
        TRY(solver->analysis->engine->inspect(stream, &solver->factor, &job));
    }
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
    return queue_check(stream, solver, cut, job, 0, PROBE_STEPS);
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
    return AW_ERROR_NOT_POSITIVE_DEFINITE;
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

aw_status aw_cholesky_check(aw_stream *stream, aw_cholesky *solver, double tolerance,
                            aw_cholesky_report *reports) {
    TRY(solver_ready(stream, solver, __func__));
    TRY(refuse_capture(stream, __func__));
    TRY(solver_is_past(stream, solver, 0, __func__));
    TRY(check_tolerance(tolerance, __func__));
    diagnosis *found;
    if (!NEW_ARRAY(found, 4 * solver->info.members)) return out_of_host_memory();
    aw_status status = diagnose(stream, solver, tolerance, found);
    if (status == AW_OK) {
        for (int64_t member = 0; reports && member < solver->info.members; member++)
            memcpy(&reports[member], &found[member].report, sizeof *reports);
        status = judge(solver, found);
    }
    free(found);
    /* The host program may replay a graph of its own on a stream of its own. */
    solver->has_passed_check = status == AW_OK && !stream->is_wrapped;
    return status;
}
