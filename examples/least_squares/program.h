/* What any small program needs: options, giving up, memory, noise. */
#ifndef EXAMPLES_PROGRAM_H
#define EXAMPLES_PROGRAM_H

#include "least_squares.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_BAD_INPUT = 2 };

typedef struct arguments {
    const char *input, *output; /* or NULL */
    settings how;
} arguments;

/* `usage` is the program's own part of --help. */
arguments parse_arguments(int argc, char **argv, const char *usage, double default_damping);

_Noreturn void quit(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));
void warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These all quit if they fail. */
void check(aw_status status);
void *allocate(int64_t count, size_t size); /* zeroed */
void *reallocate(void *items, int64_t count, size_t size);

/* Normally distributed, and the same sequence in every run. */
double noise(double deviation);

#endif
