// Which chunks need not run a region.
#ifndef TOOLS_LOWER_CPU_IDLE_H
#define TOOLS_LOWER_CPU_IDLE_H

#include "cpu/regions.h"

namespace lower::cpu {

// Such as the step of a loop's counter, which one chunk can do for the block.
bool is_same_for_all(const Region &region, const Regions &regions, const Flow &flow);

// `threadIdx.x predicate limit` holds for the first threads of a row, and only they have work, as
// in a step of a tree reduction. The limit is known in the region's first block.
struct RowBound {
    CmpInst::Predicate predicate;
    Value *limit;
};
std::optional<RowBound> bound_on_row(const Region &region, const Regions &regions);

} // namespace lower::cpu

#endif
