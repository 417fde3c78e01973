/* What is known of how each chip adds products. IEEE 754 settles FP64 and FP32, and INT8 cannot
 * round, but in the other formats each maker's matrix units have rules of their own. */
#ifndef TOOLS_BURN_MATRIX_ARITHMETIC_H
#define TOOLS_BURN_MATRIX_ARITHMETIC_H

#include <anywarp/anywarp.h>

typedef enum burn_arithmetic {
    BURN_ARITHMETIC_UNKNOWN,
    BURN_EXACT,             /* on the operands of problem.h */
    BURN_EXACT_IF_POSITIVE, /* on those, if none is negative */
} burn_arithmetic;

burn_arithmetic burn_arithmetic_of(const aw_device_info *device, aw_format format);

#endif
