#include "interpreter/instruction.h"
#include "interpreter/interpreter.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

uint64_t ticks;

void report(const wave *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("interpreter: found ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\n  in block %" PRIu64 " of %s\n", self->block->number,
            self->launch->kernel_name);
    if (self->current)
        fprintf(stderr, "  at %+" PRId64 ": %s\n",
                (int64_t)(self->current->address - self->launch->entry), self->current->text);
    /* HIP's handlers at exit would wait for this kernel. */
    _exit(INTERPRETER_FINDING_STATUS);
}

void *resize(void *items, size_t count, size_t item_bytes) {
    void *resized = reallocarray(items, MAX(count, 1), item_bytes);
    if (!resized) abort();
    return resized;
}
