/* The copy engines. Each copy has a thread, which waits for the copy's signals. */
#include "hsa/stand_in/stand_in.h"

/* A box of bytes in pitched memory. */
typedef struct pitched {
    char *start;
    size_t row_pitch, slice_pitch;
} pitched;

static void copy_box(pitched to, pitched from, const size_t extent[3]) {
    for (size_t z = 0; z < extent[2]; z++)
        for (size_t y = 0; y < extent[1]; y++)
            memcpy(to.start + z * to.slice_pitch + y * to.row_pitch,
                   from.start + z * from.slice_pitch + y * from.row_pitch, extent[0]);
}

typedef struct transfer {
    pitched to, from;
    size_t extent[3];
    hsa_signal_t completion;
    size_t wait_count;
    hsa_signal_t waits[];
} transfer;

static void *run(void *context) {
    transfer *self = context;
    signals_await_zero(self->waits, self->wait_count);
    uint64_t start = nanoseconds();
    copy_box(self->to, self->from, self->extent);
    signal_complete(self->completion, start);
    free(self);
    return NULL;
}

static hsa_status_t start(const transfer *wanted, const hsa_signal_t *waits) {
    transfer *self = allocate(sizeof *self + wanted->wait_count * sizeof *waits);
    *self = *wanted;
    for (size_t i = 0; i < self->wait_count; i++) self->waits[i] = waits[i];
    start_thread(run, self);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(void *dst, hsa_agent_t dst_agent, const void *src,
                                       hsa_agent_t src_agent, size_t size, uint32_t num_dep_signals,
                                       const hsa_signal_t *dep_signals,
                                       hsa_signal_t completion_signal) {
    return start(&(transfer){.to.start = dst,
                             .from.start = (char *)src,
                             .extent = {size, 1, 1},
                             .completion = completion_signal,
                             .wait_count = num_dep_signals},
                 dep_signals);
}

hsa_status_t
hsa_amd_memory_async_copy_on_engine(void *dst, hsa_agent_t dst_agent, const void *src,
                                    hsa_agent_t src_agent, size_t size, uint32_t num_dep_signals,
                                    const hsa_signal_t *dep_signals, hsa_signal_t completion_signal,
                                    hsa_amd_sdma_engine_id_t engine_id, bool force_copy_on_sdma) {
    return hsa_amd_memory_async_copy(dst, dst_agent, src, src_agent, size, num_dep_signals,
                                     dep_signals, completion_signal);
}

static pitched corner_of(const hsa_pitched_ptr_t *memory, const hsa_dim3_t *at) {
    char *start = (char *)memory->base + at->z * memory->slice + at->y * memory->pitch + at->x;
    return (pitched){start, memory->pitch, memory->slice};
}

hsa_status_t
hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t *dst, const hsa_dim3_t *dst_offset,
                               const hsa_pitched_ptr_t *src, const hsa_dim3_t *src_offset,
                               const hsa_dim3_t *range, hsa_agent_t copy_agent,
                               hsa_amd_copy_direction_t dir, uint32_t num_dep_signals,
                               const hsa_signal_t *dep_signals, hsa_signal_t completion_signal) {
    return start(&(transfer){.to = corner_of(dst, dst_offset),
                             .from = corner_of(src, src_offset),
                             .extent = {range->x, range->y, range->z},
                             .completion = completion_signal,
                             .wait_count = num_dep_signals},
                 dep_signals);
}

hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t dst_agent, hsa_agent_t src_agent,
                                               uint32_t *engine_ids_mask) {
    *engine_ids_mask = HSA_AMD_SDMA_ENGINE_0 | HSA_AMD_SDMA_ENGINE_1;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_copy(void *dst, const void *src, size_t size) {
    memcpy(dst, src, size);
    return HSA_STATUS_SUCCESS;
}

/* Managed memory has nowhere to move to. */
hsa_status_t hsa_amd_svm_prefetch_async(void *ptr, size_t size, hsa_agent_t handle,
                                        uint32_t num_dep_signals, const hsa_signal_t *dep_signals,
                                        hsa_signal_t completion_signal) {
    return start(&(transfer){.completion = completion_signal, .wait_count = num_dep_signals},
                 dep_signals);
}

/* New in ROCm 7, so the header lacks it. */
hsa_status_t hsa_amd_memory_get_preferred_copy_engine(hsa_agent_t to, hsa_agent_t from,
                                                      uint32_t *engines);

hsa_status_t hsa_amd_memory_get_preferred_copy_engine(hsa_agent_t to, hsa_agent_t from,
                                                      uint32_t *engines) {
    *engines = HSA_AMD_SDMA_ENGINE_0;
    return HSA_STATUS_SUCCESS;
}
