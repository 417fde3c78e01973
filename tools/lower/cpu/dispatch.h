// The function that runs a block: a loop over the chunks for each region, and the jumps between.
#ifndef TOOLS_LOWER_CPU_DISPATCH_H
#define TOOLS_LOWER_CPU_DISPATCH_H

#include "cpu/regions.h"

namespace lower::cpu {

// Fills in `run`, whose parameters are as aw_cpu_lowered_kernel's run_regions.
void build_dispatch(Function &run, Function &kernel, const Regions &regions, const Vectors &vectors,
                    const Options &options);

// Loads the arguments of a kernel that make_callable has been through.
SmallVector<Value *> load_arguments(IRBuilderBase &builder, Function &kernel, Value *block);

} // namespace lower::cpu

#endif
