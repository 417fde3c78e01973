/* How far the solver has been factored, as of the work that has been queued.
 *
 * Captured calls change nothing until their graph is launched. So each capture notes where the
 * solver must stand at a launch and where the graph leaves it, and each launch applies that. */
#include "cholesky/solver.h"

#include "runtime/uses.h"

#include <inttypes.h>

typedef struct captured_cuts {
    graph_hook hook;
    int64_t least, most; /* at the launch */
    int64_t after;       /* or NOT_LOADED if the graph does not move the solver */
} captured_cuts;

static aw_status stands_between(int64_t cut, int64_t least, int64_t most, const char *caller) {
    if (cut >= least && cut <= most) return AW_OK;
    if (cut == NOT_LOADED) return invalid("%s: no matrix has been loaded or factored", caller);
    return invalid("%s: the solver is at cut %" PRId64 ", %s cut %" PRId64, caller, cut,
                   cut < least ? "and not factored up to" : "past", cut < least ? least : most);
}

static aw_status before_launch(const graph_hook *hook, const char *caller) {
    const captured_cuts *cuts = (const captured_cuts *)hook;
    const aw_cholesky *solver = hook->owner;
    return stands_between(solver->cut, cuts->least, cuts->most, caller);
}

static void move(aw_cholesky *solver, int64_t cut) {
    solver->cut = solver->likely_cut = cut;
    solver->has_passed_check = false;
}

static void after_launch(const graph_hook *hook) {
    const captured_cuts *cuts = (const captured_cuts *)hook;
    if (cuts->after != NOT_LOADED) move(hook->owner, cuts->after);
}

static aw_status cuts_in_capture(const aw_stream *stream, aw_cholesky *solver,
                                 captured_cuts **cuts) {
    captured_cuts fresh = {{.owner = solver, .check = before_launch, .apply = after_launch},
                           NOT_LOADED,
                           INT64_MAX,
                           NOT_LOADED};
    graph_hook *hook;
    TRY(capture_hook(stream, &fresh.hook, sizeof fresh, &hook));
    *cuts = (captured_cuts *)hook;
    return AW_OK;
}

aw_status solver_check_cut(const aw_cholesky *solver, int64_t cut, const char *caller) {
    if (cut < 0 || cut > solver->info.stage_count)
        return invalid("%s: there is no cut %" PRId64 "; the last is %" PRId64, caller, cut,
                       solver->info.stage_count);
    if (cut > solver->analysis->plan.factored_stages)
        return invalid("%s: the analysis was partial, and ends at cut %d", caller,
                       solver->analysis->plan.factored_stages);
    return AW_OK;
}

static aw_status require(const aw_stream *stream, aw_cholesky *solver, int64_t least, int64_t most,
                         const char *caller) {
    TRY(solver_check_cut(solver, least, caller));
    if (!stream->capture || solver->likely_cut == NOT_LOADED)
        return stands_between(solver->cut, least, most, caller);
    captured_cuts *cuts;
    TRY(cuts_in_capture(stream, solver, &cuts));
    if (cuts->after != NOT_LOADED) return stands_between(cuts->after, least, most, caller);
    if (least > cuts->most) return stands_between(cuts->most, least, most, caller);
    if (most < cuts->least) return stands_between(cuts->least, least, most, caller);
    cuts->least = MAX(cuts->least, least);
    cuts->most = MIN(cuts->most, most);
    return AW_OK;
}

aw_status solver_is_past(const aw_stream *stream, aw_cholesky *solver, int64_t cut,
                         const char *caller) {
    return require(stream, solver, cut, INT64_MAX, caller);
}

aw_status solver_is_at(const aw_stream *stream, aw_cholesky *solver, int64_t cut,
                       const char *caller) {
    return require(stream, solver, cut, cut, caller);
}

aw_status solver_find_cut(const aw_stream *stream, aw_cholesky *solver, int64_t *cut,
                          const char *caller) {
    *cut = MAX(0, stream->capture ? solver->likely_cut : solver->cut);
    return solver_is_at(stream, solver, *cut, caller);
}

aw_status solver_move_to(const aw_stream *stream, aw_cholesky *solver, int64_t cut) {
    if (!stream->capture) {
        move(solver, cut);
        return AW_OK;
    }
    captured_cuts *cuts;
    TRY(cuts_in_capture(stream, solver, &cuts));
    cuts->after = solver->likely_cut = cut;
    return AW_OK;
}
