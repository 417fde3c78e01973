/* The command line of `anywarp solve`. */
#ifndef TOOLS_SOLVE_OPTIONS_H
#define TOOLS_SOLVE_OPTIONS_H

#include "solve/run.h"

typedef struct solve_options {
    const char *a_path, *b_path, *x_path, *device; /* all but the first may be NULL */
    bool wants_json, wants_help;
    solve_settings settings;
} solve_options;

/* 0, or an exit status after a complaint. */
int solve_read_options(int argc, char **argv, solve_options *self);
void solve_print_usage(void);

/* As the flags spell them, by aw_matrix_kind, aw_ordering and aw_precision. */
extern const char *const solve_kind_names[], *const solve_ordering_names[],
                                                 *const solve_precision_names[];

#endif
