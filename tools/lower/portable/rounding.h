// Conversions to floating point in each of IEEE 754's directions.
#ifndef TOOLS_LOWER_PORTABLE_ROUNDING_H
#define TOOLS_LOWER_PORTABLE_ROUNDING_H

#include "instruction.h"

#include "../device/nvvm.h"

namespace ptx {

// Takes .rn, .rz, .rm or .rp. With none of them, it is to the nearest.
aw_rounding take_rounding(Instruction &);

// A scalar of any integer or floating type `from`, rounded once to the floating type `to`.
Value *convert_to_floating(Builder &, Value *, Type from, Type to, aw_rounding);

} // namespace ptx

#endif
