/* A run as JSON, which docs/burn/json.md describes, and as text. */
#ifndef TOOLS_BURN_OUTPUT_H
#define TOOLS_BURN_OUTPUT_H

#include "burn/record.h"

json_t *burn_report(const burn_run *run);

/* On standard output. */
void burn_print_report(const json_t *report);

/* As in "matrix fp32", for one of a report's tests. */
typedef struct burn_title {
    char text[BURN_TITLE_SIZE];
} burn_title;
burn_title burn_test_title(const json_t *test);

/* An array of lines for one of a report's devices: its other findings, its evidence, and what was
 * skipped. */
json_t *burn_notes(const json_t *device);

#endif
