// The address spaces of locals and variables.
#include "amd/amd.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace lower::amd {

static void place_local(AllocaInst &old) {
    IRBuilder<> builder(&old);
    AllocaInst *local = builder.CreateAlloca(old.getAllocatedType(), PRIVATE, old.getArraySize());
    local->setAlignment(old.getAlign());
    // These must name the alloca itself.
    for (User *user : make_early_inc_range(old.users())) {
        auto *marker = dyn_cast<LifetimeIntrinsic>(user);
        if (!marker) continue;
        IRBuilder<>(marker).CreateIntrinsic(marker->getIntrinsicID(), {local->getType()}, {local});
        marker->eraseFromParent();
    }
    old.replaceAllUsesWith(builder.CreateAddrSpaceCast(local, old.getType()));
    old.eraseFromParent();
}

void place_locals(Function &function) {
    SmallVector<AllocaInst *> locals;
    for (Instruction &instruction : instructions(function))
        if (auto *local = dyn_cast<AllocaInst>(&instruction)) locals.push_back(local);
    for (AllocaInst *local : locals) place_local(*local);
}

// Strings, vtables and the initial values of local arrays.
static void place_variable(GlobalVariable &old) {
    auto *placed =
        new GlobalVariable(*old.getParent(), old.getValueType(), old.isConstant(), old.getLinkage(),
                           old.hasInitializer() ? old.getInitializer() : nullptr, "", &old,
                           GlobalValue::NotThreadLocal, old.isConstant() ? CONSTANT : GLOBAL);
    placed->copyAttributesFrom(&old);
    placed->copyMetadata(&old, 0);
    placed->takeName(&old);
    old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(placed, old.getType()));
    old.eraseFromParent();
}

void place_variables(Module &module) {
    for (GlobalVariable &variable : make_early_inc_range(module.globals()))
        if (variable.getAddressSpace() == GENERIC && !variable.getName().starts_with("llvm."))
            place_variable(variable);
}

// All `extern __shared__` names are one buffer, which programs cast to any vector type. AMD's code
// generator knows it by its size of 0.
void merge_dynamic_shared_memory(Module &module) {
    Type *empty = ArrayType::get(Type::getInt8Ty(module.getContext()), 0);
    auto *buffer = new GlobalVariable(module, empty, false, GlobalValue::ExternalLinkage, nullptr,
                                      "", nullptr, GlobalValue::NotThreadLocal, SHARED);
    Align alignment(16);
    for (GlobalVariable &name : make_early_inc_range(module.globals())) {
        if (name.getAddressSpace() != SHARED || !name.isDeclaration() || &name == buffer) continue;
        alignment = std::max(alignment, name.getAlign().valueOrOne());
        name.replaceAllUsesWith(buffer);
        name.eraseFromParent();
    }
    buffer->setName("__aw_dynamic_shared");
    buffer->setAlignment(alignment);
}

} // namespace lower::amd
