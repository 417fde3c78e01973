/* The loops over items.cuh. */
#include "cholesky/cpu/engine.h"
#include "cholesky/items.cuh"

static const double item_time = 0.004, column_time = 0.02; /* microseconds */

typedef struct item_work {
    numeric factor;
    item_job job;
} item_work;

static __attribute__((flatten)) void do_items(const void *context, int64_t member, int64_t first,
                                              int64_t end) {
    const item_work *work = context;
    const safeguards guards = work->factor.guards;
    const item_job job = work->job;
    /* These are part of every indefinite factorization, and are worth loops of their own. */
    if (job.step == MEASURE_DIAGONAL)
        for (int64_t i = first; i < end; i++) measure_diagonal(&guards, &job, member, i);
    else if (job.step == MEASURE_VALUES)
        for (int64_t i = first; i < end; i++) measure_value(&guards, &job, member, i);
    else if (job.step == SET_RULES)
        for (int64_t i = first; i < end; i++) set_rule(&guards, &job, member, i);
    else
        for (int64_t i = first; i < end; i++) do_item(&guards, &job, member, i);
}

static aw_status run_items(const void *payload) {
    const item_work *work = payload;
    size_t threads = threads_for(&work->factor, (double)work->job.count * item_time);
    walk_slices(&work->factor, work->job.count, threads, do_items, work);
    return AW_OK;
}

aw_status cpu_for_items(aw_stream *stream, const numeric *factor, const item_job *job) {
    item_work payload = {*factor, *job};
    return stream_queue_host_work(stream, run_items, &payload, sizeof payload);
}

typedef struct inspection_work {
    numeric factor;
    inspection job;
} inspection_work;

static void inspect_member(const void *context, int64_t member, int64_t first UNUSED,
                           int64_t end UNUSED) {
    const inspection_work *work = context;
    const safeguards *guards = &work->factor.guards;
    pivot_sums sum = no_pivots();
    for (int64_t position = 0; position < work->job.columns; position++) {
        pivot_sums own = inspect_item(guards, &work->job, member, position);
        add_pivot_sums(&sum, &own);
    }
    conclude(guards, &work->job, member, &sum);
}

static aw_status run_inspect(const void *payload) {
    const inspection_work *work = payload;
    size_t threads = threads_for(&work->factor, (double)work->job.columns * column_time);
    walk_slices(&work->factor, 1, MIN(threads, (size_t)work->factor.members), inspect_member, work);
    return AW_OK;
}

aw_status cpu_inspect(aw_stream *stream, const numeric *factor, const inspection *job) {
    inspection_work payload = {*factor, *job};
    return stream_queue_host_work(stream, run_inspect, &payload, sizeof payload);
}
