// Libraries of long arithmetic wrap each of add.cc and addc in a function, and count on inlining
// to bring them together. So we inline such functions until each chain lies within one.
#include "carry.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace ptx {
namespace {

constexpr const char *FLAG_NAME = "ptx.carry";
constexpr int MOST_CALL_DEPTH = 32; // ends the inlining of recursive functions

SetVector<Function *> functions_that_use(GlobalVariable *flag) {
    SetVector<Function *> functions;
    for (User *user : flag->users()) functions.insert(cast<Instruction>(user)->getFunction());
    return functions;
}

struct ChainEnds {
    bool reads_first = false, writes_last = false;
};

ChainEnds chain_ends(Function &function, GlobalVariable *flag) {
    ChainEnds ends;
    bool is_first = true;
    for (Instruction &access : instructions(function)) {
        if (getLoadStorePointerOperand(&access) != flag) continue;
        if (std::exchange(is_first, false)) ends.reads_first = isa<LoadInst>(access);
        ends.writes_last = isa<StoreInst>(access);
    }
    return ends;
}

// Returns whether anything was inlined.
bool inline_open_chains(GlobalVariable *flag) {
    SmallVector<CallBase *> calls;
    bool any_lacks_its_start = false;
    for (Function *function : functions_that_use(flag)) {
        ChainEnds ends = chain_ends(*function, flag);
        any_lacks_its_start |= ends.reads_first;
        if (!ends.reads_first && !ends.writes_last) continue;
        for (User *user : function->users())
            if (auto *call = dyn_cast<CallBase>(user))
                if (call->getCalledFunction() == function && call->getFunction() != function)
                    calls.push_back(call);
    }
    if (!any_lacks_its_start) return false;

    SetVector<Function *> inlined;
    for (CallBase *call : calls) {
        Function *callee = call->getCalledFunction();
        InlineFunctionInfo info;
        if (InlineFunction(*call, info).isSuccess()) inlined.insert(callee);
    }
    for (Function *function : inlined)
        if (function->use_empty() && function->isDiscardableIfUnused()) function->eraseFromParent();
    return !inlined.empty();
}

} // namespace

GlobalVariable *carry_flag(Module &module) {
    return module.getOrInsertGlobal(FLAG_NAME, Type::getInt1Ty(module.getContext()));
}

void localize_carry_flag(Module &module) {
    GlobalVariable *flag = module.getNamedGlobal(FLAG_NAME);
    if (!flag) return;
    for (int depth = 0; depth < MOST_CALL_DEPTH && inline_open_chains(flag);) depth++;

    for (Function *function : functions_that_use(flag)) {
        IRBuilder<> ir(&function->getEntryBlock().front());
        AllocaInst *local = ir.CreateAlloca(ir.getInt1Ty());
        ir.CreateStore(ir.getFalse(), local);
        flag->replaceUsesWithIf(local, [&](Use &use) {
            return cast<Instruction>(use.getUser())->getFunction() == function;
        });
        DominatorTree dominators(*function);
        PromoteMemToReg({local}, dominators);
    }
    flag->eraseFromParent();
}

} // namespace ptx
