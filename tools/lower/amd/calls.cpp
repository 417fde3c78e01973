// Kernels, calls and their arguments.
#include "amd/amd.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace lower::amd {

static bool is_kernel(const Function &function) {
    return function.getCallingConv() == CallingConv::PTX_Kernel;
}

void exit_by_returning(Module &module) {
    Function *exit = module.getFunction("__aw_exit");
    if (!exit) return;
    SetVector<Function *> leading_there;
    leading_there.insert(exit);
    for (size_t i = 0; i < leading_there.size(); i++)
        for (User *user : leading_there[i]->users())
            if (auto *call = dyn_cast<CallInst>(user); call && !is_kernel(*call->getFunction()))
                leading_there.insert(call->getFunction());
    for (Function *function : drop_begin(leading_there)) {
        function->removeFnAttr(Attribute::NoInline);
        function->addFnAttr(Attribute::AlwaysInline);
    }
    run_passes(module, nullptr, "always-inline");
    for (User *user : make_early_inc_range(exit->users())) {
        auto *call = cast<CallInst>(user);
        if (!is_kernel(*call->getFunction()))
            fail_at(*call, "on AMD, a thread cannot exit from a function that is recursive or is "
                           "called through a pointer");
        call->getFunction()->removeFnAttr(Attribute::NoReturn);
        BasicBlock *block = call->getParent();
        block->splitBasicBlock(call);
        block->getTerminator()->eraseFromParent();
        IRBuilder<>(block).CreateRetVoid();
    }
    run_passes(module, nullptr, "function(unreachableblockelim),globaldce");
}

// The first of __launch_bounds__. Without it a block may have 1024 threads, as in CUDA.
static uint64_t most_threads(const Function &kernel) {
    constexpr uint64_t LIMIT = 1024;
    if (!kernel.hasFnAttribute("nvvm.maxntid")) return LIMIT;
    uint64_t product = 1, side;
    for (StringRef text : split(kernel.getFnAttribute("nvvm.maxntid").getValueAsString(), ','))
        product *= text.getAsInteger(10, side) ? LIMIT : side;
    return std::min(product, LIMIT);
}

// A struct lies among the kernel's arguments, in constant memory, so its parameter changes type.
static void adopt_for_kernel(Function &old) {
    LLVMContext &context = old.getContext();
    SmallVector<Type *> types;
    for (Argument &argument : old.args())
        types.push_back(argument.hasByValAttr() ? PointerType::get(context, CONSTANT)
                                                : argument.getType());
    Function *kernel = Function::Create(FunctionType::get(old.getReturnType(), types, false),
                                        old.getLinkage(), "", old.getParent());
    kernel->copyAttributesFrom(&old);
    kernel->takeName(&old);
    for (auto [from, to] : zip(old.args(), kernel->args())) {
        if (!from.hasByValAttr()) {
            from.replaceAllUsesWith(&to);
            continue;
        }
        copy_on_entry(from, to);
        to.removeAttr(Attribute::ByVal);
        to.addAttr(Attribute::getWithByRefType(context, from.getParamByValType()));
    }
    kernel->splice(kernel->begin(), &old);
    kernel->setCallingConv(CallingConv::AMDGPU_KERNEL);
    kernel->addFnAttr("amdgpu-flat-work-group-size", "1," + std::to_string(most_threads(old)));
    kernel->addFnAttr("uniform-work-group-size", "true");
    old.replaceAllUsesWith(kernel);
    old.eraseFromParent();
}

void adopt_calling_conventions(Module &module) {
    pass_structs_by_address(module);
    for (Function *function : to_vector(make_pointer_range(module)))
        if (is_kernel(*function)) adopt_for_kernel(*function);
}

} // namespace lower::amd
