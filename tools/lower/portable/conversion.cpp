// PTX's mov and cvt.
#include "rounding.h"

#include <cmath>

namespace ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

constexpr int64_t CANONICAL_16_BIT_NAN = 0x7fff;

Value *bits_of(Builder &ir, Value *value) {
    return ir.CreateBitCast(value, ir.getIntNTy(value->getType()->getScalarSizeInBits()));
}

// Half and bfloat16 values become floats, exactly. The rest stay as they are.
Value *at_least_single(Builder &ir, Value *value, Type type) {
    if (type.kind == Type::BFLOAT)
        return ir.CreateBitCast(ir.CreateShl(ir.CreateZExt(value, ir.getInt32Ty()), 16),
                                ir.getFloatTy());
    return value->getType()->isHalfTy() ? ir.CreateFPExt(value, ir.getFloatTy()) : value;
}

Value *saturating_integer(Builder &ir, Value *value, Type to) {
    return ir.CreateIntrinsic(to.is_signed() ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                              {ir.getIntNTy(to.bits), value->getType()}, {value});
}

// The nearest value, and on which side of the exact one it lies.
struct Nearest {
    Value *value, *is_above, *is_below;
};

Nearest nearest_to_integer(Builder &ir, Value *exact, Type from, Type to) {
    llvm::Type *type = to.in(ir.getContext());
    bool is_signed = from.is_signed();
    Value *value = is_signed ? ir.CreateSIToFP(exact, type) : ir.CreateUIToFP(exact, type);
    Value *back = saturating_integer(ir, value, from);
    // Rounding up from the greatest integers leaves their range, so `back` cannot show it.
    Value *limit = llvm::ConstantFP::get(type, std::ldexp(1.0, int(from.bits - is_signed)));
    Value *above = is_signed ? ir.CreateICmpSGT(back, exact) : ir.CreateICmpUGT(back, exact);
    return {value, ir.CreateOr(ir.CreateFCmpOGE(value, limit), above),
            is_signed ? ir.CreateICmpSLT(back, exact) : ir.CreateICmpULT(back, exact)};
}

Value *nearest_bfloat(Builder &ir, Value *single) {
    Value *bits = bits_of(ir, single);
    Value *tie_to_even =
        ir.CreateAdd(ir.CreateAnd(ir.CreateLShr(bits, 16), 1), ir.getInt32(0x7fff));
    return ir.CreateTrunc(ir.CreateLShr(ir.CreateAdd(bits, tie_to_even), 16), ir.getInt16Ty());
}

Nearest nearest_to_floating(Builder &ir, Value *exact, Type to) {
    Value *value = to.kind == Type::BFLOAT ? nearest_bfloat(ir, exact)
                                           : ir.CreateFPTrunc(exact, to.in(ir.getContext()));
    Value *back = ir.CreateFPExt(at_least_single(ir, value, to), exact->getType());
    return {value, ir.CreateFCmpOGT(back, exact), ir.CreateFCmpOLT(back, exact)};
}

// If the nearest value is on the wrong side, its neighbour is the answer. Neighbours differ by one
// in their bits, through the subnormals and up to infinity.
Value *direct(Builder &ir, Nearest nearest, aw_rounding rounding) {
    if (rounding == AW_TO_NEAREST) return nearest.value;
    Value *bits = bits_of(ir, nearest.value), *negative = ir.CreateIsNeg(bits);
    Value *too_large = ir.CreateSelect(negative, nearest.is_below, nearest.is_above);
    Value *is_wrong = rounding == AW_TOWARD_ZERO ? too_large
                      : rounding == AW_DOWNWARD  ? nearest.is_above
                                                 : nearest.is_below;
    Value *step = ir.CreateSelect(too_large, constant_like(bits, -1), constant_like(bits, 1));
    bits = ir.CreateSelect(is_wrong, ir.CreateAdd(bits, step), bits);
    return ir.CreateBitCast(bits, nearest.value->getType());
}

// Truncates, and sets the last bit if anything was lost. A second rounding to two or more bits
// fewer then gives what a single rounding would have.
Value *round_to_odd(Builder &ir, Nearest nearest) {
    Value *bits = bits_of(ir, direct(ir, nearest, AW_TOWARD_ZERO));
    Value *inexact =
        ir.CreateZExt(ir.CreateOr(nearest.is_above, nearest.is_below), bits->getType());
    return ir.CreateBitCast(ir.CreateOr(bits, inexact), nearest.value->getType());
}

Value *round_to_integral(Instruction &in, StringRef rounding, Value *value) {
    return in.ir.CreateUnaryIntrinsic(rounding == "rni"   ? Intrinsic::roundeven
                                      : rounding == "rzi" ? Intrinsic::trunc
                                      : rounding == "rmi" ? Intrinsic::floor
                                                          : Intrinsic::ceil,
                                      value);
}

Value *integer_to_integer(Instruction &in, Type to, Type from) {
    Builder &ir = in.ir;
    Value *value = in.read(1, from);
    if (in.take("sat")) {
        llvm::Type *wider = ir.getIntNTy(2 * std::max(from.bits, to.bits));
        value = saturate(ir, ir.CreateIntCast(value, wider, from.is_signed()), to);
    }
    return ir.CreateIntCast(value, in.llvm_type(to), from.is_signed());
}

Value *floating_to_integer(Instruction &in, Type to, Type from) {
    Builder &ir = in.ir;
    Value *value = at_least_single(ir, in.read(1, from), from);
    if (in.take("ftz") && from.bits == 32) value = flush_subnormal(ir, value);
    in.take("sat"); // it always does
    StringRef rounding = in.take_one({"rni", "rzi", "rmi", "rpi"});
    if (rounding != "rzi") value = round_to_integral(in, rounding, value);
    Value *result = saturating_integer(ir, value, to);
    // NaN gives zero only where neither side has 64 bits.
    if (from.bits < 64 && to.bits < 64) return result;
    return ir.CreateSelect(ir.CreateFCmpUNO(value, value),
                           ir.getInt(llvm::APInt::getSignMask(to.bits)), result);
}

Value *to_floating(Instruction &in, Type to, Type from) {
    Builder &ir = in.ir;
    aw_rounding rounding = take_rounding(in);
    StringRef integral = from.is_floating() ? in.take_any({"rni", "rzi", "rmi", "rpi"}) : "";
    bool flushes = in.take("ftz"), saturates = to.kind == Type::FLOAT && in.take("sat");
    Type lane{to.kind, to.bits};
    auto convert = [&](size_t index) {
        Value *value = in.read(index, from);
        Type type = from;
        if (from.is_floating() && from.bits == 16) {
            value = at_least_single(ir, value, from);
            type = F32;
        }
        if (flushes && from.kind == Type::FLOAT && from.bits == 32)
            value = flush_subnormal(ir, value);
        if (!integral.empty()) value = round_to_integral(in, integral, value);
        value = convert_to_floating(ir, value, type, lane, rounding);
        if (flushes && to.bits == 32) value = flush_subnormal(ir, value);
        return saturates ? clamp_to_unit(ir, value) : value;
    };
    if (to.lanes == 1) return convert(1);
    Value *pair = llvm::PoisonValue::get(in.llvm_type(to));
    pair = ir.CreateInsertElement(pair, convert(1), 1);
    return ir.CreateInsertElement(pair, convert(2), uint64_t(0));
}

void convert(Instruction &in) {
    Type to = in.take_type("usfh"), from = in.take_type("usfh");
    if (from.lanes != 1) in.refuse("its source must be a scalar");
    Value *result = to.is_floating()     ? to_floating(in, to, from)
                    : from.is_floating() ? floating_to_integer(in, to, from)
                                         : integer_to_integer(in, to, from);
    in.write(result, to.is_signed());
}

void move(Instruction &in) { in.write(in.read(1, in.take_type("busfp"))); }

} // namespace

aw_rounding take_rounding(Instruction &in) {
    StringRef name = in.take_any({"rn", "rz", "rm", "rp"});
    return name == "rz"   ? AW_TOWARD_ZERO
           : name == "rm" ? AW_DOWNWARD
           : name == "rp" ? AW_UPWARD
                          : AW_TO_NEAREST;
}

Value *convert_to_floating(Builder &ir, Value *value, Type from, Type to, aw_rounding rounding) {
    if (from.is_floating() && to.bits >= from.bits)
        return ir.CreateFPExt(value, to.in(ir.getContext()));
    auto nearest = [&](Type type) {
        return from.is_floating() ? nearest_to_floating(ir, value, type)
                                  : nearest_to_integer(ir, value, from, type);
    };
    if (to.bits >= 32) return direct(ir, nearest(to), rounding);

    Value *single = value->getType()->isFloatTy() ? value : round_to_odd(ir, nearest(F32));
    Value *result = direct(ir, nearest_to_floating(ir, single, to), rounding);
    Value *nan = ir.CreateBitCast(ir.getInt16(CANONICAL_16_BIT_NAN), result->getType());
    return ir.CreateSelect(ir.CreateFCmpUNO(single, single), nan, result);
}

const Instructions CONVERSION_INSTRUCTIONS = {{"cvt", convert}, {"mov", move}};

} // namespace ptx
