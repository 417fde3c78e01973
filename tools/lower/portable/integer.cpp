// PTX's integer arithmetic.
#include "carry.h"
#include "instruction.h"

namespace ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

Value *widen(Builder &ir, Value *value, Type type, unsigned bits) {
    return ir.CreateIntCast(value, ir.getIntNTy(bits), type.is_signed());
}

// a + b or a - b, with whatever .sat, .cc and a final c in the opcode ask for.
Value *sum(Instruction &in, bool subtracts, Value *a, Value *b) {
    Builder &ir = in.ir;
    if (in.take("sat"))
        return ir.CreateBinaryIntrinsic(subtracts ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, a,
                                        b);
    Value *carry_out = ir.getFalse();
    auto accumulate = [&](Value *term) {
        Value *next = subtracts ? ir.CreateSub(a, term) : ir.CreateAdd(a, term);
        Value *wrapped = subtracts ? ir.CreateICmpULT(a, term) : ir.CreateICmpULT(next, term);
        carry_out = ir.CreateOr(wrapped, carry_out);
        a = next;
    };
    accumulate(b);
    if (in.opcode.ends_with("c")) {
        Value *carry_in = ir.CreateLoad(ir.getInt1Ty(), carry_flag(in.module()));
        accumulate(ir.CreateZExt(carry_in, a->getType()));
    }
    if (in.take("cc")) ir.CreateStore(carry_out, carry_flag(in.module()));
    return a;
}

void add_or_subtract(Instruction &in) {
    Type type = in.take_type("us");
    Value *a = in.read(1, type), *b = in.read(2, type);
    in.write(sum(in, in.opcode.starts_with("sub"), a, b));
}

// mul, mad, madc, mul24 and mad24.
void multiply(Instruction &in) {
    Builder &ir = in.ir;
    Type type = in.take_type("us");
    StringRef part = in.take_one({"lo", "hi", "wide"});
    bool has_24_bits = in.opcode.ends_with("24");
    auto factor = [&](size_t index) {
        Value *value = in.read(index, type);
        if (has_24_bits) value = widen(ir, value, type, 24);
        return widen(ir, value, type, part == "lo" ? type.bits : 2 * type.bits);
    };
    Value *a = factor(1), *b = factor(2), *product = ir.CreateMul(a, b);
    if (part == "hi")
        product = ir.CreateTrunc(ir.CreateLShr(product, has_24_bits ? 16 : type.bits),
                                 in.llvm_type(type));
    if (part == "wide") type.bits *= 2;
    in.write(in.opcode.starts_with("mad") ? sum(in, false, product, in.read(3, type)) : product);
}

// A GPU does not trap on a divisor of zero, or on the most negative number divided by -1.
void divide(Instruction &in) {
    Builder &ir = in.ir;
    Type type = in.take_type("us");
    Value *a = in.read(1, type), *b = in.read(2, type), *all_ones = constant_like(a, -1);
    Value *by_zero = ir.CreateIsNull(b);
    Value *negates = type.is_signed() ? ir.CreateICmpEQ(b, all_ones) : ir.getFalse();
    a = ir.CreateSelect(negates, ir.CreateNeg(a), a);
    b = ir.CreateSelect(ir.CreateOr(by_zero, negates), constant_like(b, 1), b);
    Value *result = in.opcode == "div"
                        ? (type.is_signed() ? ir.CreateSDiv(a, b) : ir.CreateUDiv(a, b))
                        : (type.is_signed() ? ir.CreateSRem(a, b) : ir.CreateURem(a, b));
    in.write(ir.CreateSelect(by_zero, all_ones, result));
}

Value *extreme(Builder &ir, bool greatest, Type type, Value *a, Value *b) {
    Intrinsic::ID id = type.is_signed() ? (greatest ? Intrinsic::smax : Intrinsic::smin)
                                        : (greatest ? Intrinsic::umax : Intrinsic::umin);
    return ir.CreateBinaryIntrinsic(id, a, b);
}

void min_or_max(Instruction &in) {
    Type type = in.take_type("us");
    Value *a = in.read(1, type), *b = in.read(2, type);
    in.write(extreme(in.ir, in.opcode == "max", type, a, b));
}

void sum_of_absolute_difference(Instruction &in) {
    Type type = in.take_type("us");
    Value *a = in.read(1, type), *b = in.read(2, type), *c = in.read(3, type);
    Value *most = extreme(in.ir, true, type, a, b), *least = extreme(in.ir, false, type, a, b);
    in.write(in.ir.CreateAdd(in.ir.CreateSub(most, least), c));
}

void absolute(Instruction &in) {
    Value *a = in.read(1, in.take_type("s"));
    in.write(in.ir.CreateBinaryIntrinsic(Intrinsic::abs, a, in.ir.getFalse()));
}

void negate(Instruction &in) { in.write(in.ir.CreateNeg(in.read(1, in.take_type("s")))); }

// dp4a multiplies four bytes by four bytes, and dp2a two halves by two of b's bytes.
void dot_product(Instruction &in) {
    Builder &ir = in.ir;
    unsigned terms = in.opcode == "dp4a" ? 4 : 2;
    unsigned first_byte = terms == 2 && in.take_one({"lo", "hi"}) == "hi" ? 2 : 0;
    Type a_type = in.take_type("us"), b_type = in.take_type("us");
    Value *a = in.read(1, U32), *b = in.read(2, U32), *total = in.read(3, U32);
    auto element = [&](Value *word, Type type, unsigned bits, unsigned index) {
        return widen(ir, widen(ir, ir.CreateLShr(word, bits * index), type, bits), type, 32);
    };
    for (unsigned i = 0; i < terms; i++) {
        Value *x = element(a, a_type, 32 / terms, i), *y = element(b, b_type, 8, first_byte + i);
        total = ir.CreateAdd(total, ir.CreateMul(x, y));
    }
    in.write(total);
}

} // namespace

const Instructions INTEGER_INSTRUCTIONS = {
    {"add", add_or_subtract}, {"addc", add_or_subtract},
    {"sub", add_or_subtract}, {"subc", add_or_subtract},
    {"mul", multiply},        {"mul24", multiply},
    {"mad", multiply},        {"madc", multiply},
    {"mad24", multiply},      {"div", divide},
    {"rem", divide},          {"min", min_or_max},
    {"max", min_or_max},      {"sad", sum_of_absolute_difference},
    {"abs", absolute},        {"neg", negate},
    {"dp2a", dot_product},    {"dp4a", dot_product},
};

} // namespace ptx
