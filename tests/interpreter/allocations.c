#include "interpreter/allocations.h"

#include "interpreter/interpreter.h"
#include "interpreter/machine.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static range *ranges; /* by their starts, and then the longest first */
static size_t range_count;

static size_t count_starting_by(uint64_t address) {
    size_t low = 0, high = range_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranges[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void interpreter_add_memory(const void *start, size_t bytes) {
    pthread_mutex_lock(&mutex);
    range added = {(uintptr_t)start, (uintptr_t)start + bytes};
    size_t place = count_starting_by(added.start);
    while (place && ranges[place - 1].start == added.start && ranges[place - 1].end < added.end)
        place--;
    ranges = resize(ranges, range_count + 1, sizeof *ranges);
    memmove(ranges + place + 1, ranges + place, (range_count++ - place) * sizeof *ranges);
    ranges[place] = added;
    pthread_mutex_unlock(&mutex);
}

/* HIP may pin one address twice, and does not say which it unpins, so the shortest goes. */
void interpreter_remove_memory(const void *start) {
    pthread_mutex_lock(&mutex);
    size_t next = count_starting_by((uintptr_t)start);
    if (next && ranges[next - 1].start == (uintptr_t)start)
        memmove(ranges + next - 1, ranges + next, (range_count-- - next) * sizeof *ranges);
    pthread_mutex_unlock(&mutex);
}

range find_allocation(uint64_t address, unsigned bytes) {
    pthread_mutex_lock(&mutex);
    size_t next = count_starting_by(address);
    while (next && !holds(ranges[next - 1], address, bytes)) next--;
    range found = next ? ranges[next - 1] : (range){0};
    pthread_mutex_unlock(&mutex);
    return found;
}
