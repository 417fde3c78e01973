/* The file that -o names. */
#ifndef TOOLS_SOLVE_SOLUTION_H
#define TOOLS_SOLVE_SOLUTION_H

#include "solve/options.h"

#include <string.h>

static inline bool is_standard_stream(const char *path) { return path && !strcmp(path, "-"); }

/* For before the work, which may be long. Gives 0, or complains and gives EXIT_USAGE. */
int solution_check_path(const solve_options *options);

/* Gzipped, if the name ends in .gz. */
aw_status solution_write(const char *path, const linear_system *system, const double *x);

#endif
