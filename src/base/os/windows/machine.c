/* The processor, memory and environment on Windows. */
#include "base/os/windows/win32.h"

#include <cpuid.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* A mask covers one group of up to 64 processors, which is all that Windows 10 gives a process. */
int os_cpu_count(void) {
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? __builtin_popcountll(allowed)
                   : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void os_cpu_name(char *name, size_t capacity) {
    unsigned words[13] = {0};
    for (unsigned i = 0, *at = words; i < 3; i++, at += 4)
        __get_cpuid(0x80000002 + i, at, at + 1, at + 2, at + 3);
    const char *brand = (const char *)words + strspn((const char *)words, " ");
    int length = (int)strlen(brand);
    while (length > 0 && brand[length - 1] == ' ') length--;
    snprintf(name, capacity, "%.*s", length, brand);
}

const char *os_cpu_arch(void) { return "x86_64"; }

bool os_is_being_debugged(void) { return IsDebuggerPresent(); }

void os_cpu_features(char *text, size_t capacity) {
    unsigned model = 0, bits[5] = {0}, unused;
    __get_cpuid(1, &model, &unused, &bits[0], &unused);
    __get_cpuid_count(7, 0, &unused, &bits[1], &bits[2], &bits[3]);
    __get_cpuid_count(7, 1, &bits[4], &unused, &unused, &unused);
    snprintf(text, capacity, "windows %x %x %x %x %x %x", model, bits[0], bits[1], bits[2], bits[3],
             bits[4]);
}

void os_memory(size_t *available, size_t *total) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    /* The second is what this process may still commit. */
    *available = min(memory.ullAvailPhys, memory.ullAvailPageFile);
    *total = memory.ullTotalPhys;
}

void os_host_name(char *name, size_t capacity) {
    wchar_t wide[256];
    if (!GetComputerNameExW(ComputerNameDnsHostname, wide, &(DWORD){ARRAYSIZE(wide)}) ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, name, (int)capacity, NULL, NULL))
        snprintf(name, capacity, "unknown");
}

/* Takes the text, and gives an equal one that lasts for good. */
static const char *intern(char *text) {
    static os_mutex lock = OS_MUTEX_INIT;
    static struct kept {
        struct kept *next;
        char *text;
    } * all_kept;
    os_lock(&lock);
    struct kept *found = all_kept;
    while (found && strcmp(found->text, text) != 0) found = found->next;
    if (!found && (found = malloc(sizeof *found))) {
        *found = (struct kept){all_kept, text};
        all_kept = found;
    }
    os_unlock(&lock);
    if (!found || found->text != text) free(text);
    return found ? found->text : NULL;
}

/* Not getenv, which has neither UTF-8 nor what the host program set through another C library. */
const char *os_environment(const char *name) {
    enum { LONGEST = 32768 };
    wchar_t *key = to_utf16(name), *wide = malloc(LONGEST * sizeof *wide);
    char *value = key && wide && GetEnvironmentVariableW(key, wide, LONGEST) ? to_utf8(wide) : NULL;
    free(key);
    free(wide);
    return value ? intern(value) : NULL;
}

int os_environment_set(const char *name, const char *value) {
    wchar_t *key = to_utf16(name), *wide = to_utf16(value);
    int error = key && wide ? _wputenv_s(key, wide) : ENOMEM;
    free(key);
    free(wide);
    return error;
}

/* Large pages need a privilege here. */
void os_prefer_huge_pages(void *memory UNUSED, size_t bytes UNUSED) {}

void *os_alloc_aligned(size_t alignment, size_t bytes) {
    return bytes > PTRDIFF_MAX ? NULL : _aligned_malloc(bytes, alignment);
}

void os_free_aligned(void *memory) { _aligned_free(memory); }

/* The Universal C Runtime is a part of Windows 10, and has exact ones. */
static double (*exact_fma)(double, double, double);
static float (*exact_fmaf)(float, float, float);
static os_once_flag fma_once = OS_ONCE_INIT;

static void find_exact_fma(void) {
    HMODULE runtime = LoadLibraryExW(L"ucrtbase.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    exact_fma = os_library_symbol(runtime, "fma");
    exact_fmaf = os_library_symbol(runtime, "fmaf");
}

double os_fma(double a, double b, double c) {
    os_once(&fma_once, find_exact_fma);
    return exact_fma(a, b, c);
}

float os_fmaf(float a, float b, float c) {
    os_once(&fma_once, find_exact_fma);
    return exact_fmaf(a, b, c);
}
