/* The rules that judge.c applies. Each adds to `findings` whatever it sees in a record. */
#ifndef TOOLS_BURN_RULES_H
#define TOOLS_BURN_RULES_H

#include "base/common.h"
#include "burn/judge.h"

/* With BURN_PASS, the finding is a note that leaves the verdict alone. Scripts rely on `rule`. */
void burn_find(json_t *findings, const char *rule, burn_verdict verdict, const char *format, ...)
    PRINTF_LIKE(4);

/* Makes the run incomplete. With `is_external`, the cause says nothing of the node. */
void burn_find_gap(json_t *findings, const char *rule, bool is_external, const char *format, ...)
    PRINTF_LIKE(4);

void burn_judge_work(const burn_record *record, json_t *findings);   /* answers and coverage */
void burn_judge_health(const burn_record *record, json_t *findings); /* sensors */
void burn_judge_rate(const burn_record *record, json_t *findings);

#endif
