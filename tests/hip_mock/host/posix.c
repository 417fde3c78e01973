#include "hip_mock/host.h"

#include <dlfcn.h>
#include <sys/mman.h>

enum { RESERVED = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

char *pages_reserve(size_t bytes) {
    char *pages = mmap(NULL, bytes, PROT_NONE, RESERVED, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

bool pages_set_open(char *pages, size_t bytes, bool is_open) {
    return mprotect(pages, bytes, is_open ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
}

bool pages_drop(char *pages, size_t bytes) {
    return mmap(pages, bytes, PROT_NONE, RESERVED | MAP_FIXED, -1, 0) != MAP_FAILED;
}

const char *exported_name(void *library, const void *address) {
    (void)library;
    Dl_info symbol;
    return dladdr(address, &symbol) ? symbol.dli_sname : NULL;
}
