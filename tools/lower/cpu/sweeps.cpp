// In a sweep, `for (i = thread; i < n; i += all_threads)`, a chunk that ran to its end would touch
// one line of each far page. So the loop is cut, and the block walks a stretch of memory before it
// jumps. To pay for the cut, a chunk does a few rounds in each turn:
//
//     preheader -> turn -> header ... latch -> count -+-> header
//                   ^                                 |
//                   +-------------- pause <-----------+  after ROUNDS_IN_A_TURN
#include "cpu/regions.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace lower::cpu {
using namespace PatternMatch;

static bool depends_on_grid_size(const Value *value, unsigned depth = 0) {
    const auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || depth > 6) return false;
    return callee_name(value) == "__aw_grid_size" ||
           any_of(instruction->operand_values(),
                  [&](const Value *operand) { return depends_on_grid_size(operand, depth + 1); });
}

static bool is_sweep(const Loop &loop, const Shapes &in_chunk) {
    return any_of(loop.getHeader()->phis(), [&](PHINode &counter) {
        Value *step, *next = counter.getIncomingValueForBlock(loop.getLoopLatch());
        return in_chunk.of(&counter).stride &&
               match(next, m_c_Add(m_Specific(&counter), m_Value(step))) &&
               (isa<Argument>(step) || depends_on_grid_size(step));
    });
}

Sweeps cut_at_loops(const Flow &flow, const Shapes &in_chunk, Cuts &cuts) {
    Sweeps sweeps;
    const SmallVector<Loop *, 4> loops = flow.loops.getLoopsInPreorder();
    for (const Loop *loop : reverse(loops)) {
        const bool has_cut =
            any_of(loop->blocks(), [&](const BasicBlock *block) { return cuts.contains(block); });
        if (!has_cut && !is_sweep(*loop, in_chunk)) continue;
        cuts.try_emplace(loop->getHeader(), AW_CPU_CUT_PLAIN);
        if (!has_cut) sweeps.insert(loop);
    }
    return sweeps;
}

static void group_rounds(const Loop &loop, Cuts &cuts) {
    BasicBlock *preheader = loop.getLoopPreheader(), *header = loop.getHeader(),
               *latch = loop.getLoopLatch();
    auto new_block = [&](StringRef name) {
        return BasicBlock::Create(header->getContext(), name, header->getParent());
    };
    BasicBlock *turn = new_block("turn"), *count = new_block("count"), *pause = new_block("pause");
    preheader->getTerminator()->replaceSuccessorWith(header, turn);
    latch->getTerminator()->replaceSuccessorWith(header, count);
    IRBuilder<> builder(turn);
    for (PHINode &phi : header->phis()) {
        auto *kept = cast<PHINode>(builder.Insert(phi.clone()));
        kept->replaceIncomingBlockWith(latch, pause);
        phi.setIncomingValueForBlock(preheader, kept);
        phi.replaceIncomingBlockWith(preheader, turn);
        phi.replaceIncomingBlockWith(latch, count);
    }
    builder.CreateBr(header);
    builder.SetInsertPoint(header->begin());
    PHINode *round = builder.CreatePHI(builder.getInt32Ty(), 2);
    builder.SetInsertPoint(count);
    Value *next = builder.CreateAdd(round, builder.getInt32(1));
    builder.CreateCondBr(builder.CreateICmpULT(next, builder.getInt32(ROUNDS_IN_A_TURN)), header,
                         pause);
    round->addIncoming(builder.getInt32(0), turn);
    round->addIncoming(next, count);
    BranchInst::Create(turn, pause);
    cuts.erase(header);
    cuts[turn] = AW_CPU_CUT_PLAIN;
}

void group_rounds(Function &kernel, const Sweeps &sweeps, Cuts &cuts) {
    if (sweeps.empty()) return;
    for (const Loop *loop : sweeps) group_rounds(*loop, cuts);
    const DominatorTree dominators(kernel);
    const LoopInfo loops(dominators);
    for (Loop *loop : loops) formLCSSARecursively(*loop, dominators, &loops, nullptr);
}

} // namespace lower::cpu
