/* Queues of packets. Each has a thread in the place of the GPU's command processor. */
#include "hsa/stand_in/stand_in.h"

#include <hsa/amd_hsa_queue.h>

#include <stdatomic.h>

typedef union packet {
    _Atomic uint16_t header;
    hsa_kernel_dispatch_packet_t dispatch;
    hsa_barrier_and_packet_t barrier;
    hsa_amd_barrier_value_packet_t value_barrier;
} packet;

typedef struct queue {
    amd_queue_t visible; /* HIP reads this part */
    _Atomic uint64_t read, written;
    int gpu, priority;
    atomic_bool is_destroyed;
} queue;

static queue *queue_of(const hsa_queue_t *visible) { return (queue *)visible; }

static unsigned type_of(const packet *self) { return self->header & 0xff; }

static void run(const queue *self, const packet *next) {
    const hsa_amd_barrier_value_packet_t *wait = &next->value_barrier;
    switch (type_of(next)) {
    case HSA_PACKET_TYPE_KERNEL_DISPATCH:
        dispatch(&next->dispatch, self->gpu, self->priority);
        break;
    case HSA_PACKET_TYPE_BARRIER_AND:
        signals_await_zero(next->barrier.dep_signal, COUNT_OF(next->barrier.dep_signal));
        break;
    case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
        if (wait->header.AmdFormat != HSA_AMD_PACKET_TYPE_BARRIER_VALUE)
            unknown("AMD's packet", wait->header.AmdFormat);
        signal_await(wait->signal, wait->cond, wait->value, wait->mask);
        break;
    default: unknown("packet", type_of(next));
    }
}

/* HIP writes a packet's header last, and then rings the doorbell. NULL once the queue has ended. */
static packet *await_packet(queue *self) {
    const hsa_queue_t *ring = &self->visible.hsa_queue;
    packet *next = (packet *)ring->base_address + self->read % ring->size;
    lock();
    while (type_of(next) == HSA_PACKET_TYPE_INVALID && !self->is_destroyed) wait_for_change();
    unlock();
    return self->is_destroyed ? NULL : next;
}

static void *process_packets(void *context) {
    queue *self = context;
    for (packet *next; (next = await_packet(self));) {
        uint64_t start = nanoseconds();
        run(self, next);
        hsa_signal_t completion = next->dispatch.completion_signal; /* the same in every packet */
        next->header = HSA_PACKET_TYPE_INVALID;
        self->read++;
        signal_complete(completion, start);
    }
    return NULL;
}

hsa_status_t hsa_queue_create(hsa_agent_t handle, uint32_t size, hsa_queue_type32_t type,
                              void (*callback)(hsa_status_t, hsa_queue_t *, void *), void *data,
                              uint32_t private_segment_size, uint32_t group_segment_size,
                              hsa_queue_t **created) {
    queue *self = aligned_alloc(_Alignof(queue), sizeof *self);
    if (!self) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    packet *packets = allocate(size * sizeof *packets);
    for (uint32_t i = 0; i < size; i++) packets[i].header = HSA_PACKET_TYPE_INVALID;
    *self = (queue){.visible.hsa_queue = {.type = type, .base_address = packets, .size = size},
                    .gpu = OBJECT(agent, handle)->gpu,
                    .priority = HSA_AMD_QUEUE_PRIORITY_NORMAL};
    /* HIP 6.4 tells queues apart by this, and crashes in a forked graph if it cannot. */
    static _Atomic uint64_t next_id;
    self->visible.hsa_queue.id = next_id++;
    *created = &self->visible.hsa_queue;
    hsa_status_t status = hsa_signal_create(0, 0, NULL, &(*created)->doorbell_signal);
    if (!status) start_thread(process_packets, self);
    return status;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *visible) {
    lock();
    queue_of(visible)->is_destroyed = true;
    unlock_changed();
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_queue_set_priority(hsa_queue_t *visible, hsa_amd_queue_priority_t priority) {
    queue_of(visible)->priority = (int)priority;
    return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_add_write_index_screlease(const hsa_queue_t *visible, uint64_t value) {
    return atomic_fetch_add(&queue_of(visible)->written, value);
}

uint64_t hsa_queue_load_write_index_relaxed(const hsa_queue_t *visible) {
    return queue_of(visible)->written;
}

uint64_t hsa_queue_load_read_index_relaxed(const hsa_queue_t *visible) {
    return queue_of(visible)->read;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *visible) {
    return queue_of(visible)->read;
}
