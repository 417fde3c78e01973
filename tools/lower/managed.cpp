// __managed__ variables. Their memory is allocated when the program runs, so code on both sides
// reaches them through a pointer.
#include "lower.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

namespace lower {

// The language header marks them by a section, which unlike an annotation a declaration keeps.
bool is_managed(const GlobalVariable &variable) { return variable.getSection() == "aw_managed"; }

void replace_at_each_use(GlobalVariable &variable, function_ref<Value *(Instruction *)> address) {
    convertUsersOfConstantsToInstructions({&variable});
    variable.removeDeadConstantUsers();
    DenseMap<Instruction *, Value *> made; // a phi may have one edge twice, and needs one value
    for (Use &use : make_early_inc_range(variable.uses())) {
        auto *before = dyn_cast<Instruction>(use.getUser());
        if (!before)
            fail("the address of the __managed__ variable " + demangle(variable.getName()) +
                 " is no constant, so it cannot initialize another variable");
        if (auto *phi = dyn_cast<PHINode>(before))
            before = phi->getIncomingBlock(use)->getTerminator();
        Value *&value = made[before];
        if (!value) value = address(before);
        use.set(value);
    }
}

// NAME becomes the pointer, which the runtime sets, and NAME$initial keeps the first value.
void lower_managed_variables(Module &device) {
    for (GlobalVariable &variable : make_early_inc_range(device.globals())) {
        if (!is_managed(variable) || variable.isDeclaration()) continue;
        PointerType *type = variable.getType();
        auto *pointer = new GlobalVariable(device, type, false, GlobalValue::ExternalLinkage,
                                           ConstantPointerNull::get(type), "", &variable,
                                           GlobalValue::NotThreadLocal, GLOBAL, true);
        pointer->setAlignment(Align(8));
        replace_at_each_use(variable, [&](Instruction *before) {
            LoadInst *load = IRBuilder<>(before).CreateLoad(type, pointer);
            load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(device.getContext(), {}));
            return load;
        });
        pointer->takeName(&variable);
        variable.setName(pointer->getName() + "$initial");
        variable.setSection("");
        variable.setExternallyInitialized(true);
    }
}

} // namespace lower
