// Takes all that is NVIDIA's alone out of a module.
#include "lower.h"

#include "carry.h"
#include "translator.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/IPO/ExpandVariadics.h>

extern "C" const char nvvm_library[];
extern "C" const size_t nvvm_library_size;

namespace lower {

static bool is_nvidias(const Function *function) {
    return function && function->getName().starts_with("llvm.nvvm.");
}

static void translate_calls(Function &function, const Options &options) {
    std::vector<CallInst *> calls;
    for (Instruction &instruction : instructions(function)) {
        if (isa<CallBrInst>(instruction)) fail_at(instruction, "asm goto is not supported");
        auto *call = dyn_cast<CallInst>(&instruction);
        if (call && (call->isInlineAsm() || is_nvidias(call->getCalledFunction())))
            calls.push_back(call);
    }
    if (calls.empty()) return;

    ptx::Translator translator(function, options.lanes);
    for (CallInst *call : calls) {
        try {
            translator.replace(*call);
        } catch (const ptx::Refusal &refusal) {
            StringRef what =
                call->isInlineAsm() ? "inline PTX" : call->getCalledOperand()->getName();
            fail_at(*call, "cannot translate " + what + " for AMD or the CPU: " + refusal.reason);
        }
    }
    translator.finish();
}

// C++ leaves a shift by the whole width or more undefined, and other processors wrap the amount.
// NVIDIA's shift everything out, which programs rely on, as in (1u << n) - 1.
static void clamp_shifts(Function &function) {
    for (Instruction &shift : make_early_inc_range(instructions(function))) {
        if (!shift.isShift() || isa<Constant>(shift.getOperand(1))) continue;
        IRBuilder<> ir(&shift);
        Value *amount = shift.getOperand(1);
        Value *most = ConstantInt::get(shift.getType(), shift.getType()->getScalarSizeInBits() - 1);
        if (shift.isArithmeticShift()) {
            shift.setOperand(1, ir.CreateBinaryIntrinsic(Intrinsic::umin, amount, most));
            continue;
        }
        Value *is_within = ir.CreateICmpULE(amount, most), *shifted = ir.Insert(shift.clone());
        shift.replaceAllUsesWith(
            ir.CreateSelect(is_within, shifted, Constant::getNullValue(shift.getType())));
        shift.eraseFromParent();
    }
}

// Programs keep addresses in shared memory in 32 bits, which on a CPU are only the lower half. Of
// all addresses with that half, the right one is the nearest to any other in shared memory.
static void widen_shared_addresses(Function &function) {
    Module &module = *function.getParent();
    for (Instruction &cast : instructions(function)) {
        if (!isa<IntToPtrInst>(cast) || cast.getType()->getPointerAddressSpace() != SHARED)
            continue;
        IRBuilder<> ir(&cast);
        StringRef name = "__aw_shared_landmark"; // an `extern __shared__` array
        GlobalVariable *landmark = module.getNamedGlobal(name);
        if (!landmark)
            landmark = new GlobalVariable(module, ArrayType::get(ir.getInt8Ty(), 0), false,
                                          GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                                          GlobalValue::NotThreadLocal, SHARED);
        Value *known = ir.CreatePtrToInt(landmark, ir.getInt64Ty());
        Value *distance = ir.CreateSub(ir.CreateZExtOrTrunc(cast.getOperand(0), ir.getInt32Ty()),
                                       ir.CreateTrunc(known, ir.getInt32Ty()));
        cast.setOperand(0, ir.CreateAdd(known, ir.CreateSExt(distance, ir.getInt64Ty())));
    }
}

// The front end has already expanded va_arg for NVPTX's layout of the arguments.
static void expand_variadic_functions(Module &module) {
    ModuleAnalysisManager analyses;
    ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(module, analyses);
}

void make_portable(Module &module, const Options &options) {
    expand_variadic_functions(module);
    for (Function &function : module) {
        clamp_shifts(function);
        translate_calls(function, options);
        widen_shared_addresses(function);
    }
    ptx::localize_carry_flag(module);
    link_library(module, {nvvm_library, nvvm_library_size});
    for (Function &function : make_early_inc_range(module)) {
        function.removeFnAttr("target-cpu");
        function.removeFnAttr("target-features");
        if (is_nvidias(&function)) function.eraseFromParent();
    }
}

} // namespace lower
