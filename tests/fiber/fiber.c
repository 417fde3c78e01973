/* The switch between fibers, which is written by hand for each processor. */
#include "base/os/fiber.h"
#include "support/check.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STACK_BYTES = 256 * 1024 };

static os_fiber thread, fiber;

static void start_fiber(void (*run)(void *), void *argument) {
    os_fiber_adopt_thread(&thread);
    assert_true(os_fiber_create(&fiber, STACK_BYTES, run, argument));
    os_fiber_switch(&thread, &fiber);
}

/* More values of each kind than a call preserves registers for. Being volatile, they are read
 * before the switch, and must be kept. */
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define READ(i)                         \
    int64_t whole##i = side->wholes[i]; \
    double real##i = side->reals[i];
#define COMPARE(i) side->changed += (whole##i != side->wholes[i]) + (real##i != side->reals[i]);

typedef struct values {
    volatile int64_t wholes[12];
    volatile double reals[12];
    int changed, switches;
} values;

static void switch_holding(values *side, os_fiber *from, os_fiber *to) {
    EACH(READ)
    os_fiber_switch(from, to);
    EACH(COMPARE)
    side->switches++;
}

static void keep_switching(void *side) {
    for (;;) switch_holding(side, &fiber, &thread);
}

TEST(fiber_switch_keeps_the_registers_of_both_sides) {
    values sides[2] = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 24; i++) {
        sides[i % 2].wholes[i / 2] = (int64_t)next_random(&seed);
        sides[i % 2].reals[i / 2] = (double)next_random(&seed);
    }
    start_fiber(keep_switching, &sides[1]);
    for (int i = 0; i < 3; i++) switch_holding(&sides[0], &thread, &fiber);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(sides[i].switches, 3);
        assert_int_equal(sides[i].changed, 0);
    }
}

static void note_a_local(void *address) {
    _Alignas(16) char local;
    *(uintptr_t *)address = (uintptr_t)&local;
    for (;;) os_fiber_switch(&fiber, &thread);
}

TEST(fiber_starts_and_restarts_on_an_aligned_stack) {
    uintptr_t address = 0;
    start_fiber(note_a_local, &address);
    uintptr_t first = address;
    assert_in_range(first - (uintptr_t)fiber.stack, STACK_BYTES / 2, fiber.stack_bytes);
    assert_int_equal(first % 16, 0);

    address = 0;
    os_fiber_reset(&fiber);
    os_fiber_switch(&thread, &fiber);
    assert_int_equal(address, first);
}

/* On AArch64, -fstack-clash-protection lets a frame go this far without touching the stack. */
TEST(fiber_has_64_kib_of_guard_below_its_stack) {
    assert_true(os_fiber_create(&fiber, STACK_BYTES, note_a_local, NULL));
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], fiber.stack, 1), 1);
    for (size_t depth = page; depth <= 65536; depth += page) {
        char *below = (char *)fiber.stack - depth;
        assert_int_equal(msync(below, page, MS_ASYNC), 0); /* so nothing else can be mapped there */
        assert_true(write(ends[1], below, 1) == -1 && errno == EFAULT);
    }
    close(ends[0]), close(ends[1]);
}
