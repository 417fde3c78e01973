/* The handles and the memory that each context holds, so that they can end with it. */
#include "cuda_hip.h"

static void list(resource *self, resource **first) {
    self->next = *first;
    self->link = first;
    if (self->next) self->next->link = &self->next;
    *first = self;
}

static void unlist(resource *self) {
    *self->link = self->next;
    if (self->next) self->next->link = self->link;
}

void resource_add(site *owner, resource *added, void (*end)(resource *self)) {
    *added = (resource){.site = owner, .context = context_on(owner), .end = end};
    os_lock(&owner->lock);
    list(added, &added->context->resources);
    os_unlock(&owner->lock);
}

static cudaError_t no_handle(const char *what) {
    return refuse(cudaErrorInvalidResourceHandle, "the %s is NULL", what);
}

cudaError_t resource_check(const void *handle, const char *what) {
    if (!handle) return no_handle(what);
    if (!((const resource *)handle)->is_ended) return cudaSuccess;
    return refuse(cudaErrorInvalidResourceHandle, "the %s's context has been reset or destroyed",
                  what);
}

static void end(resource *self) {
    if (self->is_ended) return;
    self->is_ended = true;
    self->end(self);
}

cudaError_t resource_destroy(void *handle, const char *what) {
    if (!handle) return no_handle(what);
    resource *self = handle;
    os_lock(&self->site->lock);
    unlist(self);
    os_unlock(&self->site->lock);
    end(self);
    free(self);
    return cudaSuccess;
}

typedef struct held_memory {
    void *start;
    uint64_t serial;
} held_memory;

/* The program may have freed it, even by anywarp's own call, and the address may be another's. */
static bool is_still_there(held_memory held, aw_memory_info *found) {
    return memory_find(held.start, found) && found->serial == held.serial;
}

/* Drops what has been freed, and grows the list unless that left it half empty. */
static bool make_room(CUcontext context) {
    enum { LEAST_CAPACITY = 64 };
    size_t kept = 0;
    for (size_t i = 0; i < context->memory_count; i++)
        if (is_still_there(context->memory[i], &(aw_memory_info){0}))
            context->memory[kept++] = context->memory[i];
    context->memory_count = kept;
    if (2 * kept < context->memory_capacity) return true;
    size_t capacity = MAX(LEAST_CAPACITY, 2 * context->memory_capacity);
    held_memory *grown = realloc(context->memory, capacity * sizeof *grown);
    if (!grown) return false;
    context->memory = grown;
    context->memory_capacity = capacity;
    return true;
}

static void end_memory(const aw_memory_info *memory) {
    (memory->is_registered ? aw_host_unregister : aw_free)(memory->device, memory->start);
}

cudaError_t context_hold_memory(site *owner, const void *start) {
    aw_memory_info memory;
    if (!memory_find(start, &memory)) return cudaSuccess; /* it has no bytes */
    CUcontext context = context_on(owner);
    os_lock(&owner->lock);
    bool has_room = context->memory_count < context->memory_capacity || make_room(context);
    if (has_room)
        context->memory[context->memory_count++] = (held_memory){memory.start, memory.serial};
    os_unlock(&owner->lock);
    if (has_room) return cudaSuccess;
    end_memory(&memory);
    return no_host_memory();
}

static resource *take_for_ending(CUcontext context) {
    os_lock(&context->site->lock);
    resource *first = context->resources;
    if (first) {
        unlist(first);
        list(first, &context->site->ended);
    }
    os_unlock(&context->site->lock);
    return first;
}

void context_empty(CUcontext context) {
    for (resource *each; (each = take_for_ending(context));) end(each);
    if (context->site->device) aw_device_wait(context->site->device);
    for (size_t i = 0; i < context->memory_count; i++) {
        aw_memory_info memory;
        if (is_still_there(context->memory[i], &memory)) end_memory(&memory);
    }
    free(context->memory);
    context->memory = NULL;
    context->memory_count = context->memory_capacity = 0;
}

static void destroy_what_graphs_kept(site *owner) {
    os_lock(&owner->lock);
    resource *unwanted = owner->graphs ? NULL : owner->kept_for_graphs;
    if (unwanted) owner->kept_for_graphs = NULL;
    os_unlock(&owner->lock);
    for (resource *next; unwanted; unwanted = next) {
        next = unwanted->next;
        end(unwanted);
        free(unwanted);
    }
}

void resource_leave_to_graphs(resource *left) {
    site *owner = left->site;
    os_lock(&owner->lock);
    unlist(left);
    list(left, &owner->kept_for_graphs);
    os_unlock(&owner->lock);
    destroy_what_graphs_kept(owner);
}

void graph_has_gone(site *owner) {
    if (--owner->graphs == 0) destroy_what_graphs_kept(owner);
}
