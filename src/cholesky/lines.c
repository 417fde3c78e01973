#include "cholesky/lines.h"

#include "base/parallel.h"

#include <stdatomic.h>

enum { STEPS_FOR_A_WORKER = 1 << 14, SLICES_FOR_A_WORKER = 8 };

size_t workers_for(int64_t steps, size_t threads) {
    return MAX(1, MIN(threads, (size_t)steps / STEPS_FOR_A_WORKER));
}

typedef struct loop {
    const int64_t *starts;
    int32_t count;
    int64_t slices;
    _Atomic int64_t claimed;
    lines_body *body;
    void *context;
} loop;

static int64_t work_before(const loop *self, int32_t line) {
    return line + (self->starts ? self->starts[line] - self->starts[0] : 0);
}

static int32_t first_line_of(const loop *self, int64_t slice) {
    int64_t work = (work_before(self, self->count) / self->slices + 1) * slice;
    int32_t low = 0, high = self->count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (work_before(self, middle) < work)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void work(void *context, size_t worker, size_t end UNUSED) {
    loop *self = context;
    for (int64_t slice; (slice = self->claimed++) < self->slices;) {
        int32_t first = first_line_of(self, slice), last = first_line_of(self, slice + 1);
        if (first < last) self->body(self->context, worker, first, last);
    }
}

void for_lines(const int64_t *starts, int32_t count, size_t workers, lines_body *body,
               void *context) {
    int64_t slices = workers > 1 ? (int64_t)workers * SLICES_FOR_A_WORKER : 1;
    loop self = {starts, count, slices, 0, body, context};
    parallel_for(workers, workers, work, &self);
}

void for_long_slices(const int64_t *starts, int32_t count, size_t workers, lines_body *body,
                     void *context) {
    loop self = {starts, count, (int64_t)workers, 0, body, context};
    parallel_for(workers, workers, work, &self);
}

int64_t add_up(int64_t *starts, int64_t count) {
    int64_t total = starts[0] = 0;
    for (int64_t i = 1; i <= count; i++) starts[i] = total += starts[i];
    return total;
}
