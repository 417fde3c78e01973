// Arithmetic with a GPU's results.
#include "cpu/cpu.h"

#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace lower::cpu {
using namespace PatternMatch;

// x86 would do llvm.fptosi.sat one lane at a time.
static Value *convert_by_selects(IntrinsicInst &call) {
    IRBuilder<> builder(&call);
    Value *real = call.getArgOperand(0);
    if (real->getType()->getScalarSizeInBits() < 32)
        real = builder.CreateFPExt(real, real->getType()->getWithNewType(builder.getFloatTy()));
    Type *from = real->getType(), *to = call.getType();
    const unsigned bits = to->getScalarSizeInBits();
    const bool is_signed = call.getIntrinsicID() == Intrinsic::fptosi_sat;
    const APInt least = is_signed ? APInt::getSignMask(bits) : APInt::getZero(bits);
    const double limit = std::ldexp(1.0, int(bits - is_signed));
    Value *result = is_signed ? builder.CreateFPToSI(real, to) : builder.CreateFPToUI(real, to);
    Value *is_above = builder.CreateFCmpOGT(real, ConstantFP::get(from, is_signed ? -limit : 0));
    result = builder.CreateSelect(is_above, result, ConstantInt::get(to, least));
    Value *is_too_large = builder.CreateFCmpOGE(real, ConstantFP::get(from, limit));
    result = builder.CreateSelect(is_too_large, ConstantInt::get(to, ~least), result);
    if (!is_signed) return result;
    return builder.CreateSelect(builder.CreateFCmpUNO(real, real), ConstantInt::get(to, 0), result);
}

// A divisor of 0 gives all ones, as quotient and as remainder, and INT_MIN / -1 wraps.
static Value *divide(IRBuilder<> &builder, BinaryOperator &division) {
    Value *dividend = division.getOperand(0), *divisor = division.getOperand(1);
    Type *type = division.getType();
    Value *one = ConstantInt::get(type, 1), *all_ones = Constant::getAllOnesValue(type);
    Value *is_zero = builder.CreateIsNull(divisor);
    Value *safe = builder.CreateSelect(is_zero, one, divisor);
    const Instruction::BinaryOps opcode = division.getOpcode();
    if (opcode == Instruction::UDiv || opcode == Instruction::URem)
        return builder.CreateSelect(is_zero, all_ones, builder.CreateBinOp(opcode, dividend, safe));
    Value *negates = builder.CreateICmpEQ(divisor, all_ones);
    Value *result = builder.CreateBinOp(opcode, dividend, builder.CreateSelect(negates, one, safe));
    if (opcode == Instruction::SDiv)
        result = builder.CreateSelect(negates, builder.CreateNeg(dividend), result);
    return builder.CreateSelect(is_zero, all_ones, result);
}

// In double it is near enough to exact that only the last step rounds. Rounding that to odd in a
// float first keeps it so, and needs no library call.
static Value *multiply_add_halves(IRBuilder<> &builder, CallInst &call) {
    Type *type = call.getType(), *doubles = type->getWithNewType(builder.getDoubleTy());
    Type *floats = type->getWithNewType(builder.getFloatTy());
    Type *words = type->getWithNewType(builder.getInt32Ty());
    auto operand = [&](unsigned i) { return builder.CreateFPExt(call.getArgOperand(i), doubles); };
    auto magnitude = [&](Value *x) { return builder.CreateUnaryIntrinsic(Intrinsic::fabs, x); };
    Value *product = builder.CreateFMul(operand(0), operand(1));
    Value *sum = builder.CreateFAdd(product, operand(2));
    Value *nearest = builder.CreateFPTrunc(sum, floats);
    Value *kept = magnitude(builder.CreateFPExt(nearest, doubles)), *wanted = magnitude(sum);
    Value *went_up = builder.CreateZExt(builder.CreateFCmpOGT(kept, wanted), words);
    Value *is_inexact = builder.CreateZExt(builder.CreateFCmpONE(kept, wanted), words);
    Value *chopped = builder.CreateSub(builder.CreateBitCast(nearest, words), went_up);
    Value *odd = builder.CreateBitCast(builder.CreateOr(chopped, is_inexact), floats);
    return builder.CreateFPTrunc(odd, type);
}

static Value *defined_form(Instruction &instruction) {
    IRBuilder<> builder(&instruction);
    if (match(&instruction, m_Intrinsic<Intrinsic::fma>()) &&
        instruction.getType()->getScalarType()->isHalfTy())
        return multiply_add_halves(builder, cast<CallInst>(instruction));
    auto *operation = dyn_cast<BinaryOperator>(&instruction);
    if (!operation) return nullptr;
    const APInt *constant;
    const bool is_constant = match(operation->getOperand(1), m_APInt(constant));
    if (operation->isIntDivRem() && !(is_constant && constant->isStrictlyPositive()))
        return divide(builder, *operation);
    return nullptr;
}

void define_arithmetic(Function &function) {
    for (Instruction *instruction : snapshot(function))
        if (Value *defined = defined_form(*instruction)) replace(instruction, defined);
}

static Instruction *fusable_product(Value *value) {
    auto *product = dyn_cast<Instruction>(value);
    return product && product->getOpcode() == Instruction::FMul && product->hasAllowContract()
               ? product
               : nullptr;
}

// As nvcc does, it fuses a product that has other uses too, and of two products the first.
static Value *fused(Instruction &sum) {
    const bool subtracts = sum.getOpcode() == Instruction::FSub;
    if ((!subtracts && sum.getOpcode() != Instruction::FAdd) || !sum.hasAllowContract() ||
        sum.getType()->getScalarSizeInBits() < 32)
        return nullptr;
    Instruction *left = fusable_product(sum.getOperand(0));
    Instruction *right = fusable_product(sum.getOperand(1));
    if (!left && !right) return nullptr;
    IRBuilder<> builder(&sum);
    auto signed_form = [&](Value *x) { return subtracts ? builder.CreateFNeg(x) : x; };
    if (left && (!right || left->hasOneUse() || !right->hasOneUse()))
        return builder.CreateFMA(left->getOperand(0), left->getOperand(1),
                                 signed_form(sum.getOperand(1)));
    return builder.CreateFMA(signed_form(right->getOperand(0)), right->getOperand(1),
                             sum.getOperand(0));
}

void settle_rounding(Function &function) {
    for (Instruction *instruction : snapshot(function)) {
        Value *a, *b, *c;
        if (match(instruction, m_Intrinsic<Intrinsic::fmuladd>(m_Value(a), m_Value(b), m_Value(c))))
            replace(instruction, IRBuilder<>(instruction).CreateFMA(a, b, c));
        else if (match(instruction, m_CombineOr(m_Intrinsic<Intrinsic::fptosi_sat>(),
                                                m_Intrinsic<Intrinsic::fptoui_sat>())))
            replace(instruction, convert_by_selects(cast<IntrinsicInst>(*instruction)));
        else if (Value *result = fused(*instruction))
            replace(instruction, result);
    }
    // With any flag left, code generators for different processors could choose differently.
    for (Instruction &instruction : instructions(function))
        if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
}

} // namespace lower::cpu
