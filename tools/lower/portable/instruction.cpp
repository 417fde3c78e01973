#include "instruction.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/IR/Module.h>

namespace ptx {

std::optional<Type> Type::named(StringRef name) {
    if (name == "pred") return PRED;
    unsigned lanes = name.consume_back("x2") ? 2 : 1, bits = 0;
    if (name == "f16") return Type{FLOAT, 16, lanes};
    if (name == "bf16") return Type{BFLOAT, 16, lanes};
    if (lanes != 1 || name.empty() || !StringRef("busf").contains(name[0]) ||
        name.drop_front().getAsInteger(10, bits))
        return std::nullopt;
    bool exists = bits == 32 || bits == 64 || (name[0] != FLOAT && (bits == 8 || bits == 16));
    return exists ? std::optional(Type{Kind(name[0]), bits}) : std::nullopt;
}

llvm::Type *Type::in(llvm::LLVMContext &context) const {
    llvm::Type *lane = kind != FLOAT ? llvm::Type::getIntNTy(context, bits)
                       : bits == 16  ? llvm::Type::getHalfTy(context)
                       : bits == 32  ? llvm::Type::getFloatTy(context)
                                     : llvm::Type::getDoubleTy(context);
    return lanes == 1 ? lane : llvm::FixedVectorType::get(lane, lanes);
}

static llvm::IntegerType *integer_as_wide_as(llvm::Type *type) {
    auto bits = type->isPointerTy() ? 64 : unsigned(type->getPrimitiveSizeInBits());
    return llvm::Type::getIntNTy(type->getContext(), bits);
}

Value *reinterpret(Builder &ir, Value *value, llvm::Type *type, bool is_signed) {
    if (value->getType() == type) return value;
    value = ir.CreateBitOrPointerCast(value, integer_as_wide_as(value->getType()));
    if (type->isIntegerTy(1)) return ir.CreateIsNotNull(value);
    value = ir.CreateIntCast(value, integer_as_wide_as(type), is_signed);
    return ir.CreateBitOrPointerCast(value, type);
}

Value *constant_like(Value *like, int64_t value) {
    llvm::APInt wide(64, uint64_t(value));
    return llvm::ConstantInt::get(like->getType(),
                                  wide.sextOrTrunc(like->getType()->getScalarSizeInBits()));
}

Value *saturate(Builder &ir, Value *value, Type range) {
    using llvm::APInt;
    unsigned width = value->getType()->getIntegerBitWidth();
    APInt most = APInt::getLowBitsSet(width, range.bits - range.is_signed());
    APInt least = range.is_signed() ? ~most : APInt::getZero(width);
    value = ir.CreateBinaryIntrinsic(llvm::Intrinsic::smin, value, ir.getInt(most));
    return ir.CreateBinaryIntrinsic(llvm::Intrinsic::smax, value, ir.getInt(least));
}

Instruction::Instruction(Builder &builder, const Statement &parsed, const std::vector<Scope> &open,
                         unsigned warp_size)
    : ir(builder), opcode(parsed.name), lanes(warp_size), statement(parsed), scopes(open),
      modifiers(parsed.modifiers.begin(), parsed.modifiers.end()) {}

void Instruction::refuse(const llvm::Twine &reason) const {
    throw Refusal{"'" + statement.spelling() + "': " + reason.str()};
}

void Instruction::check_all_was_used() const {
    if (!modifiers.empty()) refuse("the modifier ." + modifiers.front() + " is not supported");
    if (operands_used < operand_count()) refuse("there are too many operands");
}

bool Instruction::take(StringRef modifier) { return !take_any({modifier}).empty(); }

StringRef Instruction::take_any(llvm::ArrayRef<StringRef> choices) {
    auto found = llvm::find_if(modifiers, [&](StringRef m) { return is_contained(choices, m); });
    if (found == modifiers.end()) return "";
    StringRef taken = *found;
    modifiers.erase(found);
    return taken;
}

StringRef Instruction::take_one(llvm::ArrayRef<StringRef> choices) {
    StringRef taken = take_any(choices);
    if (taken.empty()) refuse("it is supported only with ." + llvm::join(choices, " or ."));
    return taken;
}

void Instruction::ignore_starting_with(StringRef prefix) {
    llvm::erase_if(modifiers, [&](StringRef modifier) { return modifier.starts_with(prefix); });
}

Type Instruction::take_type(StringRef kinds) {
    for (StringRef modifier : modifiers) {
        std::optional<Type> type = Type::named(modifier);
        if (!type) continue;
        if (!kinds.contains(type->kind)) refuse("the type ." + modifier + " is not supported");
        take(modifier);
        return *type;
    }
    refuse("it lacks a type that is supported");
}

bool Instruction::has_floating_type() const {
    return llvm::any_of(modifiers, [](StringRef modifier) {
        return Type::named(modifier).value_or(U32).is_floating();
    });
}

const Operand &Instruction::operand(size_t index) {
    if (index >= operand_count()) refuse("there are too few operands");
    operands_used = std::max(operands_used, index + 1);
    return statement.operands[index];
}

std::pair<StringRef, Operand> Instruction::split_selector(size_t index) {
    Operand whole = operand(index);
    whole.selector.clear();
    return {operand(index).selector, whole};
}

uint64_t Instruction::constant(size_t index) {
    if (operand(index).kind != Operand::INTEGER)
        refuse("operand " + llvm::Twine(index + 1) + " must be a constant");
    return operand(index).bits;
}

llvm::BasicBlock *Instruction::label(size_t index) {
    for (const Scope &scope : llvm::reverse(scopes))
        if (llvm::BasicBlock *block = scope.labels.lookup(operand(index).name)) return block;
    refuse("the label '" + operand(index).name + "' is not in this asm statement");
}

llvm::AllocaInst *Instruction::find_register(StringRef name) const {
    for (const Scope &scope : llvm::reverse(scopes))
        if (llvm::AllocaInst *found = scope.registers.lookup(name)) return found;
    return nullptr;
}

Type Instruction::part_type(const Operand &vector, unsigned total_bits) const {
    auto count = unsigned(vector.parts.size());
    if (total_bits % (8 * count) != 0) refuse("a vector has the wrong number of elements");
    return {Type::BITS, total_bits / count};
}

Value *Instruction::read_untyped(const Operand &source) {
    if (source.kind == Operand::INTEGER) return ir.getInt64(source.bits);
    if (source.kind != Operand::NAME) refuse("an operand must be a register or a constant");
    llvm::AllocaInst *found = find_register(source.name);
    if (found && source.selector.empty()) return ir.CreateLoad(found->getAllocatedType(), found);
    if (Value *special = read_special_register(*this, source.name, source.selector)) return special;
    refuse("'" + source.name + (source.selector.empty() ? "" : ".") + source.selector +
           "' is not a register that is declared or supported");
}

Value *Instruction::read_constant(const Operand &source, Type type) {
    if (source.kind == Operand::INTEGER && type.is_floating())
        refuse("an integer stands where a floating-point operand must");
    Value *value = ir.getInt64(source.bits);
    if (source.kind == Operand::SINGLE) value = reinterpret(ir, value, ir.getFloatTy());
    if (source.kind == Operand::DOUBLE) value = reinterpret(ir, value, ir.getDoubleTy());
    if (source.kind != Operand::INTEGER) {
        if (type.bits < 32) refuse("a floating-point constant needs 32 or 64 bits");
        value = ir.CreateFPCast(value, llvm_type({Type::FLOAT, type.bits}));
    }
    return reinterpret(ir, value, llvm_type(type));
}

Value *Instruction::read(const Operand &source, Type type) {
    switch (source.kind) {
    case Operand::INTEGER:
    case Operand::SINGLE:
    case Operand::DOUBLE: return read_constant(source, type);
    case Operand::VECTOR: {
        Type part = part_type(source, type.total_bits());
        Value *packed = ir.getIntN(type.total_bits(), 0);
        for (auto [i, element] : llvm::enumerate(source.parts)) {
            Value *bits = ir.CreateZExt(read(element, part), packed->getType());
            packed = ir.CreateOr(ir.CreateShl(bits, i * part.bits), packed);
        }
        return ir.CreateBitCast(packed, llvm_type(type));
    }
    default:
        Value *value = reinterpret(ir, read_untyped(source), llvm_type(type));
        if (!source.negated) return value;
        if (type.kind == Type::PREDICATE) return ir.CreateNot(value);
        return type.kind == Type::FLOAT ? ir.CreateFNeg(value) : ir.CreateNeg(value);
    }
}

void Instruction::write(const Operand &destination, Value *value, bool is_signed) {
    if (destination.kind == Operand::VECTOR) {
        llvm::IntegerType *whole = integer_as_wide_as(value->getType());
        Type part = part_type(destination, whole->getBitWidth());
        value = reinterpret(ir, value, whole);
        for (auto [i, element] : llvm::enumerate(destination.parts))
            write(element, ir.CreateTrunc(ir.CreateLShr(value, i * part.bits), llvm_type(part)));
        return;
    }
    if (destination.name == "_") return;
    llvm::AllocaInst *found = find_register(destination.name);
    if (!found || destination.negated || !destination.selector.empty())
        refuse("its result must go to a register that is declared");
    ir.CreateStore(reinterpret(ir, value, found->getAllocatedType(), is_signed), found);
}

void Instruction::write_pair(Value *value, Value *predicate) {
    const Operand &destination = operand(0);
    if (destination.kind != Operand::PAIR) return write(value);
    write(destination.parts[0], value);
    write(destination.parts[1], predicate);
}

Value *Instruction::call(StringRef name, llvm::Type *result, llvm::ArrayRef<Value *> arguments) {
    llvm::SmallVector<llvm::Type *> parameters;
    for (Value *argument : arguments) parameters.push_back(argument->getType());
    llvm::FunctionCallee callee =
        module().getOrInsertFunction(name, llvm::FunctionType::get(result, parameters, false));
    auto *function = llvm::cast<llvm::Function>(callee.getCallee());
    if (function->isDeclaration()) {
        function->setConvergent();
        function->setDoesNotThrow();
    }
    return ir.CreateCall(callee, arguments);
}

} // namespace ptx
