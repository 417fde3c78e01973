/* Every dense routine but the single GEMM, as a description for dense_submit. */
#include "linalg/dense.h"

#define LETTERS(trans_a, trans_b, triangle, side, diagonal) \
    ((dense_letters){(int)(trans_a), (int)(trans_b), (int)(triangle), (int)(side), (int)(diagonal)})
#define NO_LETTERS LETTERS(0, 0, 0, 0, 0)

#define ONE(start, step) ((batch){.first = (start), .leading = (step)})
#define STRIDED(x) ((batch){.first = (x), .stride = stride_##x, .leading = ld##x})
#define LISTED(x) ((batch){.members = (const void *const *)(x), .leading = ld##x})
#define MANY .is_batch = true, .count = count

#define REAL double
#define NAME(routine) aw_d##routine
#include "linalg/dense_api_template.h"

#define REAL float
#define NAME(routine) aw_s##routine
#include "linalg/dense_api_template.h" // NOLINT(readability-duplicate-include)
