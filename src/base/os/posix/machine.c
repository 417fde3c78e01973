/* The processor, memory and environment on Linux. */
#include "base/os/os.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

/* Finds a line such as "MemTotal:  123 kB" and gives what follows the key. */
static bool read_field(const char *path, const char *key, char *value, size_t capacity) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    char line[256];
    bool found = false;
    while (!found && fgets(line, sizeof line, file)) found = !strncmp(line, key, strlen(key));
    fclose(file);
    if (!found) return false;
    const char *start = line + strlen(key);
    start += strspn(start, ": \t");
    snprintf(value, capacity, "%.*s", (int)strcspn(start, "\n"), start);
    return true;
}

/* 0 if the field is absent or, like a limit of "max", no number. */
static size_t read_number(const char *path, const char *key) {
    char value[64];
    return read_field(path, key, value, sizeof value) ? strtoull(value, NULL, 10) : 0;
}

bool os_is_being_debugged(void) { return read_number("/proc/self/status", "TracerPid") != 0; }

int os_cpu_count(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

void os_cpu_name(char *name, size_t capacity) {
    if (!read_field("/proc/cpuinfo", "model name", name, capacity))
        snprintf(name, capacity, "%s processor", os_cpu_arch());
}

const char *os_cpu_arch(void) {
#if defined(__x86_64__)
    return "x86_64";
#elif defined(__aarch64__)
    return "aarch64";
#else
#error "anywarp needs an x86-64 or AArch64 processor"
#endif
}

void os_cpu_features(char *text, size_t capacity) {
    unsigned long words[6] = {getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
#ifdef __x86_64__
    unsigned a = 0, b = 0, c = 0, d = 0;
    __get_cpuid(1, &a, &b, &c, &d);
    words[2] = (unsigned long)a << 32 | c;
    __get_cpuid_count(7, 0, &a, &b, &c, &d);
    words[3] = (unsigned long)b << 32 | c;
    words[4] = d;
    __get_cpuid_count(7, 1, &a, &b, &c, &d);
    words[5] = a;
#endif
    snprintf(text, capacity, "%lx %lx %lx %lx %lx %lx", words[0], words[1], words[2], words[3],
             words[4], words[5]);
}

static size_t read_group_number(const char *group, const char *file, const char *key) {
    char path[OS_PATH_MAX];
    snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", group, file);
    return read_number(path, key);
}

void os_memory(size_t *available, size_t *total) {
    *available = read_number("/proc/meminfo", "MemAvailable") * 1024;
    *total = read_number("/proc/meminfo", "MemTotal") * 1024;

    /* A container or a batch job is killed at the limit of any control group above it. */
    char group[256] = "";
    read_field("/proc/self/cgroup", "0::", group, sizeof group);
    for (;;) {
        size_t limit = read_group_number(group, "memory.max", "");
        if (limit) {
            size_t used = read_group_number(group, "memory.stat", "anon ");
            size_t left = limit > used ? limit - used : 0;
            if (limit < *total) *total = limit;
            if (left < *available) *available = left;
        }
        char *slash = strrchr(group, '/');
        if (!slash) return;
        *slash = '\0';
    }
}

void os_host_name(char *name, size_t capacity) {
    if (gethostname(name, capacity) != 0) snprintf(name, capacity, "unknown");
}

const char *os_environment(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

int os_environment_set(const char *name, const char *value) {
    return setenv(name, value, true) ? errno : 0;
}

enum { HUGE_PAGE = 2 << 20 };

void os_prefer_huge_pages(void *memory, size_t bytes) {
    size_t before = round_up((uintptr_t)memory, HUGE_PAGE) - (uintptr_t)memory;
    if (bytes >= before + HUGE_PAGE)
        madvise((char *)memory + before, (bytes - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *os_alloc_aligned(size_t alignment, size_t bytes) {
    bool is_large = bytes >= 4 * (size_t)HUGE_PAGE;
    void *memory;
    if (posix_memalign(&memory, is_large ? HUGE_PAGE : alignment, bytes) != 0) return NULL;
    if (is_large) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void os_free_aligned(void *memory) { free(memory); }

unsigned long os_user_number(void) { return geteuid(); }
