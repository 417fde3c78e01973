/* A matching of least cost between rows and columns. */
#ifndef CHOLESKY_ANALYSIS_ASSIGNMENT_H
#define CHOLESKY_ANALYSIS_ASSIGNMENT_H

#include "base/status.h"

typedef struct offer {
    int32_t column, cost;
} offer;

/* Row i may take one of the offers from starts[i] up to starts[i + 1]. There are `size` rows and as
 * many columns. It matches as many rows as can be, and gives each one's column, or -1. The cost is
 * least if all the rows with offers are matched and no search for a cheaper column was very long.
 */
aw_status assign_columns(int32_t size, const int64_t *starts, const offer *offers,
                         int32_t *columns);

#endif
