/* File descriptors on POSIX. */
#include "base/os/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool os_descriptor_is_open(os_handle descriptor) { return fcntl(descriptor, F_GETFD) >= 0; }

int os_descriptor_copy(os_handle descriptor, os_handle *copy) {
    *copy = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return *copy < 0 ? errno : 0;
}

void os_descriptor_close(os_handle descriptor) { close(descriptor); }

int os_descriptor_size(os_handle descriptor, uint64_t *bytes) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return errno;
    *bytes = (uint64_t)status.st_size;
    return 0;
}

int os_descriptor_map(os_handle descriptor, size_t bytes, void **start) {
    *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return *start == MAP_FAILED ? errno : 0;
}

void os_descriptor_unmap(void *start, size_t bytes) { munmap(start, bytes); }
