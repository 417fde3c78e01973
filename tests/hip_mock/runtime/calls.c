/* Entering the library, keeping track of its handles, and the faults that tests ask for. */
#include "hip_mock/runtime/runtime.h"

os_mutex hip_lock = OS_MUTEX_INIT;
_Thread_local const char *hip_call;
_Thread_local bool is_in_host_function;

static const char *_Atomic closed_because;

static _Thread_local hipError_t last_error;

static void note_fork(void) { closed_because = "in a forked child, where HIP hangs"; }

static void start(void) {
    os_on_fork(note_fork);
    devices_start();
}

int enter_call(const char *name) {
    static os_once_flag once = OS_ONCE_INIT;
    FORBID(closed_because, "%s was called %s", name, closed_because);
    FORBID(is_in_host_function, "%s was called from a host function", name);
    hip_call = name;
    os_once(&once, start);
    os_lock(&hip_lock);
    /* Before HIP 7, the last error is only that of the last call. */
    if (hip_major == 6 && !strstr(name, "LastError")) last_error = hipSuccess;
    return 0;
}

hipError_t failure(hipError_t error) { return last_error = error; }

hipError_t hipPeekAtLastError(void) {
    ENTER;
    return last_error;
}

hipError_t hipGetLastError(void) {
    ENTER;
    hipError_t taken = last_error;
    last_error = hipSuccess;
    return taken;
}

void leave_call(const int *entered) {
    (void)entered;
    os_unlock(&hip_lock);
}

void hipMockForbidCalls(void) { closed_because = "after the test forbade it"; }

const char *hipGetErrorName(hipError_t result) {
    HIP_ERRORS(RESULT_NAME)
    return "hipErrorUnknown";
}

void *surely_allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    FORBID(!memory, "the host is out of memory");
    return memory;
}

static unsigned allocations_to_go;

bool allocation_fails(void) { return allocations_to_go && --allocations_to_go == 0; }

unsigned hipMockFailAllocation(unsigned nth) {
    ENTER;
    unsigned left = allocations_to_go;
    allocations_to_go = nth;
    return left;
}

typedef struct record {
    struct record *next;
    const char *kind;
    hip_device *device;
    max_align_t handle[];
} record;

static record *records;

void *handle_create(const char *kind, size_t bytes) {
    if (allocation_fails()) return NULL;
    record *made = surely_allocate(sizeof *made + bytes);
    made->next = records;
    made->kind = kind;
    made->device = current_device();
    records = made;
    return made->handle;
}

static record **link_to(const char *kind, const void *handle) {
    record **link = &records;
    while (*link && (*link)->handle != handle) link = &(*link)->next;
    FORBID(!*link || strcmp((*link)->kind, kind) != 0, "%s: %p is no live %s", hip_call, handle,
           kind);
    return link;
}

void handle_destroy(const char *kind, void *handle) {
    record **link = link_to(kind, handle), *destroyed = *link;
    *link = destroyed->next;
    free(destroyed);
}

hip_device *handle_device(const char *kind, const void *handle) {
    return (*link_to(kind, handle))->device;
}

void handle_check(const char *kind, const void *handle) {
    int own = handle_device(kind, handle)->ordinal, current = current_device()->ordinal;
    FORBID(own != current, "%s: the %s is of device %d, but device %d is current", hip_call, kind,
           own, current);
}

void *handle_after(const char *kind, const void *previous) {
    record *at = previous ? (*link_to(kind, previous))->next : records;
    while (at && strcmp(at->kind, kind) != 0) at = at->next;
    return at ? at->handle : NULL;
}

size_t hipMockLiveObjects(void) {
    ENTER;
    size_t count = regions_live();
    for (const record *at = records; at; at = at->next) count++;
    return count;
}

void *hipMockCreateHandle(const char *kind, size_t bytes) {
    ENTER;
    return handle_create(kind, bytes);
}

void hipMockDestroyHandle(const char *kind, void *handle) {
    ENTER;
    handle_check(kind, handle);
    device_finish(current_device()); /* they free their device memory, and that waits */
    handle_destroy(kind, handle);
}

int hipMockCheckHandle(const char *kind, const void *handle) {
    ENTER;
    handle_check(kind, handle);
    return current_device()->ordinal;
}
