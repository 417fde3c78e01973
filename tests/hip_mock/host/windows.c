#include "hip_mock/host.h"

#include "base/os/windows/win32.h"

char *pages_reserve(size_t bytes) {
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_NOACCESS);
}

bool pages_set_open(char *pages, size_t bytes, bool is_open) {
    return VirtualProtect(pages, bytes, is_open ? PAGE_READWRITE : PAGE_NOACCESS, &(DWORD){0});
}

bool pages_drop(char *pages, size_t bytes) { return VirtualFree(pages, bytes, MEM_DECOMMIT); }

const char *exported_name(void *library, const void *address) {
    const char *base = library;
    const IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)library)->e_lfanew);
    const IMAGE_DATA_DIRECTORY *tables = headers->OptionalHeader.DataDirectory;
    const IMAGE_EXPORT_DIRECTORY *exports =
        (void *)(base + tables[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
    const DWORD *names = (void *)(base + exports->AddressOfNames);
    for (DWORD i = 0; i < exports->NumberOfNames; i++)
        if (os_library_symbol(library, base + names[i]) == address) return base + names[i];
    return NULL;
}
