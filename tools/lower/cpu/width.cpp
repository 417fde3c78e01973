// How many of a kernel's threads go in a chunk, and along which axis.
#include "cpu/shapes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace lower::cpu {

static bool has_rows(const Function &kernel) {
    return any_of(instructions(kernel), [](const Instruction &each) {
        return callee_name(&each) == "__aw_thread_index" && constant_argument(&each, 0);
    });
}

// A guess at how often it runs an access whose lanes lie far apart.
static uint64_t count_gathers(Function &kernel, unsigned lanes) {
    enum { WIDEST_STRIDE = 32, DEEPEST_LOOP = 6 };
    const Flow flow(kernel);
    const Shapes shapes(flow, lanes);
    uint64_t count = 0;
    for (const Instruction &access : instructions(kernel)) {
        const Value *address = getLoadStorePointerOperand(&access);
        if (!address || isa<AllocaInst>(getUnderlyingObject(address))) continue;
        const Shape shape = shapes.of(address);
        const unsigned depth =
            std::min<unsigned>(flow.loops.getLoopDepth(access.getParent()), DEEPEST_LOOP);
        if (shape.is_varying() || std::abs(shape.stride) > WIDEST_STRIDE) count += 1u << 3 * depth;
    }
    return count;
}

// Vectors make code several times larger, and a huge kernel too slow to compile. In a small one the
// loop over the chunks is much of the cost, and there are registers to spare, so a chunk takes two
// vectors. But the rows of a 2D block are often too short for that.
Vectors choose_vectors(Function &kernel, Vectors widest) {
    enum { MOST_INSTRUCTIONS_FOR_VECTORS = 30000, MOST_INSTRUCTIONS_FOR_PAIRS = 200 };
    const unsigned size = kernel.getInstructionCount();
    if (size > MOST_INSTRUCTIONS_FOR_VECTORS) return {1};
    if (widest.masks_all_sizes && size <= MOST_INSTRUCTIONS_FOR_PAIRS && !has_rows(kernel) &&
        count_gathers(kernel, 2 * widest.threads) <= count_gathers(kernel, widest.threads))
        widest.threads *= 2;
    return widest;
}

static bool depends_on_warps(const Instruction &instruction) {
    const std::optional<aw_cpu_cut> kind = cut_of(instruction);
    return kind ? *kind != AW_CPU_CUT_BARRIER && *kind != AW_CPU_CUT_BARRIER_COUNT
                : callee_name(&instruction) == "__aw_lane";
}

Function *transposed_copy(Function &kernel, const Vectors &vectors) {
    if (vectors.threads == 1 || kernel.hasFnAttribute("aw-fibers") || !has_rows(kernel) ||
        any_of(instructions(kernel), depends_on_warps))
        return nullptr;
    ValueToValueMapTy copies;
    Function *copy = CloneFunction(&kernel, copies);
    copy->addFnAttr("aw-transposed");
    for (Instruction &each : instructions(*copy))
        if (callee_name(&each) == "__aw_thread_index" && constant_argument(&each, 0) < 2)
            each.setOperand(0, ConstantInt::get(each.getType(), !constant_argument(&each, 0)));
    if (2 * count_gathers(*copy, vectors.threads) < count_gathers(kernel, vectors.threads))
        return copy;
    copy->eraseFromParent();
    return nullptr;
}

} // namespace lower::cpu
