// PTX's logic, shifts and bit fields.
#include "instruction.h"

namespace ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

Value *at_most(Builder &ir, Value *value, unsigned limit) {
    return ir.CreateBinaryIntrinsic(Intrinsic::umin, value, constant_like(value, limit));
}

// PTX may shift by any amount, where LLVM's result would be poison.
Value *shift(Builder &ir, llvm::Instruction::BinaryOps direction, Value *value, Value *amount) {
    unsigned bits = value->getType()->getIntegerBitWidth();
    Value *within = ir.CreateZExtOrTrunc(at_most(ir, amount, bits - 1), value->getType());
    Value *shifted = ir.CreateBinOp(direction, value, within);
    if (direction == llvm::Instruction::AShr) return shifted;
    return ir.CreateSelect(ir.CreateICmpULT(amount, constant_like(amount, bits)), shifted,
                           constant_like(value, 0));
}

Value *shift_left(Builder &ir, Value *value, Value *amount) {
    return shift(ir, llvm::Instruction::Shl, value, amount);
}

Value *shift_right(Builder &ir, Type type, Value *value, Value *amount) {
    return shift(ir, type.is_signed() ? llvm::Instruction::AShr : llvm::Instruction::LShr, value,
                 amount);
}

Value *low_bits(Builder &ir, Value *like, Value *count) {
    return ir.CreateNot(shift_left(ir, constant_like(like, -1), count));
}

// The lowest `length` bits of `value`, extended as `type` says.
Value *extend_field(Builder &ir, Type type, Value *value, Value *length) {
    Value *mask = low_bits(ir, value, length), *field = ir.CreateAnd(value, mask);
    if (!type.is_signed()) return field;
    Value *sign = ir.CreateXor(mask, ir.CreateLShr(mask, 1));
    return ir.CreateSub(ir.CreateXor(field, sign), sign);
}

Value *limit_amount(Builder &ir, StringRef mode, Value *amount) {
    return mode == "wrap" ? ir.CreateAnd(amount, 31) : at_most(ir, amount, 32);
}

template <llvm::Instruction::BinaryOps operation> void logic(Instruction &in) {
    Type type = in.take_type("bp");
    Value *a = in.read(1, type), *b = in.read(2, type);
    in.write(in.ir.CreateBinOp(operation, a, b));
}

void complement(Instruction &in) { in.write(in.ir.CreateNot(in.read(1, in.take_type("bp")))); }
void logical_not(Instruction &in) { in.write(in.ir.CreateIsNull(in.read(1, in.take_type("b")))); }

// Bit 4a + 2b + c of the table is the result for the bits a, b and c. Shannon's expansion on each
// input in turn gives f = f0 ^ (x & (f0 ^ f1)), which folds well.
Value *look_up(Builder &ir, uint64_t table, llvm::ArrayRef<Value *> inputs) {
    if (inputs.empty()) return ir.getInt32(table & 1 ? ~0u : 0u);
    uint64_t if_set = table >> (1u << (inputs.size() - 1));
    Value *if_clear = look_up(ir, table, inputs.drop_front());
    Value *change = look_up(ir, table ^ if_set, inputs.drop_front());
    return ir.CreateXor(ir.CreateAnd(inputs.front(), change), if_clear);
}

void three_input_logic(Instruction &in) {
    in.take_one({"b32"});
    in.write(look_up(in.ir, in.constant(4), {in.read(1, U32), in.read(2, U32), in.read(3, U32)}));
}

void plain_shift(Instruction &in) {
    Type type = in.take_type("bus");
    Value *a = in.read(1, type), *amount = in.read(2, U32);
    in.write(in.opcode == "shl" ? shift_left(in.ir, a, amount)
                                : shift_right(in.ir, type, a, amount));
}

void funnel_shift(Instruction &in) {
    Builder &ir = in.ir;
    in.take_one({"b32"});
    bool left = in.take_one({"l", "r"}) == "l";
    Value *low = in.read(1, U32), *high = in.read(2, U32);
    Value *amount = limit_amount(ir, in.take_one({"clamp", "wrap"}), in.read(3, U32));
    Value *shifted = ir.CreateIntrinsic(left ? Intrinsic::fshl : Intrinsic::fshr, {low->getType()},
                                        {high, low, amount});
    in.write(ir.CreateSelect(ir.CreateICmpEQ(amount, ir.getInt32(32)), left ? low : high, shifted));
}

void count_ones(Instruction &in) {
    in.write(in.ir.CreateUnaryIntrinsic(Intrinsic::ctpop, in.read(1, in.take_type("b"))));
}

void reverse_bits(Instruction &in) {
    in.write(in.ir.CreateUnaryIntrinsic(Intrinsic::bitreverse, in.read(1, in.take_type("b"))));
}

Value *leading_zeros(Builder &ir, Value *value) {
    return ir.CreateZExtOrTrunc(ir.CreateBinaryIntrinsic(Intrinsic::ctlz, value, ir.getFalse()),
                                ir.getInt32Ty());
}

void count_leading_zeros(Instruction &in) {
    in.write(leading_zeros(in.ir, in.read(1, in.take_type("b"))));
}

// The place of the highest bit that is not a sign bit, or -1.
void find_highest_bit(Instruction &in) {
    Builder &ir = in.ir;
    Type type = in.take_type("us");
    Value *a = in.read(1, type);
    if (type.is_signed()) a = ir.CreateXor(a, ir.CreateAShr(a, type.bits - 1));
    Value *zeros = leading_zeros(ir, a);
    in.write(in.take("shiftamt") ? ir.CreateSelect(ir.CreateIsNull(a), ir.getInt32(~0u), zeros)
                                 : ir.CreateSub(ir.getInt32(type.bits - 1), zeros));
}

void find_nth_set_bit(Instruction &in) {
    in.take_one({"b32"});
    in.write(in.call("__aw_nth_set_bit", in.ir.getInt32Ty(),
                     {in.read(1, U32), in.read(2, U32), in.read(3, S32)}));
}

// A field's position or length, of which the 32-bit instructions read only the lowest byte.
Value *field_operand(Instruction &in, size_t index) {
    return in.ir.CreateAnd(in.read(index, U32), 0xff);
}

void extract_field(Instruction &in) {
    Type type = in.take_type("us");
    Value *a = in.read(1, type), *shifted = shift_right(in.ir, type, a, field_operand(in, 2));
    in.write(extend_field(in.ir, type, shifted, field_operand(in, 3)));
}

void insert_field(Instruction &in) {
    Builder &ir = in.ir;
    Type type = in.take_type("b");
    Value *field = in.read(1, type), *into = in.read(2, type), *position = field_operand(in, 3);
    Value *mask = shift_left(ir, low_bits(ir, into, field_operand(in, 4)), position);
    Value *change = ir.CreateXor(shift_left(ir, field, position), into);
    in.write(ir.CreateXor(ir.CreateAnd(change, mask), into));
}

void make_mask(Instruction &in) {
    in.take_one({"b32"});
    StringRef mode = in.take_one({"clamp", "wrap"});
    Value *position = limit_amount(in.ir, mode, in.read(1, U32));
    Value *length = limit_amount(in.ir, mode, in.read(2, U32));
    in.write(shift_left(in.ir, low_bits(in.ir, length, length), position));
}

void extend(Instruction &in) {
    Type type = in.take_type("us");
    Value *length = limit_amount(in.ir, in.take_one({"clamp", "wrap"}), in.read(2, U32));
    in.write(extend_field(in.ir, type, in.read(1, type), length));
}

// Each named mode of prmt has four selectors, of which c's two lowest bits choose one.
const llvm::StringMap<uint64_t> PERMUTATION_MODES = {
    {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670},
    {"rc8", 0x3333'2222'1111'0000}, {"ecl", 0x3333'3222'3211'3210},
    {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010}};

// Each nibble of the selector picks one of the eight bytes, or with its top bit that byte's sign.
void permute_bytes(Instruction &in) {
    Builder &ir = in.ir;
    in.take_one({"b32"});
    Value *low = in.read(1, U32), *high = in.read(2, U32), *selector = in.read(3, U32);
    StringRef mode = in.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    if (!mode.empty()) {
        Value *place = ir.CreateZExt(ir.CreateShl(ir.CreateAnd(selector, 3), 4), ir.getInt64Ty());
        selector = ir.CreateTrunc(ir.CreateLShr(ir.getInt64(PERMUTATION_MODES.at(mode)), place),
                                  ir.getInt32Ty());
    }
    Value *result = ir.getInt32(0);
    for (unsigned i = 0; i < 4; i++) {
        Value *nibble = ir.CreateLShr(selector, 4 * i);
        Value *word = ir.CreateSelect(ir.CreateIsNull(ir.CreateAnd(nibble, 4)), low, high);
        Value *place = ir.CreateShl(ir.CreateAnd(nibble, 3), 3);
        Value *byte = ir.CreateTrunc(ir.CreateLShr(word, place), ir.getInt8Ty());
        Value *sign = ir.CreateAShr(byte, 7);
        byte = ir.CreateSelect(ir.CreateIsNull(ir.CreateAnd(nibble, 8)), byte, sign);
        result = ir.CreateOr(ir.CreateShl(ir.CreateZExt(byte, ir.getInt32Ty()), 8 * i), result);
    }
    in.write(result);
}

} // namespace

const Instructions BIT_INSTRUCTIONS = {
    {"and", logic<llvm::Instruction::And>},
    {"or", logic<llvm::Instruction::Or>},
    {"xor", logic<llvm::Instruction::Xor>},
    {"not", complement},
    {"cnot", logical_not},
    {"lop3", three_input_logic},
    {"shl", plain_shift},
    {"shr", plain_shift},
    {"shf", funnel_shift},
    {"popc", count_ones},
    {"brev", reverse_bits},
    {"clz", count_leading_zeros},
    {"bfind", find_highest_bit},
    {"fns", find_nth_set_bit},
    {"bfe", extract_field},
    {"bfi", insert_field},
    {"bmsk", make_mask},
    {"szext", extend},
    {"prmt", permute_bytes},
};

} // namespace ptx
