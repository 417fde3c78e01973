#include "semantics.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace lower {

static void replace(Instruction &old, Value *value) {
    old.replaceAllUsesWith(value);
    old.eraseFromParent();
}

// The hardware saturates, and programs count on it. To LLVM such a conversion is undefined, so it
// would delete what follows from a constant that is out of range. Clang is told to write LLVM's
// saturating forms, or it would do that itself. As with nvcc, a narrow integer is the low bits of
// an int.
static void saturate_conversion(Instruction &cast, bool is_signed) {
    using namespace Intrinsic;
    const ID by_double_wide_signed[2][2][2] = {
        {{nvvm_f2ui_rz, nvvm_f2i_rz}, {nvvm_f2ull_rz, nvvm_f2ll_rz}},
        {{nvvm_d2ui_rz, nvvm_d2i_rz}, {nvvm_d2ull_rz, nvvm_d2ll_rz}}};
    if (!cast.getType()->isIntegerTy() || cast.getType()->getIntegerBitWidth() > 64) return;
    IRBuilder<> builder(&cast);
    Value *real = cast.getOperand(0);
    bool is_double = real->getType()->isDoubleTy(), is_wide = cast.getType()->isIntegerTy(64);
    if (!is_double) real = builder.CreateFPExt(real, builder.getFloatTy());
    ID convert = by_double_wide_signed[is_double][is_wide][is_signed];
    replace(cast, builder.CreateTrunc(builder.CreateIntrinsic(convert, {real}), cast.getType()));
}

// C's name for what an instruction computes, if no device has that as an instruction.
static StringRef maths_function_for(const Instruction &instruction) {
    if (instruction.getOpcode() == Instruction::FRem) return "fmod";
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call) return "";
    StringRef name = Intrinsic::getBaseName(call->getIntrinsicID()).drop_front(strlen("llvm."));
    StringRef in_library[] = {"sin",  "cos",   "tan",  "asin", "acos",    "atan",   "atan2",
                              "sinh", "cosh",  "tanh", "exp",  "exp2",    "exp10",  "log",
                              "log2", "log10", "pow",  "powi", "llround", "llrint", "ldexp"};
    if (name == "lround") return "llround";
    if (name == "lrint") return "llrint";
    return is_contained(in_library, name) ? name : "";
}

// The C++ library's templates, such as std::complex, use the compiler's built-in maths.
static void call_maths_library(Instruction &instruction, StringRef name) {
    Type *real = instruction.getOperand(0)->getType();
    if (!real->isFloatTy() && !real->isDoubleTy()) return;
    SmallVector<Value *> operands(instruction.operands());
    if (isa<CallInst>(instruction)) operands.pop_back();
    SmallVector<Type *> types;
    for (Value *operand : operands) types.push_back(operand->getType());
    FunctionCallee function = instruction.getModule()->getOrInsertFunction(
        ("__nv_" + name + (real->isFloatTy() ? "f" : "")).str(),
        FunctionType::get(instruction.getType(), types, false));
    replace(instruction, IRBuilder<>(&instruction).CreateCall(function, operands));
}

// Built-in maths that has no intrinsic is a call by its C name, such as erff.
static void call_maths_library_by_c_names(Module &module, const Module &library) {
    for (Function &declared : make_early_inc_range(module)) {
        const Function *ours = library.getFunction(("__nv_" + declared.getName()).str());
        if (!declared.isDeclaration() || !ours ||
            ours->getFunctionType() != declared.getFunctionType())
            continue;
        declared.replaceAllUsesWith(
            module.getOrInsertFunction(ours->getName(), ours->getFunctionType()).getCallee());
        declared.eraseFromParent();
    }
}

// nvcc's -fmad=false, and the division of its --use_fast_math.
static void apply_floating_point_options(Instruction &instruction, const Options &options) {
    if (options.no_fusion) instruction.setHasAllowContract(false);
    if (options.fast_math && instruction.getType()->isFloatTy()) instruction.setHasApproxFunc(true);
}

void follow_nvcc(Module &module, const Module &library, const Options &options) {
    // Clang gives every atomic the system's scope. Those that need it are written in PTX.
    SyncScope::ID device = module.getContext().getOrInsertSyncScopeID("device");
    for (Function &function : module)
        for (Instruction &instruction : make_early_inc_range(instructions(function))) {
            if (isa<FPMathOperator>(instruction))
                apply_floating_point_options(instruction, options);
            if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
                setAtomicSyncScopeID(&instruction, device);
            else if (isa<FPToSIInst, FPToUIInst>(instruction))
                saturate_conversion(instruction, isa<FPToSIInst>(instruction));
            else if (const auto *call = dyn_cast<IntrinsicInst>(&instruction);
                     call && is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat},
                                          call->getIntrinsicID()))
                saturate_conversion(instruction, call->getIntrinsicID() == Intrinsic::fptosi_sat);
            else if (StringRef name = maths_function_for(instruction); !name.empty())
                call_maths_library(instruction, name);
        }
    call_maths_library_by_c_names(module, library);
}

} // namespace lower
