// A GPU hides the wait for memory behind other warps. Here one block runs at a time, and it moves
// on before the processor has learnt its pattern. AMD's processors do not even learn from masked
// accesses. So each access fetches what it will want in the loop's next turn, or in a later block.
#include "cpu/regions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

namespace lower::cpu {
using namespace PatternMatch;

enum { BLOCKS_AHEAD = 2, LINE_BYTES = 64, WIDEST_STRIDE = 32, LONGEST_CHAIN = 10 };

using Change = function_ref<Value *(Instruction &)>;

// The value as it would be if `change` were applied to what it is made from.
static Value *with_change(IRBuilder<> &builder, Value *value, Change change, unsigned depth = 0) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction) return value;
    if (Value *changed = change(*instruction)) return changed;
    if (depth == LONGEST_CHAIN || !is_pure(*instruction) || instruction->isIntDivRem() ||
        !value->getType()->isIntOrPtrTy())
        return value;
    SmallVector<Value *> operands;
    for (Value *operand : instruction->operand_values())
        operands.push_back(with_change(builder, operand, change, depth + 1));
    if (equal(operands, instruction->operand_values())) return value;
    Instruction *changed = instruction->clone();
    for (auto [use, operand] : zip(changed->operands(), operands)) use.set(operand);
    changed->dropPoisonGeneratingAnnotations();
    return builder.Insert(changed);
}

static Value *in_later_round(IRBuilder<> &builder, Value *address, const Loop &loop,
                             unsigned rounds) {
    return with_change(builder, address, [&](Instruction &each) -> Value * {
        auto *counter = dyn_cast<PHINode>(&each);
        if (!counter || counter->getParent() != loop.getHeader()) return nullptr;
        Value *step, *next = counter->getIncomingValueForBlock(loop.getLoopLatch());
        const bool is_stepped =
            match(next, m_c_Add(m_Specific(counter), m_Value(step))) && loop.isLoopInvariant(step);
        if (!is_stepped) return nullptr;
        return builder.CreateAdd(
            counter, builder.CreateMul(step, ConstantInt::get(step->getType(), rounds)));
    });
}

static Value *in_later_block(IRBuilder<> &builder, Value *address) {
    return with_change(builder, address, [&](Instruction &each) -> Value * {
        const bool is_index =
            callee_name(&each) == "__aw_block_index" && !constant_argument(&each, 0);
        return is_index ? builder.CreateAdd(&each, builder.getInt32(BLOCKS_AHEAD)) : nullptr;
    });
}

static bool may_be_global(Instruction &access) {
    const Value *object = getUnderlyingObject(getLoadStorePointerOperand(&access));
    return !is_block_local(access) && callee_name(object) != "__aw_private";
}

void add_prefetches(const Flow &flow, const Shapes &in_chunk, const Cuts &cuts,
                    const Sweeps &sweeps, unsigned lanes) {
    for (BasicBlock *block : flow.order) {
        const Loop *loop = flow.loops.getLoopFor(block);
        while (loop && !cuts.contains(loop->getHeader())) loop = loop->getParentLoop();
        const unsigned rounds = sweeps.contains(loop) ? ROUNDS_IN_A_TURN : 1;
        SmallDenseSet<std::pair<const Value *, int64_t>> lines;
        for (Instruction &access : *block) {
            Value *address = getLoadStorePointerOperand(&access);
            const int64_t stride = address ? std::abs(in_chunk.of(address).stride) : 0;
            if (!stride || stride > WIDEST_STRIDE || !may_be_global(access)) continue;
            int64_t offset;
            const Value *base =
                GetPointerBaseWithConstantOffset(address, offset, access.getDataLayout());
            if (!lines.insert({base, offset / LINE_BYTES}).second) continue;

            IRBuilder<> builder(&access);
            Value *ahead = loop ? in_later_round(builder, address, *loop, rounds) : address;
            if (ahead == address) ahead = in_later_block(builder, address);
            for (int64_t at = 0; at < stride * lanes; at += LINE_BYTES)
                call_named(builder, "__aw_prefetch", builder.getVoidTy(),
                           {byte_address(builder, ahead, uint64_t(at))});
        }
    }
}

} // namespace lower::cpu
