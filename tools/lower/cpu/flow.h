// The order of a function's blocks, and where threads that part at a branch meet again.
#ifndef TOOLS_LOWER_CPU_FLOW_H
#define TOOLS_LOWER_CPU_FLOW_H

#include "cpu/cpu.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

namespace lower::cpu {

using Blocks = SmallPtrSet<const BasicBlock *, 16>;

// The function must be reducible, with its loops in LLVM's simplified and closed forms.
struct Flow {
    explicit Flow(Function &function);

    DominatorTree dominators;
    PostDominatorTree post_dominators;
    LoopInfo loops;
    // Only back edges go backward in it, and the blocks of a loop lie together.
    std::vector<BasicBlock *> order;
    DenseMap<const BasicBlock *, unsigned> places;

    bool is_back_edge(const BasicBlock *from, const BasicBlock *to) const {
        return places.at(to) <= places.at(from);
    }
};

struct Divergence {
    Blocks branches; // threads may go different ways at its end
    Blocks partial;  // some threads may run it while others are elsewhere
    Blocks joins;    // threads may come to it by different edges, or from different iterations

    // Threads that enter these blocks are as good as ended, so the rest still count as together.
    Blocks leaving;
    Blocks thinning; // the branches after which only some threads do so

    // Adds the effects of threads going different ways at the end of `branch`.
    void part_at(const Flow &flow, const BasicBlock *branch);

  private:
    bool is_taken_at_once(const Flow &flow, const Loop &loop, const BasicBlock *exit) const;
    void leave_by(const BasicBlock *first);
};

} // namespace lower::cpu

#endif
