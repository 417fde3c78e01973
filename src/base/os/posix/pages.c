#include "base/os/pages.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NO_MEMORY = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

size_t os_page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

int os_addresses_reserve(size_t bytes, size_t alignment, void *wanted, void **start) {
    size_t slack = alignment - os_page_size();
    if (bytes > SIZE_MAX - slack) return ENOMEM;
    char *taken = mmap(wanted, bytes + slack, PROT_NONE, NO_MEMORY, -1, 0);
    if (taken == MAP_FAILED) return errno;
    size_t before = round_up((uintptr_t)taken, alignment) - (uintptr_t)taken;
    if (before) munmap(taken, before);
    if (slack > before) munmap(taken + before + bytes, slack - before);
    *start = taken + before;
    return 0;
}

int os_addresses_free(void *start, size_t bytes) { return munmap(start, bytes) ? errno : 0; }

int os_pages_create(size_t bytes, int *descriptor) {
    *descriptor = memfd_create("anywarp-pages", MFD_CLOEXEC);
    if (*descriptor < 0) return errno;
    int error = ftruncate(*descriptor, (off_t)bytes) ? errno : 0;
    if (error) close(*descriptor);
    return error;
}

int os_pages_map(int descriptor, void *start, size_t bytes) {
    void *mapped = mmap(start, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, descriptor, 0);
    return mapped == MAP_FAILED ? errno : 0;
}

int os_pages_allow(void *start, size_t bytes, bool can_read, bool can_write) {
    int protection = (can_read ? PROT_READ : 0) | (can_write ? PROT_WRITE : 0);
    return mprotect(start, bytes, protection) ? errno : 0;
}

int os_pages_unmap(void *start, size_t bytes) {
    return mmap(start, bytes, PROT_NONE, NO_MEMORY | MAP_FIXED, -1, 0) == MAP_FAILED ? errno : 0;
}
