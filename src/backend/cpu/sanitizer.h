/* AddressSanitizer, if the program has it. The library itself need not be built with it. */
#ifndef BACKEND_CPU_SANITIZER_H
#define BACKEND_CPU_SANITIZER_H

#include "base/common.h"

#ifdef _WIN32
static inline void cpu_set_bounds(void *start UNUSED, size_t wanted UNUSED, size_t held UNUSED) {}
#else
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t bytes);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t bytes);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Of the bytes that are held, only those that were asked for may be touched. */
static inline void cpu_set_bounds(void *start, size_t wanted, size_t held) {
    if (!__asan_poison_memory_region) return;
    __asan_poison_memory_region(start, held);
    __asan_unpoison_memory_region(start, wanted);
}
#endif

#endif
