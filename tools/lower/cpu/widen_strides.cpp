// The bases and guards of strided values. A base is the value that lane 0 would have, whether or
// not it runs, so working it out must never trap or give poison.
#include "cpu/widen.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/PatternMatch.h>

namespace lower::cpu {
using namespace PatternMatch;

// base + lane * stride
Value *Widener::ramp(Value *base, int64_t stride) {
    const bool is_pointer = base->getType()->isPointerTy();
    Type *type = is_pointer ? builder.getInt64Ty() : base->getType();
    SmallVector<Constant *> steps;
    for (unsigned lane = 0; lane < lanes; lane++)
        steps.push_back(ConstantInt::getSigned(type, lane * stride));
    Constant *offsets = ConstantVector::get(steps);
    return is_pointer ? builder.CreatePtrAdd(base, offsets)
                      : builder.CreateAdd(splat(base), offsets);
}

Value *Widener::does_not_wrap(Value *base, int64_t stride, bool is_signed) {
    if (!stride) return builder.getTrue();
    const unsigned bits = base->getType()->getIntegerBitWidth();
    const APInt span(bits, uint64_t((lanes - 1) * stride), true);
    const APInt lowest = is_signed ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
    if (stride > 0)
        return builder.CreateICmp(is_signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, base,
                                  builder.getInt(lowest - 1 - span));
    return builder.CreateICmp(is_signed ? CmpInst::ICMP_SGE : CmpInst::ICMP_UGE, base,
                              builder.getInt(lowest - span));
}

// What must hold, besides the operands' own guards. It may also give a base of its own.
Value *Widener::guard_for(Instruction &instruction, Value *&base) {
    Value *holds = builder.getTrue();
    const int64_t left = shapes.of(instruction.getOperand(0)).stride;
    Value *own = wide(instruction.getOperand(0)).scalar;
    if (isa<ZExtInst, SExtInst>(instruction)) {
        // No lane that runs is negative, but lane 0 may be.
        const bool is_signed = isa<SExtInst>(instruction) || instruction.hasNonNeg();
        if (is_signed) base = builder.CreateSExt(own, instruction.getType());
        return does_not_wrap(own, left, is_signed);
    }
    if (!isa<BinaryOperator, MinMaxIntrinsic>(instruction) || match(&instruction, m_Not(m_Value())))
        return holds;

    const int64_t right = shapes.of(instruction.getOperand(1)).stride, stride = left + right;
    Value *other = wide(instruction.getOperand(1)).scalar;
    Type *type = instruction.getType();
    if (match(&instruction, m_AddLike(m_Value(), m_Value()))) {
        base = builder.CreateAdd(own, other);
        return holds;
    }
    if (instruction.isShift() && !isa<Constant>(other)) {
        Value *fits =
            builder.CreateICmpULT(other, ConstantInt::get(type, type->getIntegerBitWidth()));
        Value *count = builder.CreateSelect(fits, other, Constant::getNullValue(type));
        base = builder.CreateBinOp(cast<BinaryOperator>(instruction).getOpcode(), own, count);
        return fits;
    }
    if (!instruction.isIntDivRem() && (!stride || instruction.getOpcode() == Instruction::Sub))
        return holds;
    Value *span = ConstantInt::getSigned(type, (lanes - 1) * stride);
    if (instruction.isIntDivRem()) { // all lanes must have the same quotient
        Value *zero = Constant::getNullValue(type);
        holds = all_hold(builder.CreateICmpSGT(other, zero), builder.CreateICmpSGE(own, zero));
        Value *divisor =
            builder.CreateBinaryIntrinsic(Intrinsic::umax, other, ConstantInt::get(type, 1));
        Value *rest = builder.CreateURem(own, divisor);
        const unsigned opcode = instruction.getOpcode();
        const bool is_rest = opcode == Instruction::URem || opcode == Instruction::SRem;
        base = is_rest ? rest : builder.CreateUDiv(own, divisor);
        holds = all_hold(holds, does_not_wrap(own, stride, true));
        return all_hold(holds, builder.CreateICmpULT(builder.CreateAdd(rest, span), other));
    }
    if (right) std::swap(own, other);
    if (auto *clamp = dyn_cast<MinMaxIntrinsic>(&instruction)) { // the bound must not bite
        const auto within = CmpInst::getNonStrictPredicate(clamp->getPredicate());
        base = own;
        holds = all_hold(does_not_wrap(own, stride, clamp->isSigned()),
                         builder.CreateICmp(within, own, other));
        return all_hold(holds, builder.CreateICmp(within, builder.CreateAdd(own, span), other));
    }

    // Where the base has zeros in the bits of `span`, those bits hold just the lane's number.
    auto is_clear = [&](Value *bits) {
        return builder.CreateIsNull(builder.CreateAnd(bits, span));
    };
    const bool keeps_a_stride = shapes.of(&instruction).stride;
    switch (instruction.getOpcode()) {
    case Instruction::LShr:
    case Instruction::AShr:
        return keeps_a_stride
                   ? does_not_wrap(own, stride, instruction.getOpcode() == Instruction::AShr)
                   : is_clear(own);
    case Instruction::And:
        return is_clear(keeps_a_stride ? builder.CreateOr(own, builder.CreateNot(other)) : own);
    case Instruction::Or:
    case Instruction::Xor: return is_clear(builder.CreateOr(own, other));
    default: return holds;
    }
}

void Widener::add_base(Instruction &instruction, Wide &result) {
    result.guard = guard_for(instruction, result.scalar);
    for (Value *operand : instruction.operand_values())
        if (Value *guard = wide(operand).guard) result.guard = all_hold(result.guard, guard);
    if (result.scalar) return;
    Instruction *base = copy(instruction, [&](Value *operand) { return wide(operand).scalar; });
    base->dropPoisonGeneratingAnnotations();
    base->dropUBImplyingAttrsAndMetadata();
    result.scalar = base;
    // Such as the count of the leading zeros of 0, which a lane that does not run may have.
    if (isa<CallInst>(base)) result.scalar = builder.CreateFreeze(base);
}

// For a value that comes back from the frame, where it was probably strided.
void Widener::find_base(LoadInst &load, Wide &loaded) {
    const int64_t stride = shapes.of(&load).stride;
    loaded.vector = builder.CreateFreeze(loaded.vector);
    Value *lane = first_lane();
    Value *place = builder.CreateGEP(load.getType(), wide(load.getPointerOperand()).scalar, lane);
    Value *first = builder.CreateFreeze(builder.CreateLoad(load.getType(), place));
    const bool is_pointer = first->getType()->isPointerTy();
    Type *type = is_pointer ? builder.getInt64Ty() : first->getType();
    Value *back = builder.CreateMul(builder.CreateZExtOrTrunc(lane, type),
                                    ConstantInt::getSigned(type, -stride));
    loaded.scalar = is_pointer ? builder.CreatePtrAdd(first, back) : builder.CreateAdd(first, back);
    Value *differs = builder.CreateICmpNE(loaded.vector, ramp(loaded.scalar, stride));
    loaded.guard = builder.CreateNot(any(builder.CreateAnd(mask, differs)));
}

} // namespace lower::cpu
