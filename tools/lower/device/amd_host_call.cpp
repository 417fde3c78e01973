// HIP's host calls. Packets lie in the host's memory, on two stacks without locks. A wave takes a
// free one, fills it, pushes it as ready and rings. A thread of HIP's replies in the same packet.
#include "amd.h"

struct Header {
    u64 next, active_lanes;
    unsigned service, is_pending;
};

struct Signal {
    u64 kind, value;
    AW_GLOBAL u64 *mailbox;
    unsigned event;
};

// A stack holds tickets: a packet's index, and above it a count of its uses, against ABA.
struct HostCalls {
    AW_GLOBAL Header *headers;
    AW_GLOBAL u64 (*payloads)[64][8];
    AW_GLOBAL Signal *doorbell;
    u64 free_stack, ready_stack, index_mask;
};

static AW_GLOBAL Header *header_of(AW_GLOBAL HostCalls *calls, u64 ticket) {
    return &calls->headers[ticket & calls->index_mask];
}

// HIP has a packet for each wave that can be resident, so the stack is never empty.
static u64 pop_free(AW_GLOBAL HostCalls *calls) {
    u64 ticket = __atomic_load_n(&calls->free_stack, __ATOMIC_ACQUIRE);
    for (;; __builtin_amdgcn_s_sleep(1)) {
        u64 next = __atomic_load_n(&header_of(calls, ticket)->next, __ATOMIC_RELAXED);
        if (__atomic_compare_exchange_n(&calls->free_stack, &ticket, next, false, __ATOMIC_ACQUIRE,
                                        __ATOMIC_ACQUIRE))
            return ticket;
    }
}

static void push(AW_GLOBAL HostCalls *calls, AW_GLOBAL u64 *stack, u64 ticket) {
    u64 top = __atomic_load_n(stack, __ATOMIC_RELAXED);
    for (;; __builtin_amdgcn_s_sleep(1)) {
        __atomic_store_n(&header_of(calls, ticket)->next, top, __ATOMIC_RELAXED);
        if (__atomic_compare_exchange_n(stack, &top, ticket, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
            return;
    }
}

static void ring(AW_GLOBAL Signal *doorbell) {
    constexpr unsigned INTERRUPT = 1, EVENT_BITS = 0x7fffff;
    __atomic_fetch_add(&doorbell->value, 1, __ATOMIC_RELEASE);
    if (!doorbell->mailbox) return;
    __atomic_store_n(doorbell->mailbox, doorbell->event, __ATOMIC_RELEASE);
    __builtin_amdgcn_s_sendmsg(INTERRUPT, doorbell->event & EVENT_BITS);
}

static unsigned of_first_lane(unsigned word) {
    return unsigned(__builtin_amdgcn_readfirstlane(int(word)));
}

__attribute__((noinline)) u64 __aw_amd_call_host(unsigned service, const u64 request[8]) {
    AW_GLOBAL HostCalls *calls = hidden_arguments()->host_calls;
    const unsigned lane = lane_in_wave();
    const u64 active_lanes = wave_ballot(true);
    const bool leads = lane == unsigned(__builtin_ctzll(active_lanes));
    u64 ticket = leads ? pop_free(calls) : 0;
    ticket = of_first_lane(unsigned(ticket)) | u64(of_first_lane(unsigned(ticket >> 32))) << 32;

    AW_GLOBAL Header *header = header_of(calls, ticket);
    AW_GLOBAL u64 *words = calls->payloads[ticket & calls->index_mask][lane];
    for (int i = 0; i < 8; i++) words[i] = request[i];
    __aw_meet_lanes(active_lanes);
    if (leads) {
        header->active_lanes = active_lanes;
        header->service = service;
        header->is_pending = 1;
        push(calls, &calls->ready_stack, ticket);
        ring(calls->doorbell);
    }
    __aw_meet_lanes(active_lanes);
    while (of_first_lane(__atomic_load_n(&header->is_pending, __ATOMIC_ACQUIRE)))
        __builtin_amdgcn_s_sleep(1);
    const u64 reply = words[0];
    __aw_meet_lanes(active_lanes);

    // A ticket of 0 would mean the end of the stack.
    const u64 one_use = calls->index_mask + 1;
    if (leads) push(calls, &calls->free_stack, ticket + one_use ? ticket + one_use : one_use);
    return reply;
}
