// PTX's video instructions, which work on the bytes or halves of words. Each part is extended to
// a wider signed integer, in which the operation is exact.
#include "instruction.h"

#include <llvm/ADT/StringExtras.h>

namespace ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;
using llvm::CmpInst;

struct Field {
    unsigned bits, index;
};

Value *extract(Builder &ir, Value *word, Field field, Type type, llvm::Type *wide) {
    Value *part =
        ir.CreateTrunc(ir.CreateLShr(word, field.bits * field.index), ir.getIntNTy(field.bits));
    return ir.CreateIntCast(part, wide, type.is_signed());
}

Value *insert(Builder &ir, Value *word, Field field, Value *value) {
    unsigned place = field.bits * field.index;
    uint32_t mask = llvm::maskTrailingOnes<uint32_t>(field.bits) << place;
    Value *placed = ir.CreateShl(ir.CreateTrunc(value, ir.getInt32Ty()), place);
    placed = ir.CreateAnd(placed, mask);
    return ir.CreateOr(ir.CreateAnd(word, ~mask), placed);
}

// What an instruction does to one pair of parts.
struct Operation {
    StringRef name; // the opcode without its v and its number
    Type result, a, b;
    StringRef mode;
    bool saturates;

    explicit Operation(Instruction &in)
        : name(in.opcode.drop_front().rtrim("24")),
          result(name == "set" ? U32 : in.take_type("us")), a(in.take_type("us")),
          b(in.take_type("us")), saturates(in.take("sat")) {
        if (name == "set") mode = in.take_one({"eq", "ne", "lt", "le", "gt", "ge"});
        if (name == "shl" || name == "shr") mode = in.take_one({"clamp", "wrap"});
    }

    Value *apply(Builder &ir, Value *x, Value *y, unsigned result_bits) const {
        Value *value = exact(ir, x, y);
        return saturates ? saturate(ir, value, {result.kind, result_bits}) : value;
    }

  private:
    Value *exact(Builder &ir, Value *x, Value *y) const {
        if (name == "add") return ir.CreateAdd(x, y);
        if (name == "sub") return ir.CreateSub(x, y);
        if (name == "min") return ir.CreateBinaryIntrinsic(Intrinsic::smin, x, y);
        if (name == "max") return ir.CreateBinaryIntrinsic(Intrinsic::smax, x, y);
        if (name == "absdiff")
            return ir.CreateBinaryIntrinsic(Intrinsic::abs, ir.CreateSub(x, y), ir.getFalse());
        if (name == "avrg") { // halves are rounded away from zero
            Value *sum = ir.CreateAdd(x, y);
            Value *bias = ir.CreateZExt(ir.CreateIsNotNeg(sum), sum->getType());
            return ir.CreateAShr(ir.CreateAdd(sum, bias), 1);
        }
        if (name == "set") return ir.CreateZExt(ir.CreateICmp(relation(), x, y), x->getType());
        y = mode == "wrap" ? ir.CreateAnd(y, 31)
                           : ir.CreateBinaryIntrinsic(Intrinsic::umin, y, constant_like(y, 32));
        if (name == "shr") return ir.CreateAShr(x, y);
        // PTX keeps 34 bits of the result.
        return ir.CreateSExt(ir.CreateTrunc(ir.CreateShl(x, y), ir.getIntNTy(34)), x->getType());
    }

    CmpInst::Predicate relation() const {
        return mode == "eq"   ? CmpInst::ICMP_EQ
               : mode == "ne" ? CmpInst::ICMP_NE
               : mode == "lt" ? CmpInst::ICMP_SLT
               : mode == "le" ? CmpInst::ICMP_SLE
               : mode == "gt" ? CmpInst::ICMP_SGT
                              : CmpInst::ICMP_SGE;
    }
};

// The parts that a selector such as b3210 or h1 names, from its last digit to its first.
llvm::SmallVector<unsigned> selected(Instruction &in, StringRef selector, unsigned bits,
                                     unsigned available) {
    llvm::SmallVector<unsigned> parts;
    for (char digit : llvm::reverse(selector.drop_front())) parts.push_back(unsigned(digit - '0'));
    if (selector.front() != (bits == 8 ? 'b' : 'h') || parts.empty() ||
        *llvm::max_element(parts) >= available)
        in.refuse("the selector ." + selector + " is not valid");
    return parts;
}

Field scalar_field(Instruction &in, StringRef selector) {
    if (selector.empty()) return {32, 0};
    unsigned bits = selector.front() == 'b' ? 8 : 16;
    llvm::SmallVector<unsigned> parts = selected(in, selector, bits, 32 / bits);
    if (parts.size() != 1) in.refuse("the selector ." + selector + " is not valid");
    return {bits, parts[0]};
}

Value *scalar_source(Instruction &in, size_t index, Type type) {
    auto [selector, whole] = in.split_selector(index);
    if (whole.negated) in.refuse("a negated operand is not supported");
    return extract(in.ir, in.read(whole, U32), scalar_field(in, selector), type,
                   in.ir.getInt64Ty());
}

// d = a op b, which is then joined to c by a second operation, or merged into a part of c.
void scalar(Instruction &in) {
    Builder &ir = in.ir;
    Operation operation(in);
    auto [selector, destination] = in.split_selector(0);
    Field field = scalar_field(in, selector);
    Value *a = scalar_source(in, 1, operation.a), *b = scalar_source(in, 2, operation.b);
    Value *result = operation.apply(ir, a, b, field.bits);
    StringRef second = in.take_any({"add", "min", "max"});
    if (!second.empty()) {
        Value *c = scalar_source(in, 3, operation.result);
        Intrinsic::ID extreme = second == "min" ? Intrinsic::smin : Intrinsic::smax;
        result = second == "add" ? ir.CreateAdd(result, c)
                                 : ir.CreateBinaryIntrinsic(extreme, result, c);
    }
    in.write(destination, field.bits == 32 ? ir.CreateTrunc(result, ir.getInt32Ty())
                                           : insert(ir, in.read(3, U32), field, result));
}

// Only the plain form, a * b + c, which is the one that programs use to pick out bytes.
void multiply_add(Instruction &in) {
    in.take_type("us");
    Type a_type = in.take_type("us"), b_type = in.take_type("us");
    Value *a = scalar_source(in, 1, a_type), *b = scalar_source(in, 2, b_type);
    Value *c = scalar_source(in, 3, U32);
    in.write(in.ir.CreateTrunc(in.ir.CreateAdd(in.ir.CreateMul(a, b), c), in.ir.getInt32Ty()));
}

// Two or four lanes at once. Either source may pick its lanes from the parts of both a and b. The
// lanes that d's selector names are summed into c with .add, and else replace those of c.
void packed(Instruction &in) {
    Builder &ir = in.ir;
    Operation operation(in);
    unsigned lanes = in.opcode.ends_with("4") ? 4 : 2, bits = 32 / lanes;
    auto parts = [&](size_t index, unsigned first, unsigned available) {
        StringRef selector = in.operand(index).selector;
        return selector.empty() ? llvm::to_vector(llvm::seq(first, first + lanes))
                                : selected(in, selector, bits, available);
    };
    auto written = parts(0, 0, lanes), a = parts(1, 0, 2 * lanes), b = parts(2, lanes, 2 * lanes);
    if (a.size() != lanes || b.size() != lanes) in.refuse("a selector must name every lane");

    Value *words[] = {in.read(in.split_selector(1).second, U32),
                      in.read(in.split_selector(2).second, U32)};
    auto source = [&](unsigned part, Type type) {
        return extract(ir, words[part / lanes], {bits, part % lanes}, type, ir.getInt32Ty());
    };
    bool sums = in.take("add");
    Value *result = in.read(3, U32);
    for (unsigned lane : written) {
        Value *x = source(a[lane], operation.a), *y = source(b[lane], operation.b);
        Value *value = operation.apply(ir, x, y, bits);
        result = sums ? ir.CreateAdd(result, value) : insert(ir, result, {bits, lane}, value);
    }
    in.write(in.split_selector(0).second, result);
}

} // namespace

const Instructions VIDEO_INSTRUCTIONS = {
    {"vadd", scalar},      {"vadd2", packed},     {"vadd4", packed},      {"vsub", scalar},
    {"vsub2", packed},     {"vsub4", packed},     {"vmin", scalar},       {"vmin2", packed},
    {"vmin4", packed},     {"vmax", scalar},      {"vmax2", packed},      {"vmax4", packed},
    {"vset", scalar},      {"vset2", packed},     {"vset4", packed},      {"vabsdiff", scalar},
    {"vabsdiff2", packed}, {"vabsdiff4", packed}, {"vavrg2", packed},     {"vavrg4", packed},
    {"vshl", scalar},      {"vshr", scalar},      {"vmad", multiply_add},
};

} // namespace ptx
