/* Fibers: stacks that one thread switches between by itself. A fiber never changes threads. */
#ifndef BASE_OS_FIBER_H
#define BASE_OS_FIBER_H

#include "base/common.h"

typedef struct os_fiber {
#ifdef _WIN32
    void *handle;
    void *beginning[5];
    bool must_restart;
#else
    void *stack_pointer;
    const void *stack;
    size_t stack_bytes;
    void *sanitizer_state;
#endif
    void (*run)(void *); /* must not return */
    void *argument;
} os_fiber;

/* Makes `fiber` stand for the calling thread, so that others can switch back to it. */
void os_fiber_adopt_thread(os_fiber *fiber);

/* The stack is never freed. False if there is no memory for it. */
bool os_fiber_create(os_fiber *fiber, size_t stack_bytes, void (*run)(void *), void *argument);

/* Makes a suspended fiber start from its beginning again. */
void os_fiber_reset(os_fiber *fiber);

void os_fiber_switch(os_fiber *from, os_fiber *to);

#endif
