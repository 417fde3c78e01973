/* Allocations and copies. Each goes to the device that holds the memory, whatever the thread's. */
#include "lanes.h"

#include <search.h>
#include <stdlib.h>

typedef struct span {
    uintptr_t start, end;
    site *site;
} span;

static void *spans; /* a search tree */
static os_mutex spans_lock = OS_MUTEX_INIT;

/* Spans that overlap are equal. */
static int compare_spans(const void *left, const void *right) {
    const span *a = left, *b = right;
    return (a->start >= b->end) - (a->end <= b->start);
}

static span *find_locked(const void *pointer) {
    span byte = {(uintptr_t)pointer, (uintptr_t)pointer + 1, NULL};
    span **found = tfind(&byte, &spans, compare_spans);
    return found ? *found : NULL;
}

/* NULL unless the memory is from gpu_allocate. */
static site *holder_of(const void *pointer) {
    os_lock(&spans_lock);
    const span *found = find_locked(pointer);
    site *holder = found ? found->site : NULL;
    os_unlock(&spans_lock);
    return holder;
}

static size_t checked_size(const char *caller, int64_t bytes) {
    if (bytes < 0) give_up(caller, "the size is %lld bytes", (long long)bytes);
    return (size_t)bytes;
}

void gpu_allocate(void **pointer, int64_t bytes) {
    /* An empty array has an address too, or Fortran would not count it as associated. */
    size_t size = bytes ? checked_size(__func__, bytes) : 1;
    site *holder = current_site(__func__);
    insist(__func__, aw_alloc(holder->device, holder->memory, size, pointer));

    span *added = malloc(sizeof *added);
    if (added) *added = (span){(uintptr_t)*pointer, (uintptr_t)*pointer + size, holder};
    os_lock(&spans_lock);
    bool is_listed = added && tsearch(added, &spans, compare_spans);
    os_unlock(&spans_lock);
    if (!is_listed) give_up(__func__, "the host is out of memory");
}

static void deallocate(const char *caller, void **pointer) {
    if (!*pointer) return;
    os_lock(&spans_lock);
    span *found = find_locked(*pointer);
    bool is_start = found && found->start == (uintptr_t)*pointer;
    if (is_start) tdelete(found, &spans, compare_spans);
    os_unlock(&spans_lock);
    if (!is_start)
        give_up(caller, "%p is not the start of live memory from gpu_allocate", *pointer);
    insist(caller, aw_free(found->site->device, *pointer));
    free(found);
    *pointer = NULL;
}

void gpu_deallocate(void **pointer) { deallocate(__func__, pointer); }
void gpu_free(void **pointer) { deallocate(__func__, pointer); }

static void copy(const char *caller, const void *from, void *to, int64_t bytes) {
    size_t size = checked_size(caller, bytes);
    if (size == 0 || from == to) return;
    site *source = holder_of(from), *target = holder_of(to);
    site *copier = source ? source : target ? target : current_site(caller);
    if (target && target != copier) gpu_stream_synchronize(&target->main);
    bool stays_on_device = source && source == target;
    lane *entered = lane_enter(caller, &copier->main);
    lane_leave(caller, entered, aw_copy_async(entered->stream, to, from, size), !stays_on_device);
}

void gpu_upload(const void *from, void *to, int64_t bytes) { copy(__func__, from, to, bytes); }
void gpu_download(const void *from, void *to, int64_t bytes) { copy(__func__, from, to, bytes); }
void gpu_copy(const void *from, void *to, int64_t bytes) { copy(__func__, from, to, bytes); }
