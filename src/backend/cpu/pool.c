/* Pools on the CPU. A freed block can be taken again at once by the stream that freed it, and by
 * any other when that stream has got to the free. */
#include "backend/cpu/cpu.h"
#include "backend/cpu/sanitizer.h"

#include "base/os/os.h"

#include <stdlib.h>

typedef struct cpu_pool cpu_pool;

/* It lies just before the memory that it describes. */
typedef struct block {
    _Alignas(256) struct block *next_unused;
    cpu_pool *pool;
    size_t bytes;
    size_t frees_to_come;
    void *freed_on;
} block;

struct cpu_pool {
    os_mutex lock;
    block *unused;
    size_t threshold, figures[AW_POOL_PEAK_RESERVED + 1];
};

static void release_down_to(cpu_pool *pool, size_t keep_bytes) {
    for (block **link = &pool->unused; *link && pool->figures[AW_POOL_RESERVED] > keep_bytes;) {
        block *found = *link;
        if (found->frees_to_come) {
            link = &found->next_unused;
            continue;
        }
        *link = found->next_unused;
        pool->figures[AW_POOL_RESERVED] -= found->bytes;
        os_free_aligned(found);
    }
}

static aw_status create(backend_device *device UNUSED, void **handle) {
    cpu_pool *pool = *handle = malloc(sizeof *pool);
    if (!pool) return out_of_host_memory();
    *pool = (cpu_pool){.lock = OS_MUTEX_INIT, .threshold = SIZE_MAX};
    return AW_OK;
}

static void destroy(backend_device *device UNUSED, void *handle) {
    cpu_pool *pool = handle;
    /* A lost device never gets to its frees. */
    for (block *found = pool->unused; found; found = found->next_unused) found->frees_to_come = 0;
    release_down_to(pool, 0);
    free(pool);
}

/* The smallest that wastes no more than half. */
static block *take_unused(cpu_pool *pool, const void *stream, size_t bytes) {
    block **best = NULL;
    for (block **link = &pool->unused; *link; link = &(*link)->next_unused) {
        const block *found = *link;
        if (found->bytes < bytes || found->bytes / 2 > bytes) continue;
        if (found->frees_to_come && found->freed_on != stream) continue;
        if (!best || found->bytes < (*best)->bytes) best = link;
        if (found->bytes == bytes) break;
    }
    block *taken = best ? *best : NULL;
    if (taken) *best = taken->next_unused;
    return taken;
}

static void count_up(cpu_pool *pool, aw_pool_figure figure, aw_pool_figure peak, size_t bytes) {
    pool->figures[figure] += bytes;
    pool->figures[peak] = MAX(pool->figures[peak], pool->figures[figure]);
}

static aw_status grow(backend_device *device, cpu_pool *pool, size_t bytes, block **added) {
    /* Blocks of sizes that are no longer wanted must not pile up without end. */
    size_t peak = MAX(pool->figures[AW_POOL_PEAK_USED], bytes);
    if (pool->figures[AW_POOL_RESERVED] / 4 > peak) release_down_to(pool, 2 * peak);
    void *memory;
    TRY(cpu_alloc(device, AW_MEMORY_DEVICE, sizeof(block) + bytes, &memory));
    *added = memory;
    **added = (block){.pool = pool, .bytes = bytes};
    count_up(pool, AW_POOL_RESERVED, AW_POOL_PEAK_RESERVED, bytes);
    return AW_OK;
}

static aw_status allocate(backend_device *device, void *handle, void *stream, size_t wanted,
                          void **pointer) {
    cpu_pool *pool = handle;
    size_t bytes = round_up(wanted, sizeof(block));
    os_lock(&pool->lock);
    block *taken = take_unused(pool, stream, bytes);
    aw_status status = taken ? AW_OK : grow(device, pool, bytes, &taken);
    if (status == AW_OK) {
        count_up(pool, AW_POOL_USED, AW_POOL_PEAK_USED, taken->bytes);
        cpu_set_bounds(taken + 1, wanted, taken->bytes);
        *pointer = taken + 1;
    }
    os_unlock(&pool->lock);
    return status;
}

static aw_status get_to_free(const void *payload) {
    block *freed = *(block *const *)payload;
    cpu_pool *pool = freed->pool;
    os_lock(&pool->lock);
    freed->frees_to_come--;
    release_down_to(pool, pool->threshold);
    os_unlock(&pool->lock);
    return AW_OK;
}

static aw_status release(backend_device *device UNUSED, void *handle, void *stream, void *pointer) {
    cpu_pool *pool = handle;
    block *freed = (block *)pointer - 1;
    /* Under the lock, so that the free is in the stream before the block can be taken again. */
    os_lock(&pool->lock);
    aw_status status = AW_OK;
    if (stream != NO_STREAM) status = cpu_submit(stream, get_to_free, &freed, sizeof(block *));
    if (status == AW_OK) {
        freed->frees_to_come += stream != NO_STREAM;
        freed->freed_on = stream;
        freed->next_unused = pool->unused;
        pool->unused = freed;
        pool->figures[AW_POOL_USED] -= freed->bytes;
    }
    os_unlock(&pool->lock);
    return status;
}

static aw_status trim(backend_device *device UNUSED, void *handle, size_t keep_bytes) {
    cpu_pool *pool = handle;
    os_lock(&pool->lock);
    release_down_to(pool, keep_bytes);
    os_unlock(&pool->lock);
    return AW_OK;
}

static aw_status set_threshold(backend_device *device, void *handle, size_t bytes) {
    cpu_pool *pool = handle;
    os_lock(&pool->lock);
    pool->threshold = bytes;
    os_unlock(&pool->lock);
    return trim(device, pool, bytes);
}

static aw_status usage(backend_device *device UNUSED, void *handle, aw_pool_figure figure,
                       size_t *bytes) {
    cpu_pool *pool = handle;
    os_lock(&pool->lock);
    *bytes = pool->figures[figure];
    os_unlock(&pool->lock);
    return AW_OK;
}

const pool_ops cpu_pool_ops = {create, destroy, allocate, release, set_threshold, trim, usage};
