// PTX's floating-point arithmetic, in f16, f16x2, f32 and f64.
#include "rounding.h"

#include <llvm/Support/MathExtras.h>

namespace ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;
using Operands = llvm::ArrayRef<Value *>;

Value *real_like(Value *like, double value) {
    return llvm::ConstantFP::get(like->getType(), value);
}

// Reads the operands and writes the result, with what .ftz and .sat do to them.
void apply(Instruction &in, size_t count, llvm::function_ref<Value *(Operands)> operation) {
    Type type = in.take_type("f");
    bool flushes = in.take("ftz");
    llvm::SmallVector<Value *, 3> operands;
    for (size_t i = 1; i <= count; i++) {
        Value *value = in.read(i, type);
        operands.push_back(flushes ? flush_subnormal(in.ir, value) : value);
    }
    Value *result = operation(operands);
    if (flushes) result = flush_subnormal(in.ir, result);
    in.write(in.take("sat") ? clamp_to_unit(in.ir, result) : result);
}

// Rounding twice in one direction is the same as rounding once, so floats go by way of doubles.
Value *directed(Instruction &in, StringRef function, Operands operands, aw_rounding rounding) {
    Builder &ir = in.ir;
    Type type{Type::FLOAT, operands[0]->getType()->getScalarSizeInBits()};
    if (type.bits == 16) in.refuse("halves round only to the nearest");
    llvm::SmallVector<Value *> arguments;
    for (Value *operand : operands) arguments.push_back(ir.CreateFPExt(operand, ir.getDoubleTy()));
    arguments.push_back(ir.getInt32(rounding));
    Value *result = in.call(function, ir.getDoubleTy(), arguments);
    return convert_to_floating(ir, result, {Type::FLOAT, 64}, type, rounding);
}

Value *quotient(Instruction &in, Value *a, Value *b) {
    if (aw_rounding rounding = take_rounding(in))
        return directed(in, "__aw_directed_quotient", {a, b}, rounding);
    return in.ir.CreateFDiv(a, b);
}

void add_or_subtract(Instruction &in) {
    apply(in, 2, [&](Operands x) {
        Value *b = in.opcode == "sub" ? in.ir.CreateFNeg(x[1]) : x[1];
        if (aw_rounding rounding = take_rounding(in))
            return directed(in, "__aw_directed_sum", {x[0], b}, rounding);
        return in.ir.CreateFAdd(x[0], b);
    });
}

void multiply(Instruction &in) {
    apply(in, 2, [&](Operands x) {
        if (aw_rounding rounding = take_rounding(in))
            return directed(in, "__aw_directed_product", x, rounding);
        return in.ir.CreateFMul(x[0], x[1]);
    });
}

void fused_multiply_add(Instruction &in) {
    apply(in, 3, [&](Operands x) -> Value * {
        if (aw_rounding rounding = take_rounding(in))
            return directed(in, "__aw_directed_fma", x, rounding);
        return in.ir.CreateIntrinsic(Intrinsic::fma, {x[0]->getType()}, x);
    });
}

Value *primitive(Instruction &in, StringRef name, Value *single) {
    return in.call(name, in.ir.getFloatTy(), {single});
}

void divide(Instruction &in) {
    apply(in, 2, [&](Operands x) {
        in.take("full");
        if (!x[0]->getType()->isFloatTy() || !in.take("approx")) return quotient(in, x[0], x[1]);
        // As on NVIDIA's GPUs, a divisor above 2^126 gives zero.
        Value *reciprocal = flush_subnormal(in.ir, primitive(in, "__aw_rcp_approx", x[1]));
        return in.ir.CreateFMul(x[0], reciprocal);
    });
}

void reciprocal(Instruction &in) {
    apply(in, 1, [&](Operands x) {
        if (in.take("approx") && x[0]->getType()->isFloatTy())
            return primitive(in, "__aw_rcp_approx", x[0]);
        return quotient(in, real_like(x[0], 1), x[0]);
    });
}

void square_root(Instruction &in) {
    apply(in, 1, [&](Operands x) -> Value * {
        in.take("approx");
        if (aw_rounding rounding = take_rounding(in))
            return directed(in, "__aw_directed_root", x, rounding);
        return in.ir.CreateUnaryIntrinsic(Intrinsic::sqrt, x[0]);
    });
}

// tanh x = 1 - 2 / (e^2x + 1), which cancels near zero. There, x itself is within 2^-13.
Value *hyperbolic_tangent(Instruction &in, Value *x) {
    Builder &ir = in.ir;
    Value *size = ir.CreateUnaryIntrinsic(Intrinsic::fabs, x), *one = real_like(x, 1);
    Value *exponent = ir.CreateFMul(size, real_like(x, 2 * llvm::numbers::log2e));
    Value *power = primitive(in, "__aw_exp2_approx", exponent);
    Value *fraction = primitive(in, "__aw_rcp_approx", ir.CreateFAdd(power, one));
    Value *result = ir.CreateFSub(one, ir.CreateFAdd(fraction, fraction));
    Value *is_small = ir.CreateFCmpOLT(size, real_like(x, 0x1p-6));
    return ir.CreateSelect(is_small, x, ir.CreateCopySign(result, x));
}

Value *approximation(Instruction &in, Value *x) {
    Builder &ir = in.ir;
    llvm::Type *type = x->getType();
    if (type->isVectorTy()) {
        for (uint64_t i = 0; i < 2; i++)
            x = ir.CreateInsertElement(x, approximation(in, ir.CreateExtractElement(x, i)), i);
        return x;
    }
    if (type->isHalfTy())
        return ir.CreateFPTrunc(approximation(in, ir.CreateFPExt(x, ir.getFloatTy())), type);
    if (type->isDoubleTy()) {
        if (in.opcode != "rsqrt") in.refuse("the type .f64 is not supported");
        return ir.CreateFDiv(real_like(x, 1), ir.CreateUnaryIntrinsic(Intrinsic::sqrt, x));
    }
    if (in.opcode == "tanh") return hyperbolic_tangent(in, x);
    StringRef name = in.opcode == "ex2" ? "exp2" : in.opcode == "lg2" ? "log2" : in.opcode;
    return primitive(in, "__aw_" + name.str() + "_approx", x);
}

void approximate(Instruction &in) {
    in.take_one({"approx"});
    apply(in, 1, [&](Operands x) { return approximation(in, x[0]); });
}

// -0 is less than +0, and a NaN loses to a number unless .NaN is given.
void min_or_max(Instruction &in) {
    bool greatest = in.opcode == "max";
    Intrinsic::ID id = in.take("NaN") ? (greatest ? Intrinsic::maximum : Intrinsic::minimum)
                                      : (greatest ? Intrinsic::maximumnum : Intrinsic::minimumnum);
    apply(in, 2, [&](Operands x) { return in.ir.CreateBinaryIntrinsic(id, x[0], x[1]); });
}

void absolute(Instruction &in) {
    apply(in, 1, [&](Operands x) { return in.ir.CreateUnaryIntrinsic(Intrinsic::fabs, x[0]); });
}

void negate(Instruction &in) {
    apply(in, 1, [&](Operands x) { return in.ir.CreateFNeg(x[0]); });
}

void copy_sign(Instruction &in) {
    apply(in, 2, [&](Operands x) { return in.ir.CreateCopySign(x[1], x[0]); });
}

// PTX counts zero as normal.
const llvm::StringMap<llvm::FPClassTest> CLASSES = {
    {"finite", llvm::fcFinite},  {"infinite", llvm::fcInf},
    {"number", ~llvm::fcNan},    {"normal", llvm::fcNormal | llvm::fcZero},
    {"notanumber", llvm::fcNan}, {"subnormal", llvm::fcSubnormal}};

void test_class(Instruction &in) {
    StringRef name =
        in.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    Type type = in.take_type("f");
    if (type.bits == 16) in.refuse("halves are not supported");
    in.write(in.ir.createIsFPClass(in.read(1, type), CLASSES.at(name)));
}

} // namespace

Value *flush_subnormal(Builder &ir, Value *value) {
    return ir.CreateSelect(ir.createIsFPClass(value, llvm::fcSubnormal),
                           ir.CreateCopySign(real_like(value, 0), value), value);
}

// NaN and -0 become +0.
Value *clamp_to_unit(Builder &ir, Value *value) {
    Value *zero = real_like(value, 0), *one = real_like(value, 1);
    value = ir.CreateSelect(ir.CreateFCmpOGT(value, zero), value, zero);
    return ir.CreateSelect(ir.CreateFCmpOLT(value, one), value, one);
}

const Instructions FLOATING_INSTRUCTIONS = {
    {"add", add_or_subtract},    {"sub", add_or_subtract},    {"mul", multiply},
    {"fma", fused_multiply_add}, {"mad", fused_multiply_add}, {"div", divide},
    {"rcp", reciprocal},         {"sqrt", square_root},       {"rsqrt", approximate},
    {"sin", approximate},        {"cos", approximate},        {"lg2", approximate},
    {"ex2", approximate},        {"tanh", approximate},       {"min", min_or_max},
    {"max", min_or_max},         {"abs", absolute},           {"neg", negate},
    {"copysign", copy_sign},     {"testp", test_class},
};

} // namespace ptx
