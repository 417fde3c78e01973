/* On the CPU every kind of memory is the host's. */
#include "backend/cpu/cpu.h"
#include "backend/cpu/sanitizer.h"

#include "base/os/os.h"
#include "base/parallel.h"

#include <string.h>

/* Large enough to be worth another thread. */
enum { PIECE_BYTES = 1 << 20 };

aw_status cpu_alloc(backend_device *device, aw_memory_kind kind UNUSED, size_t bytes,
                    void **pointer) {
    /* Linux would promise it, and kill the process later. */
    if (bytes > device->info.memory_bytes)
        return fail(AW_ERROR_OUT_OF_MEMORY, "the machine has %zu", device->info.memory_bytes);
    /* As a GPU's driver does. A last warp that strays then spoils nothing of the host's. */
    size_t held = round_up(bytes, 512);
    *pointer = os_alloc_aligned(256, held);
    if (!*pointer) return out_of_host_memory();
    cpu_set_bounds(*pointer, bytes, held);
    return AW_OK;
}

aw_status cpu_free(backend_device *device UNUSED, aw_memory_kind kind UNUSED, void *pointer) {
    os_free_aligned(pointer);
    return AW_OK;
}

aw_status cpu_host_register(backend_device *device UNUSED, void *start, size_t bytes UNUSED,
                            void **for_kernels) {
    *for_kernels = start;
    return AW_OK;
}

aw_status cpu_host_unregister(backend_device *device UNUSED, void *start UNUSED) { return AW_OK; }

typedef struct transfer {
    char *to;
    const char *from; /* NULL for a fill */
    uint64_t pattern;
    size_t bytes, threads;
} transfer;

static void transfer_pieces(void *context, size_t first_piece, size_t end_piece) {
    const transfer *work = context;
    size_t at = first_piece * PIECE_BYTES, end = MIN(end_piece * PIECE_BYTES, work->bytes);
    char *to = work->to;
    if (work->from) {
        memcpy(to + at, work->from + at, end - at);
        return;
    }
    uint64_t pattern = work->pattern;
    for (; end - at >= sizeof pattern; at += sizeof pattern)
        memcpy(to + at, &pattern, sizeof pattern);
    memcpy(to + at, &pattern, end - at);
}

static aw_status run_transfer(const void *payload) {
    transfer work = *(const transfer *)payload;
    parallel_for(divide_up(work.bytes, PIECE_BYTES), work.threads, transfer_pieces, &work);
    return AW_OK;
}

/* A GPU's driver is done with ordinary memory when it returns, and programs rely on that. */
static aw_status finish_copy(backend_device *device, void *stream, bool is_foreign) {
    return is_foreign && !cpu_stream_diversion(stream) ? cpu_stream_wait(device, stream) : AW_OK;
}

aw_status cpu_copy(backend_device *device, void *stream, void *to, const void *from, size_t bytes,
                   bool is_foreign) {
    transfer work = {to, from, 0, bytes, (size_t)device->info.multiprocessors};
    TRY(cpu_submit(stream, run_transfer, &work, sizeof work));
    return finish_copy(device, stream, is_foreign);
}

typedef struct box_transfer {
    box copied;
    size_t threads;
} box_transfer;

static void copy_rows(void *context, size_t first, size_t end) {
    const box *copied = context;
    for (size_t row = first; row < end; row++) {
        size_t y = row % copied->height, z = row / copied->height;
        memcpy(box_row(&copied->to, y, z), box_row(&copied->from, y, z), copied->width);
    }
}

static aw_status run_box_transfer(const void *payload) {
    box_transfer work = *(const box_transfer *)payload;
    size_t rows = work.copied.height * work.copied.depth;
    size_t pieces = divide_up(rows * work.copied.width, PIECE_BYTES);
    parallel_for(rows, MIN(work.threads, pieces), copy_rows, &work.copied);
    return AW_OK;
}

aw_status cpu_copy_box(backend_device *device, void *stream, const box *copied, bool is_foreign) {
    box_transfer work = {*copied, (size_t)device->info.multiprocessors};
    TRY(cpu_submit(stream, run_box_transfer, &work, sizeof work));
    return finish_copy(device, stream, is_foreign);
}

aw_status cpu_fill(backend_device *device, void *stream, void *to, uint64_t value,
                   size_t value_bytes, size_t count) {
    for (size_t filled = value_bytes; filled < sizeof value; filled *= 2)
        value |= value << 8 * filled;
    transfer work = {to, NULL, value, value_bytes * count, (size_t)device->info.multiprocessors};
    return cpu_submit(stream, run_transfer, &work, sizeof work);
}
