// Where the PTX that LLVM would print serves NVIDIA's own compiler worse than nvcc's does.
#include "lower.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace lower {

static bool steps_through_local_array(Instruction &instruction, const Loop &loop,
                                      ScalarEvolution &evolution) {
    Value *address = getLoadStorePointerOperand(&instruction);
    return address && isa<AllocaInst>(getUnderlyingObject(address)) &&
           SCEVExprContains(evolution.getSCEV(address), [&](const SCEV *part) {
               const auto *steps = dyn_cast<SCEVAddRecExpr>(part);
               return steps && steps->getLoop() == &loop;
           });
}

// An array can live in registers only if every index is a constant. That is worth much more code
// than LLVM allows by itself.
void unroll_over_local_arrays(LoopInfo &loops, ScalarEvolution &evolution) {
    constexpr uint64_t MOST_INSTRUCTIONS = 1200, MOST_TURNS = 65;
    for (Loop *loop : loops.getLoopsInPreorder()) {
        if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified) continue;
        uint64_t size = 0;
        bool gains = false;
        for (BasicBlock *block : loop->blocks())
            for (Instruction &instruction : *block) {
                size++;
                gains = gains || steps_through_local_array(instruction, *loop, evolution);
            }
        const uint64_t turns = gains ? evolution.getSmallConstantTripCount(loop) : 0;
        if (!turns || turns > MOST_TURNS || turns * size > MOST_INSTRUCTIONS) continue;
        LLVMContext &context = loop->getHeader()->getContext();
        MDNode *wholly = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"));
        loop->setLoopID(makePostTransformationMetadata(context, loop->getLoopID(), {}, {wholly}));
    }
}

// The count of its instructions, or 0 unless it loads, and leaves the order of its loads free.
static unsigned size_if_it_streams(const Loop &loop) {
    unsigned size = 0;
    bool loads = false;
    for (const BasicBlock *block : loop.blocks())
        for (const Instruction &instruction : *block) {
            const auto *call = dyn_cast<CallInst>(&instruction);
            if (instruction.isVolatile() || instruction.isAtomic() ||
                (call && (call->isConvergent() || !isa<IntrinsicInst>(call))))
                return 0;
            loads |= isa<LoadInst>(instruction);
            size += !isa<PHINode, GetElementPtrInst>(instruction);
        }
    return loads ? size : 0;
}

static void ask_to_unroll(Loop &loop, unsigned count) {
    LLVMContext &context = loop.getHeader()->getContext();
    auto named = [&](StringRef name, Metadata *value) {
        return MDNode::get(context, {MDString::get(context, name), value});
    };
    Constant *times = ConstantInt::get(Type::getInt32Ty(context), count);
    MDNode *finite = MDNode::get(context, MDString::get(context, "llvm.loop.mustprogress"));
    // Without a follow-up, LLVM would forbid NVIDIA's compiler to unroll the result further.
    loop.setLoopID(makePostTransformationMetadata(
        context, loop.getLoopID(), {},
        {named("llvm.loop.unroll.count", ConstantAsMetadata::get(times)),
         named("llvm.loop.unroll.followup_unrolled", finite)}));
}

// A thread waits for its loads together only if they lie in one turn of the loop. LLVM unrolls less
// than nvcc, and not at all where it takes a division to count the turns, as with a grid's stride.
void choose_unrolling(LoopInfo &loops, ScalarEvolution &evolution) {
    constexpr unsigned MOST_INSTRUCTIONS = 200, MOST_IF_COUNTED = 32, MOST_IF_NOT = 4;
    for (Loop *loop : loops.getLoopsInPreorder()) {
        if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified) continue;
        const unsigned size = size_if_it_streams(*loop);
        const unsigned turns = evolution.getSmallConstantTripCount(loop);
        const unsigned most_turns = evolution.getSmallConstantMaxTripCount(loop);
        if (!size || (most_turns && most_turns <= MOST_IF_COUNTED)) continue;
        unsigned count = turns ? MOST_IF_COUNTED : MOST_IF_NOT;
        while (count * size > MOST_INSTRUCTIONS) count /= 2;
        if (count > 1) ask_to_unroll(*loop, count);
    }
}

// LLVM takes the high half of a number with `mov.b64 {_, high}, x`. CUDA 13.0's compiler mistakes
// that for the low half when it regroups a loop's arithmetic, and makes b * high(a * x) into
// high(b * a) * x. A shift, as nvcc writes it, is compiled rightly and costs no more.
void keep_high_halves_as_shifts(Function &function) {
    using namespace PatternMatch;
    for (Instruction &shift : make_early_inc_range(instructions(function))) {
        Type *type = shift.getType();
        if (!type->isIntegerTy(32) && !type->isIntegerTy(64)) continue;
        const unsigned bits = type->getIntegerBitWidth();
        Value *whole;
        if (!match(&shift, m_Shr(m_Value(whole), m_SpecificInt(bits / 2))) || isa<LoadInst>(whole))
            continue;
        const char *opcode = shift.getOpcode() == Instruction::AShr ? "shr.s" : "shr.u";
        InlineAsm *opaque =
            InlineAsm::get(FunctionType::get(type, {type}, false),
                           (opcode + Twine(bits) + " $0, $1, " + Twine(bits / 2) + ";").str(),
                           bits == 64 ? "=l,l" : "=r,r", false);
        CallInst *call = IRBuilder<>(&shift).CreateCall(opaque, {whole});
        call->setDoesNotAccessMemory();
        shift.replaceAllUsesWith(call);
        shift.eraseFromParent();
    }
}

} // namespace lower
