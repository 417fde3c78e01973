/* What the programs that run gpu-burn depend on, as docs/burn/gpu_burn.md lists them. */
#ifndef TESTS_GPU_BURN_CONSUMERS_H
#define TESTS_GPU_BURN_CONSUMERS_H

#include "support/process.h"

/* Fails unless each of them would read `log`, which is both streams merged, as a completed run with
 * these verdicts. There is a letter a GPU: o for OK, f for FAULTY, d for one that died and is
 * FAULTY, and i for one that died and is INCOMPLETE. */
void check_consumers(const char *log, const char *verdicts);

/* As a script would add them up: the last count of each window between summaries. */
long long errors_in_windows(const char *log, size_t gpu);

#define MATCHES(text, pattern) check_match(__FILE__, __LINE__, text, pattern)
void check_match(const char *file, int line, const char *text, const char *pattern);

#define LACKS(text, words) \
    if (strcasestr(text, words)) FAIL("there should be no \"%s\" in:\n%s", words, text)

#endif
