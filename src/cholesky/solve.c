/* Solving with a factor. */
#include "cholesky/solver.h"

aw_status solver_solve(aw_stream *stream, const aw_cholesky *solver, const numeric *factor,
                       sweep_span way, vectors rhs) {
    /* The whole count decides, so that no bit depends on the width of the workspace. */
    const engine *ops = solver->analysis->engine;
    bool are_many = rhs.count >= MANY_RIGHT_SIDES;
    int64_t at_once = solver->workspace.capacity;
    int64_t step = rhs.leading * (int64_t)scalars[factor->value_type].bytes;
    for (int64_t first = 0; first < rhs.count && solver->info.rows; first += at_once) {
        vectors some = {(const char *)rhs.b + first * step, (char *)rhs.x + first * step,
                        MIN(at_once, rhs.count - first), rhs.leading, rhs.stride};
        TRY((are_many ? ops->solve_many : ops->solve)(stream, factor, solver->workspace, way,
                                                      some));
    }
    return AW_OK;
}

static aw_status scale_vectors(aw_stream *stream, aw_cholesky *solver, vectors rhs, int64_t cut,
                               int32_t power) {
    item_job job = {.step = SCALE_VECTORS,
                    .power = power,
                    .count = rhs.count * solver->info.rows,
                    .first = solver->info.cut_rows[cut],
                    .input = rhs.b,
                    .output = rhs.x,
                    .leading = rhs.leading,
                    .stride = rhs.stride};
    return solver->analysis->engine->for_items(stream, &solver->factor, &job);
}

/* The stored factor is S L. It takes S b for b, and gives inverse(S) x for x; what is between the
 * two sweeps is the same. The rows past to_cut hold b after a forward sweep, and x before a
 * backward one. */
aw_status solver_sweep(aw_stream *stream, aw_cholesky *solver, sweep_span way, vectors rhs) {
    bool is_scaled = solver->factor.guards.scales != NULL;
    if (is_scaled) {
        TRY(way.forward ? scale_vectors(stream, solver, rhs, way.from_cut, 1)
                        : scale_vectors(stream, solver, rhs, way.to_cut, -1));
        rhs.b = rhs.x;
    }
    TRY(solver_solve(stream, solver, &solver->factor, way, rhs));
    if (!is_scaled) return AW_OK;
    return way.backward ? scale_vectors(stream, solver, rhs, way.from_cut, 1)
                        : scale_vectors(stream, solver, rhs, way.to_cut, -1);
}

static aw_status solve(aw_stream *stream, aw_cholesky *solver, sweep_span way,
                       const aw_vectors *shape, const void *b, void *x, const char *caller) {
    vectors rhs;
    TRY(solver_ready(stream, solver, caller));
    TRY(solver_check_cuts(solver, way.from_cut, way.to_cut, caller));
    TRY(solver_is_past(stream, solver, way.to_cut, caller));
    TRY(solver_read_vectors(stream, solver, shape, b, x, FOR_SOLVE, &rhs, caller));
    if (way.forward && way.backward && is_signed(&solver->factor) &&
        !(solver->options.flags & AW_CHOLESKY_UNREFINED))
        return solver_solve_refined(stream, solver, rhs, caller);
    if (!stream->capture) solver_make_room(solver, rhs.count);
    return solver_sweep(stream, solver, way, rhs);
}

aw_status aw_cholesky_solve(aw_stream *stream, aw_cholesky *solver, const aw_vectors *shape,
                            const void *b, void *x) {
    REQUIRE(solver);
    return solve(stream, solver, (sweep_span){0, solver->info.stage_count, true, true}, shape, b, x,
                 __func__);
}

aw_status aw_cholesky_forward(aw_stream *stream, aw_cholesky *solver, int64_t from_cut,
                              int64_t to_cut, const aw_vectors *shape, const void *b, void *x) {
    return solve(stream, solver, (sweep_span){from_cut, to_cut, true, false}, shape, b, x,
                 __func__);
}

aw_status aw_cholesky_backward(aw_stream *stream, aw_cholesky *solver, int64_t from_cut,
                               int64_t to_cut, const aw_vectors *shape, const void *b, void *x) {
    return solve(stream, solver, (sweep_span){from_cut, to_cut, false, true}, shape, b, x,
                 __func__);
}
