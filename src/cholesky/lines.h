/* Parallel loops over the lines of a table, such as the rows of a pattern. */
#ifndef CHOLESKY_LINES_H
#define CHOLESKY_LINES_H

#include "base/common.h"

/* `worker` is below the count of workers, and no two calls with the same one overlap in time. */
typedef void lines_body(void *context, size_t worker, int32_t first, int32_t end);

/* How many of the threads are worth waking for this many steps of a nanosecond or two each. */
size_t workers_for(int64_t steps, size_t threads);

/* Covers the lines in slices of about equal work. `starts` is NULL if all lines are alike, or else
 * has the work before each line and, last, the total. */
void for_lines(const int64_t *starts, int32_t count, size_t workers, lines_body *body,
               void *context);

/* The same with one slice for each worker, for a loop that leaves work over at each slice's end. */
void for_long_slices(const int64_t *starts, int32_t count, size_t workers, lines_body *body,
                     void *context);

/* Turns lengths at starts[1] to starts[count] into starts, and gives their sum. */
int64_t add_up(int64_t *starts, int64_t count);

#endif
