// Where LLVM's IR means less than CUDA's programs count on.
#ifndef TOOLS_LOWER_SEMANTICS_H
#define TOOLS_LOWER_SEMANTICS_H

#include "lower.h"

namespace lower {

// Makes the program's arithmetic and atomics mean what they do under nvcc. `library` is the
// maths library, which is to be linked next.
void follow_nvcc(Module &module, const Module &library, const Options &options);

} // namespace lower

#endif
