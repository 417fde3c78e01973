// Structs that are passed by value. To the GPUs' code generators, `byval` and `sret` arguments
// point into the stack, with 32 bits. Ours are generic pointers, so the attributes must go.
#include "lower.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace lower {

// The optimizer removes most of these copies.
void copy_on_entry(Argument &by_value, Value &source) {
    Function &function = *by_value.getParent();
    Type *type = by_value.getParamByValType();
    Align alignment = by_value.getParamAlign().valueOrOne();
    IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
    AllocaInst *copy = builder.CreateAlloca(type, GENERIC);
    copy->setAlignment(std::max(alignment, copy->getAlign()));
    by_value.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &source, alignment,
                         function.getDataLayout().getTypeAllocSize(type));
}

template <typename FunctionOrCall> static void pass_by_address(FunctionOrCall &owner, unsigned i) {
    owner.removeParamAttr(i, Attribute::ByVal);
    owner.removeParamAttr(i, Attribute::StructRet);
}

static void pass_by_address(CallInst &call) {
    for (unsigned i = 0; i < call.arg_size(); i++) {
        if (call.isByValArgument(i)) call.setTailCall(false);
        pass_by_address(call, i);
    }
}

void pass_structs_by_address(Module &module) {
    for (Function &function : module)
        for (Instruction &instruction : instructions(function))
            if (auto *call = dyn_cast<CallInst>(&instruction)) pass_by_address(*call);
    for (Function &function : module) {
        if (function.getCallingConv() == CallingConv::PTX_Kernel) continue;
        for (Argument &argument : function.args()) {
            if (argument.hasByValAttr() && !function.isDeclaration())
                copy_on_entry(argument, argument);
            pass_by_address(function, argument.getArgNo());
        }
    }
}

} // namespace lower
