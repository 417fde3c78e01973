/* The switch is written by hand because swapcontext makes a system call, which would be most of the
 * cost of a barrier. */
#include "base/os/fiber.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

/* Saves the registers that a call must preserve, and resumes the stack at `to`. That returns
 * `fiber` or, on a fresh stack, passes it as the first argument. */
void fiber_swap_stacks(void **save, void *to, os_fiber *fiber);

#if defined(__x86_64__)
/* Six registers, the address to resume at, and the slot that a call would have pushed. */
enum { FRAME_WORDS = 8, RESUME_WORD = 6 };
__asm__(".text\n.globl fiber_swap_stacks\n.hidden fiber_swap_stacks\nfiber_swap_stacks:\n"
        "push %rbp\n push %rbx\n push %r12\n push %r13\n push %r14\n push %r15\n"
        "mov %rsp, (%rdi)\n mov %rsi, %rsp\n mov %rdx, %rdi\n"
        "pop %r15\n pop %r14\n pop %r13\n pop %r12\n pop %rbx\n pop %rbp\n"
        "ret\n");
#else
/* x19 to x30, then d8 to d15. */
enum { FRAME_WORDS = 20, RESUME_WORD = 11 };
__asm__(".text\n.globl fiber_swap_stacks\n.hidden fiber_swap_stacks\nfiber_swap_stacks:\n"
        "sub sp, sp, 160\n stp x19, x20, [sp]\n stp x21, x22, [sp, 16]\n stp x23, x24, [sp, 32]\n"
        "stp x25, x26, [sp, 48]\n stp x27, x28, [sp, 64]\n stp x29, x30, [sp, 80]\n"
        "stp d8, d9, [sp, 96]\n stp d10, d11, [sp, 112]\n stp d12, d13, [sp, 128]\n"
        "stp d14, d15, [sp, 144]\n mov x3, sp\n str x3, [x0]\n mov sp, x1\n mov x0, x2\n"
        "ldp x19, x20, [sp]\n ldp x21, x22, [sp, 16]\n ldp x23, x24, [sp, 32]\n"
        "ldp x25, x26, [sp, 48]\n ldp x27, x28, [sp, 64]\n ldp x29, x30, [sp, 80]\n"
        "ldp d8, d9, [sp, 96]\n ldp d10, d11, [sp, 112]\n ldp d12, d13, [sp, 128]\n"
        "ldp d14, d15, [sp, 144]\n add sp, sp, 160\n ret\n");
#endif

static void announce_departure(os_fiber *from UNUSED, const os_fiber *to UNUSED) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_start_switch_fiber(&from->sanitizer_state, to->stack, to->stack_bytes);
#endif
#ifdef __SANITIZE_THREAD__
    __tsan_switch_to_fiber(to->sanitizer_state, 0);
#endif
}

static void announce_arrival(const os_fiber *fiber UNUSED) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(fiber->sanitizer_state, NULL, NULL);
#endif
}

static void begin(os_fiber *fiber) {
    announce_arrival(fiber);
    fiber->run(fiber->argument);
}

void os_fiber_adopt_thread(os_fiber *fiber) {
    *fiber = (os_fiber){0};
#ifdef __SANITIZE_ADDRESS__
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, (void **)&fiber->stack, &fiber->stack_bytes);
    pthread_attr_destroy(&attributes);
#endif
#ifdef __SANITIZE_THREAD__
    fiber->sanitizer_state = __tsan_get_current_fiber();
#endif
}

bool os_fiber_create(os_fiber *fiber, size_t stack_bytes, void (*run)(void *), void *argument) {
    /* A guard costs two mappings, and Linux allows a process 65530 by default. */
    enum { MAX_GUARDS = 12000, CACHE_LINE = 64, STAGGER_LINES = 61 };
    /* What -fstack-clash-protection counts on for AArch64, and a whole number of any pages. */
    enum { GUARD_BYTES = 64 * 1024 };
    static atomic_size_t created;
    size_t serial = created++;

    size_t bytes = GUARD_BYTES + stack_bytes + (size_t)STAGGER_LINES * CACHE_LINE;
    char *stack = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) return false;
    madvise(stack, bytes, MADV_NOHUGEPAGE);
    if (serial < MAX_GUARDS) mprotect(stack, GUARD_BYTES, PROT_NONE);

    /* Tops at the same offset in their pages would all compete for the same cache sets. */
    size_t stagger = serial * 7 % STAGGER_LINES * CACHE_LINE;
    *fiber = (os_fiber){.stack = stack + GUARD_BYTES,
                        .stack_bytes = bytes - GUARD_BYTES - stagger,
                        .run = run,
                        .argument = argument};
    os_fiber_reset(fiber);
    return true;
}

void os_fiber_reset(os_fiber *fiber) {
#ifdef __SANITIZE_ADDRESS__
    ASAN_UNPOISON_MEMORY_REGION(fiber->stack, fiber->stack_bytes);
    fiber->sanitizer_state = NULL;
#endif
#ifdef __SANITIZE_THREAD__
    if (fiber->sanitizer_state) __tsan_destroy_fiber(fiber->sanitizer_state);
    fiber->sanitizer_state = __tsan_create_fiber(0);
#endif
    uintptr_t *frame = (uintptr_t *)((char *)fiber->stack + fiber->stack_bytes) - FRAME_WORDS;
    memset(frame, 0, FRAME_WORDS * sizeof *frame);
    frame[RESUME_WORD] = (uintptr_t)begin;
    fiber->stack_pointer = frame;
}

void os_fiber_switch(os_fiber *from, os_fiber *to) {
    announce_departure(from, to);
    fiber_swap_stacks(&from->stack_pointer, to->stack_pointer, to);
    announce_arrival(from);
}
