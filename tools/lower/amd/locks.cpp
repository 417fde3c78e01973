// Lanes of one wave that contend for a lock. The lane that wins would wait at the loop's exit for
// the others, who wait for it to unlock. So the critical section moves into the loop, as in
// ElTantawy and Aamodt, "MIMD Synchronization on SIMT Architectures" (MICRO 2016):
//
//     do won = try_lock();              do {
//     while (!won);                         won = try_lock();
//     work();                    ->         if (won) { work(); unlock(); }
//     unlock();                         } while (!won);
//
// The optimizer turns the right side into the left, so this comes after it.
#include "amd/amd.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace lower::amd {

static const Value *address_of(const Instruction &access) {
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(access)) return access.getOperand(0);
    return getLoadStorePointerOperand(&access);
}

static bool have_one_address(const Instruction &left, const Instruction &right) {
    if (!address_of(right)) return false;
    const Value *first = address_of(left)->stripPointerCasts();
    const Value *second = address_of(right)->stripPointerCasts();
    return first == second || (isa<GetElementPtrInst>(first) && isa<GetElementPtrInst>(second) &&
                               cast<Instruction>(first)->isIdenticalTo(cast<Instruction>(second)));
}

// It asks the same of memory each time round, which a loop that makes an atomic sum does not.
static bool polls(const Instruction &access, const Loop &loop) {
    return (access.isAtomic() || access.isVolatile()) && address_of(access) &&
           !access.use_empty() && loop.hasLoopInvariantOperands(&access);
}

// On each way out of the loop, the first write to what it polls.
static SmallVector<Instruction *> find_unlocks(const Loop &loop) {
    SmallVector<const Instruction *> all_polls;
    for (BasicBlock *block : loop.blocks())
        for (Instruction &access : *block)
            if (polls(access, loop)) all_polls.push_back(&access);
    if (all_polls.empty()) return {};
    auto is_unlock = [&](const Instruction &write) {
        return !isa<LoadInst>(write) && any_of(all_polls, [&](const Instruction *poll) {
            return have_one_address(*poll, write);
        });
    };
    SmallVector<Instruction *> unlocks;
    for (auto at = df_begin(loop.getHeader()); at != df_end(loop.getHeader());) {
        auto found = loop.contains(*at) ? at->end() : find_if(**at, is_unlock);
        if (found == at->end()) {
            ++at;
            continue;
        }
        unlocks.push_back(&*found);
        at.skipChildren();
    }
    return unlocks;
}

// The first place that every thread from the loop comes to with all its unlocking done.
static Instruction *find_end(const Loop &loop, ArrayRef<Instruction *> unlocks) {
    PostDominatorTree post_dominators(*loop.getHeader()->getParent());
    BasicBlock *block = loop.getHeader();
    for (Instruction *unlock : unlocks)
        if (block) block = post_dominators.findNearestCommonDominator(block, unlock->getParent());
    if (!block || loop.contains(block)) return nullptr;
    Instruction *end = &*block->getFirstNonPHIIt();
    for (Instruction &instruction : *block)
        if (is_contained(unlocks, &instruction)) end = instruction.getNextNode();
    return end;
}

// Lanes must reach a barrier or a shuffle together, so none may move into the loop.
static bool lanes_meet_before(const Instruction &end, const Loop &loop) {
    auto meets = [](const Instruction &instruction) {
        auto *call = dyn_cast<CallInst>(&instruction);
        return call && call->isConvergent();
    };
    df_iterator_default_set<const BasicBlock *> seen;
    seen.insert(end.getParent());
    const BasicBlock *header = loop.getHeader();
    for (const BasicBlock *block : depth_first_ext(header, seen))
        if (any_of(*block, meets)) return true;
    return std::any_of(end.getParent()->begin(), end.getIterator(), meets);
}

// Values go through memory while the edges change, and then back into registers.
static void retry_through(BasicBlock &latch, BasicBlock &header, ArrayRef<BasicBlock *> losers) {
    Function &function = *header.getParent();
    SmallVector<AllocaInst *> slots;
    for (PHINode &phi : make_early_inc_range(header.phis()))
        if (AllocaInst *slot = DemotePHIToStack(&phi)) slots.push_back(slot);

    IRBuilder<> builder(latch.getTerminator());
    Type *word = builder.getInt32Ty();
    for (BasicBlock *loser : losers) loser->getTerminator()->replaceSuccessorWith(&header, &latch);
    PHINode *has_lost = PHINode::Create(word, 2, "", latch.begin());
    for (BasicBlock *before : predecessors(&latch))
        has_lost->addIncoming(builder.getInt32(is_contained(losers, before)), before);
    // Or the code generator would see where each edge leads, and undo this.
    InlineAsm *hide = InlineAsm::get(FunctionType::get(word, word, false), "", "=v,0", true);
    Value *retries = builder.CreateIsNotNull(builder.CreateCall(hide, has_lost));
    ReplaceInstWithInst(latch.getTerminator(),
                        BranchInst::Create(&header, latch.getSingleSuccessor(), retries));

    DominatorTree dominators(function);
    SmallVector<Instruction *> bypassed;
    for (Instruction &value : instructions(function))
        if (any_of(value.uses(), [&](Use &use) { return !dominators.dominates(&value, use); }))
            bypassed.push_back(&value);
    for (Instruction *value : bypassed) slots.push_back(DemoteRegToStack(*value));
    PromoteMemToReg(slots, dominators);
}

// If the first try was peeled off the loop, the new cycle has two entries. LLVM mends that.
static void move_critical_section(BasicBlock &header) {
    DominatorTree dominators(*header.getParent());
    LoopInfo loops(dominators);
    if (!loops.isLoopHeader(&header)) return;
    const Loop &loop = *loops.getLoopFor(&header);
    Instruction *end = find_end(loop, find_unlocks(loop));
    if (!end || lanes_meet_before(*end, loop)) return;
    SmallVector<BasicBlock *> losers;
    loop.getLoopLatches(losers);
    BasicBlock *latch = SplitBlock(end->getParent(), end);
    SplitBlock(latch, end);
    retry_through(*latch, header, losers);
}

void let_lanes_unlock(Function &function) {
    if (function.isDeclaration()) return;
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    SmallVector<BasicBlock *> headers;
    const SmallVector<Loop *, 4> outermost_first = loops.getLoopsInPreorder();
    for (const Loop *loop : reverse(outermost_first))
        if (!find_unlocks(*loop).empty()) headers.push_back(loop->getHeader());
    for (BasicBlock *header : headers) move_critical_section(*header);
}

} // namespace lower::amd
