// Atomics and fences.
#include "amd/amd.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

namespace lower::amd {

// Nothing here promises that memory is coarse-grained or near, so LLVM uses a loop of
// compare-and-swap wherever a chip's own instruction would fail on the host's memory.
void rename_scopes(Function &function) {
    LLVMContext &context = function.getContext();
    MDNode *the_stack = MDBuilder(context).createRange(APInt(32, PRIVATE), APInt(32, PRIVATE + 1));
    for (Instruction &instruction : instructions(function)) {
        std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction);
        if (!scope) continue;
        StringRef name = context.getSyncScopeName(*scope).value_or("");
        StringRef renamed = StringSwitch<StringRef>(name)
                                .Case("block", "workgroup")
                                .Cases({"cluster", "device"}, "agent")
                                .Default(name);
        setAtomicSyncScopeID(&instruction, context.getOrInsertSyncScopeID(renamed));
        // CUDA has no atomics on the stack, so the code need not test for them.
        if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
            instruction.setMetadata(LLVMContext::MD_noalias_addrspace, the_stack);
    }
}

static AtomicOrdering ordering_of(const Instruction &atomic) {
    if (auto *fence = dyn_cast<FenceInst>(&atomic)) return fence->getOrdering();
    if (auto *store = dyn_cast<StoreInst>(&atomic)) return store->getOrdering();
    if (auto *update = dyn_cast<AtomicRMWInst>(&atomic)) return update->getOrdering();
    if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic)) return swap->getSuccessOrdering();
    return AtomicOrdering::NotAtomic; // a load never releases
}

static void remove_release(Instruction &atomic) {
    bool acquires = ordering_of(atomic) != AtomicOrdering::Release && !isa<StoreInst>(atomic);
    AtomicOrdering rest = acquires ? AtomicOrdering::Acquire : AtomicOrdering::Monotonic;
    if (auto *store = dyn_cast<StoreInst>(&atomic)) {
        store->setOrdering(rest);
    } else if (auto *update = dyn_cast<AtomicRMWInst>(&atomic)) {
        update->setOrdering(rest);
    } else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic)) {
        swap->setSuccessOrdering(rest);
        if (isAcquireOrStronger(swap->getFailureOrdering()))
            swap->setFailureOrdering(AtomicOrdering::Acquire);
    } else if (acquires) {
        cast<FenceInst>(atomic).setOrdering(rest);
    } else {
        atomic.eraseFromParent();
    }
}

// On MI300 a release writes back one chiplet's L2, and must wait for that. LLVM may drop the wait
// (llvm-project#178316), so each release becomes a fence of its own, with the wait spelled out.
void await_write_backs(Function &function) {
    LLVMContext &context = function.getContext();
    const SyncScope::ID agent = context.getOrInsertSyncScopeID("agent");
    InlineAsm *wait = InlineAsm::get(FunctionType::get(Type::getVoidTy(context), false),
                                     "s_waitcnt vmcnt(0)", "~{memory}", true);
    for (Instruction &atomic : make_early_inc_range(instructions(function))) {
        std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&atomic);
        if (scope != agent && scope != SyncScope::ID(SyncScope::System)) continue;
        if (!isReleaseOrStronger(ordering_of(atomic))) continue;
        IRBuilder<> builder(&atomic);
        builder.CreateFence(AtomicOrdering::Release, *scope);
        builder.CreateCall(wait);
        remove_release(atomic);
    }
}

} // namespace lower::amd
