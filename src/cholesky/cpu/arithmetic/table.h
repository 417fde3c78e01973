/* Defines one table of arithmetic, given TABLE, VECTOR_BYTES and IS_DOUBLE. */
#include "cholesky/cpu/arithmetic/arithmetic.h"

#if VECTOR_BYTES == 16 || defined(HAS_WIDE_VECTORS)

#include "cholesky/cpu/arithmetic/assembly.h"
#include "cholesky/cpu/arithmetic/factorization.h"
#include "cholesky/cpu/arithmetic/substitution.h"
#include "cholesky/cpu/arithmetic/substitution_many.h"

// NOLINTNEXTLINE(misc-definitions-in-headers): each includer names its own
const arithmetic TABLE = {
    .element_bytes = sizeof(real),
    .subtract_product = subtract_product,
    .extend_add = extend_add,
    .factor = factor,
    .divide = divide,
    .assemble = assemble,
    .forward = forward,
    .backward = backward,
    .forward_below = forward_below,
    .backward_below = backward_below,
    .update_block = update_block,
};

#endif
