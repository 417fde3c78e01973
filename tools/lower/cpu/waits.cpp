// Where a thread waits for others, openly or not, and so what must be inlined.
#include "cpu/cpu.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

namespace lower::cpu {

std::optional<aw_cpu_cut> cut_of(const Instruction &instruction) {
    return StringSwitch<std::optional<aw_cpu_cut>>(callee_name(&instruction))
        .Case("__aw_lock_step", AW_CPU_CUT_PLAIN)
        .Case("__aw_yield", AW_CPU_CUT_YIELD)
        .Case("__aw_active_lanes", AW_CPU_CUT_ACTIVE_LANES)
        .Case("__aw_barrier", AW_CPU_CUT_BARRIER)
        .Case("__aw_barrier_count", AW_CPU_CUT_BARRIER_COUNT)
        .Case("__aw_meet_lanes", AW_CPU_CUT_MEET_LANES)
        .Case("__aw_ballot", AW_CPU_CUT_BALLOT)
        .Case("__aw_read_lane", AW_CPU_CUT_READ_LANE)
        .Default(std::nullopt);
}

static bool leaves_its_region(const Instruction &instruction) {
    return cut_of(instruction) || callee_name(&instruction) == "__aw_exit";
}

// Whether it may read what another thread has just written, or gives such a write time to come.
static bool polls(const Instruction &instruction) {
    return (instruction.mayReadFromMemory() && !isa<StoreInst>(instruction) &&
            (instruction.isAtomic() || instruction.isVolatile())) ||
           callee_name(&instruction) == "__aw_sleep";
}

static bool calls_a_pointer(const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call && !call->getCalledFunction();
}

Functions with_callers(Module &module, function_ref<bool(const Instruction &)> has) {
    SetVector<Function *> found;
    for (Function &function : module)
        if (any_of(instructions(function), has)) found.insert(&function);
    bool has_pointer = false;
    for (size_t i = 0; i < found.size(); i++) {
        for (User *user : found[i]->users())
            if (auto *call = dyn_cast<CallInst>(user)) found.insert(call->getFunction());
        if (has_pointer || !found[i]->hasAddressTaken()) continue;
        has_pointer = true;
        for (Function &function : module)
            if (any_of(instructions(function), calls_a_pointer)) found.insert(&function);
    }
    return {found.begin(), found.end()};
}

static void always_inline(Function &function) {
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::AlwaysInline);
    for (User *user : function.users())
        if (auto *call = dyn_cast<CallInst>(user)) call->removeFnAttr(Attribute::NoInline);
}

void choose_what_to_inline(Module &module, const Options &options) {
    const Functions waiting = with_callers(module, [](const Instruction &instruction) {
        return leaves_its_region(instruction) || polls(instruction) || instruction.isVolatile();
    });
    for (Function &function : module) {
        for (Instruction &instruction : instructions(function))
            if (cut_of(instruction)) cast<CallInst>(instruction).setCannotMerge();
        // The maths library marks the code for rare arguments so.
        if (function.hasFnAttribute(Attribute::NoInline) && function.doesNotAccessMemory())
            function.addFnAttr("aw-slow-path");
        if (waiting.contains(&function)) {
            if (!is_kernel(function)) always_inline(function);
            // While it waits, other threads write through their own __restrict__ pointers.
            for (Argument &argument : function.args())
                if (!argument.hasAttribute("aw-parameter")) argument.removeAttr(Attribute::NoAlias);
        } else if (options.optimization && !function.isDeclaration()) {
            // A call is made for one thread at a time, so it costs far more here than usual.
            function.addFnAttr("function-inline-threshold", "4000");
        }
    }
}

static const Value *without_bit_casts(const Value *value) {
    while (isa<BitCastInst>(value)) value = cast<BitCastInst>(value)->getOperand(0);
    return value;
}

// In `do old = atomicCAS(p, expected = old, new); while (old != expected)` no thread waits: one
// fails only when another has succeeded.
static bool is_retried_swap(const Instruction &instruction, const Loop &loop) {
    const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
    const auto *expected =
        swap ? dyn_cast<PHINode>(without_bit_casts(swap->getCompareOperand())) : nullptr;
    if (!expected || expected->getParent() != loop.getHeader() || !loop.getLoopLatch())
        return false;
    const auto *found = dyn_cast<ExtractValueInst>(
        without_bit_casts(expected->getIncomingValueForBlock(loop.getLoopLatch())));
    return found && found->getAggregateOperand() == swap;
}

// Whether its end may hang on what another thread writes. Without optimization, or with a fence
// for `volatile`, the value comes by way of a plain load.
static bool may_spin(const Loop &loop) {
    bool has_poll = false, has_fence = false;
    SetVector<const Instruction *> causes;
    for (const BasicBlock *block : loop.blocks()) {
        for (const Instruction &instruction : *block) {
            has_poll |= polls(instruction) && !is_retried_swap(instruction, loop);
            has_fence |= isa<FenceInst>(instruction) || callee_name(&instruction) == "__aw_sleep";
        }
        if (loop.isLoopExiting(block)) causes.insert(block->getTerminator());
    }
    for (size_t i = 0; has_poll && i < causes.size(); i++) {
        const Instruction *cause = causes[i];
        if (polls(*cause) ? !is_retried_swap(*cause, loop)
                          : isa<CallInst>(cause) && !isa<IntrinsicInst>(cause) &&
                                !callee_name(cause).starts_with("__aw_"))
            return true;
        if (const auto *load = dyn_cast<LoadInst>(cause))
            if (has_fence || isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand())))
                return true;
        for (const Value *operand : cause->operand_values())
            if (const auto *source = dyn_cast<Instruction>(operand);
                source && loop.contains(source))
                causes.insert(source);
        if (isa<PHINode>(cause) && cause->getParent() != loop.getHeader())
            for (const BasicBlock *block : loop.blocks()) causes.insert(block->getTerminator());
    }
    return false;
}

static void call_before(Instruction *place, StringRef name) {
    IRBuilder<> builder(place);
    call_named(builder, name, builder.getVoidTy())->setConvergent();
}

// Lock-step code needs every lane's earlier loads done before a volatile store, and that store
// done before their later loads. One lane may also signal, after a fence, what its warp has stored.
void mark_hidden_waits(Function &function) {
    if (function.isDeclaration()) return;
    for (Instruction *instruction : snapshot(function)) {
        if (isa<FenceInst>(instruction)) call_before(instruction, "__aw_lock_step");
        auto *store = dyn_cast<StoreInst>(instruction);
        if (!store || !store->isVolatile() ||
            isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand())))
            continue;
        call_before(store, "__aw_lock_step");
        call_before(store->getNextNode(), "__aw_lock_step");
    }
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    for (Loop *loop : loops.getLoopsInPreorder()) {
        if (!may_spin(*loop)) continue;
        // The yield goes on the way back, so that a thread that has succeeded does not pass it.
        BasicBlock *header = loop->getHeader(), *latch = loop->getLoopLatch();
        if (!latch) continue;
        BasicBlock *again = BasicBlock::Create(function.getContext(), "again", &function);
        call_before(BranchInst::Create(header, again), "__aw_yield");
        latch->getTerminator()->replaceSuccessorWith(header, again);
        header->replacePhiUsesWith(latch, again);
    }
}

void choose_routes(Module &module) {
    const Functions waiting = with_callers(module, leaves_its_region);
    auto needs_a_stack = [&](const Instruction &instruction) {
        if (const auto *variable = dyn_cast<AllocaInst>(&instruction))
            return !variable->isStaticAlloca();
        if (calls_a_pointer(instruction))
            return any_of(waiting, [](Function *function) { return function->hasAddressTaken(); });
        const auto *call = dyn_cast<CallInst>(&instruction);
        return call && waiting.contains(call->getCalledFunction());
    };
    const Functions spinning = with_callers(module, [](const Instruction &instruction) {
        return cut_of(instruction) == AW_CPU_CUT_YIELD;
    });
    for (Function &function : module) {
        if (!is_kernel(function)) continue;
        if (any_of(instructions(function), needs_a_stack)) function.addFnAttr("aw-fibers");
        if (spinning.contains(&function)) function.addFnAttr("aw-spins");
    }
}

} // namespace lower::cpu
