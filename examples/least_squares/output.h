/* The file that -o names. These quit if they fail. */
#ifndef EXAMPLES_OUTPUT_H
#define EXAMPLES_OUTPUT_H

#include <stdio.h>

/* Refuses an output that is the input, under any name. `input` may be "-" or NULL. */
void check_output(const char *path, const char *input);

FILE *open_output(const char *path);
void close_output(FILE *file, const char *path);

#endif
