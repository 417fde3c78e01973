/* The GPU's lists of tasks. A block waits for other tasks, so one that is out of order would hang.
 */
#include "cholesky/gpu/schedule.h"
#include "cholesky/laplacian.h"

/* Runs the tasks one at a time, as a device with room for only one block would. */
typedef struct rehearsal {
    const tables *lists;
    int32_t *counters; /* as the kernel's, but of whole tiles */
    int64_t tiles, pairs;
} rehearsal;

static void rehearse_task(rehearsal *self, task next) {
    const linked_supernode *own = &self->lists->supernodes[next.supernode];
    int32_t *children_done = self->counters + own->counters, *progress = children_done + 1;
    int32_t width = own->shape.width, pivot_tiles = (width + TILE - 1) / TILE;
    assert_int_equal(*children_done, own->awaited);
    for (int32_t t = 0; t <= next.is_pair; t++, self->tiles++) {
        int32_t row = next.row, column = next.column + t;
        assert_true(!next.is_pair || (row + 1) * TILE <= own->shape.height);
        assert_int_equal(progress[row], MIN(column, pivot_tiles));
        assert_int_equal(progress[column], MIN(column + (row > column), pivot_tiles));
        progress[row] += column < pivot_tiles;
        if (own->parent_counter >= 0 && column >= width / TILE)
            self->counters[own->parent_counter]++;
    }
    self->pairs += next.is_pair;
}

/* Gives the count of pairs. */
static int64_t rehearse(const symbolic *analysis) {
    schedule_size size = schedule_measure(&analysis->plan);
    size_t bytes = tables_at(NULL, analysis, &size).made_bytes;
    tables lists = tables_at(fixture_memory(1, bytes), analysis, &size);
    task_span *spans[PASS_COUNT];
    for (int i = 0; i < PASS_COUNT; i++) spans[i] = fixture_memory(size.launches, sizeof **spans);
    OK(schedule_fill(analysis, &lists, spans));
    rehearsal run = {&lists, fixture_memory(size.counters, sizeof(int32_t)), 0, 0};
    for (int64_t i = 0; i < size.launches; i++) {
        task_span launch = spans[PASS_FACTOR][i];
        for (int64_t t = launch.first; t < launch.end; t++) {
            assert_true(launch.has_pairs || !lists.tasks[PASS_FACTOR][t].is_pair);
            rehearse_task(&run, lists.tasks[PASS_FACTOR][t]);
        }
    }
    assert_int_equal(run.tiles, size.tasks[PASS_FACTOR]);
    return run.pairs;
}

TEST(tasks_need_only_those_before_them) {
    int64_t pairs = 0;
    for (int32_t side = 24; side <= scaled(48, 48, 72); side += 24, end_trials()) {
        laplacian a = cube(side);
        const symbolic *analysis = analysed(&a, AW_ORDER_NESTED_DISSECTION)->analysis;
        if (analysis->engine != &gpu_engine) skip_because("it is about the GPUs' kernels");
        pairs += rehearse(analysis);
    }
    assert_true(pairs > 0 || aw_device_describe(device)->backend == AW_BACKEND_HIP);
}

TEST(tile_kernels_let_two_blocks_share_a_compute_unit_of_amds) {
    if (aw_device_describe(device)->backend != AW_BACKEND_HIP) skip_because("it is about AMD");
    for (const char *const *name =
             AW_NAMES("factor_tiles<double, 0>", "factor_tiles<double, 0, true>",
                      "forward_tiles<double, double>", "backward_tiles<double, double>",
                      "forward_many<double, double, 16>", "backward_many<double, double, 16>");
         *name; name++) {
        aw_kernel *kernel;
        OK(builtin_kernel_named(device, &kernel, *name));
        assert_in_range(aw_kernel_describe(kernel)->static_shared_bytes, 1, 32 << 10);
        assert_int_equal(aw_kernel_describe(kernel)->local_bytes, 0);
    }
}
