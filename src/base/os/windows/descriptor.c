/* Handles that the caller brings. Those that can be mapped are from CreateFileMapping. */
#include "base/os/descriptor.h"

#include "base/os/windows/win32.h"

bool os_descriptor_is_open(os_handle descriptor) {
    /* INVALID_HANDLE_VALUE would pass for this process. */
    return descriptor > 0 && GetHandleInformation((HANDLE)descriptor, &(DWORD){0});
}

int os_descriptor_copy(os_handle descriptor, os_handle *copy) {
    HANDLE self = GetCurrentProcess(), made;
    if (!DuplicateHandle(self, (HANDLE)descriptor, self, &made, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return last_system_error();
    *copy = (os_handle)made;
    return 0;
}

void os_descriptor_close(os_handle descriptor) { CloseHandle((HANDLE)descriptor); }

/* Windows tells it only for a view, and in whole pages. */
int os_descriptor_size(os_handle descriptor, uint64_t *bytes) {
    void *whole;
    int error = os_descriptor_map(descriptor, 0, &whole);
    if (error) return error;
    MEMORY_BASIC_INFORMATION view = {0};
    VirtualQuery(whole, &view, sizeof view);
    *bytes = view.RegionSize;
    UnmapViewOfFile(whole);
    return 0;
}

int os_descriptor_map(os_handle descriptor, size_t bytes, void **start) {
    *start = MapViewOfFile((HANDLE)descriptor, FILE_MAP_READ | FILE_MAP_WRITE, 0, 0, bytes);
    return *start ? 0 : last_system_error();
}

void os_descriptor_unmap(void *start, size_t bytes UNUSED) { UnmapViewOfFile(start); }
