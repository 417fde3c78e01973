/* Windows's own fibers, since it must know each stack to grow it and to unwind it. */
#include "base/os/fiber.h"

#include "base/os/windows/win32.h"

static void WINAPI begin(void *argument) {
    os_fiber *fiber = argument;
    /* Not setjmp, whose jump would unwind the frames of a kernel that may be unloaded by then. */
    __builtin_setjmp(fiber->beginning);
    fiber->must_restart = false;
    fiber->run(fiber->argument);
}

void os_fiber_adopt_thread(os_fiber *fiber) {
    *fiber = (os_fiber){.handle = ConvertThreadToFiberEx(NULL, 0)};
}

bool os_fiber_create(os_fiber *fiber, size_t stack_bytes, void (*run)(void *), void *argument) {
    enum { COMMITTED_BYTES = 8192 };
    *fiber = (os_fiber){.run = run, .argument = argument};
    /* If there was no memory to adopt the thread, nothing could switch back to it. */
    if (IsThreadAFiber())
        fiber->handle = CreateFiberEx(COMMITTED_BYTES, stack_bytes, 0, begin, fiber);
    return fiber->handle != NULL;
}

void os_fiber_reset(os_fiber *fiber) { fiber->must_restart = true; }

void os_fiber_switch(os_fiber *from, os_fiber *to) {
    SwitchToFiber(to->handle);
    if (from->must_restart) __builtin_longjmp(from->beginning, 1);
}
