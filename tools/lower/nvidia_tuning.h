// Where the PTX that LLVM would print serves NVIDIA's own compiler worse than nvcc's does.
#ifndef TOOLS_LOWER_NVIDIA_TUNING_H
#define TOOLS_LOWER_NVIDIA_TUNING_H

#include "lower.h"

namespace lower {

// These leave hints for the optimizer: the first early, and the second before its last unrolling.
void unroll_over_local_arrays(LoopInfo &loops, ScalarEvolution &evolution);

} // namespace lower

#endif
