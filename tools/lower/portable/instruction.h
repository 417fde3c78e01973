// One PTX instruction while it is translated: its modifiers, its operands, and where its IR goes.
#ifndef TOOLS_LOWER_PORTABLE_INSTRUCTION_H
#define TOOLS_LOWER_PORTABLE_INSTRUCTION_H

#include "syntax.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

namespace ptx {

using Builder = llvm::IRBuilder<>;
using llvm::StringRef;
using llvm::Value;

struct Type {
    enum Kind : char {
        BITS = 'b',
        UNSIGNED = 'u',
        SIGNED = 's',
        FLOAT = 'f',
        BFLOAT = 'h', // held in an integer, since we only convert it
        PREDICATE = 'p',
    };
    Kind kind;
    unsigned bits;
    unsigned lanes = 1; // 2 for f16x2

    static std::optional<Type> named(StringRef name);
    bool is_signed() const { return kind == SIGNED; }
    bool is_floating() const { return kind == FLOAT || kind == BFLOAT; }
    unsigned total_bits() const { return bits * lanes; }
    llvm::Type *in(llvm::LLVMContext &) const;
};

constexpr Type PRED{Type::PREDICATE, 1}, U32{Type::UNSIGNED, 32}, S32{Type::SIGNED, 32},
    U64{Type::UNSIGNED, 64}, F32{Type::FLOAT, 32};

// What names mean between two braces.
struct Scope {
    llvm::StringMap<llvm::AllocaInst *> registers;
    llvm::StringMap<llvm::BasicBlock *> labels;
};

// A translation takes the modifiers that it understands, and uses its operands. Anything that it
// leaves is refused afterwards, so no modifier is ever ignored by accident.
class Instruction {
  public:
    Instruction(Builder &, const Statement &, const std::vector<Scope> &, unsigned warp_size);

    Builder &ir;
    const StringRef opcode;
    const unsigned lanes; // of the device's warps

    [[noreturn]] void refuse(const llvm::Twine &reason) const;
    void check_all_was_used() const;

    bool take(StringRef modifier);
    StringRef take_any(llvm::ArrayRef<StringRef> choices); // empty if there is none
    StringRef take_one(llvm::ArrayRef<StringRef> choices);
    void ignore_starting_with(StringRef prefix);
    // The next type, whose kind must be among the letters of `kinds`.
    Type take_type(StringRef kinds);
    bool has_floating_type() const;

    size_t operand_count() const { return statement.operands.size(); }
    const Operand &operand(size_t index);
    // The operand's selector, and the operand without it, for the video instructions.
    std::pair<StringRef, Operand> split_selector(size_t index);
    uint64_t constant(size_t index);
    llvm::BasicBlock *label(size_t index);

    Value *read(const Operand &, Type);
    Value *read(size_t index, Type type) { return read(operand(index), type); }
    // A register's value as it was given, which keeps a pointer a pointer.
    Value *read_untyped(const Operand &);
    // A register that is wider than the value is filled as `is_signed` says.
    void write(const Operand &, Value *, bool is_signed = false);
    void write(Value *value, bool is_signed = false) { write(operand(0), value, is_signed); }
    // To d, or to d|p.
    void write_pair(Value *value, Value *predicate);

    // A call of a primitive, or of a function in device/nvvm.cpp.
    Value *call(StringRef name, llvm::Type *result, llvm::ArrayRef<Value *> arguments = {});
    llvm::Type *llvm_type(Type type) const { return type.in(ir.getContext()); }
    llvm::Module &module() const { return *ir.GetInsertBlock()->getModule(); }

  private:
    const Statement &statement;
    const std::vector<Scope> &scopes;
    llvm::SmallVector<StringRef> modifiers; // those not yet taken
    size_t operands_used = 0;

    llvm::AllocaInst *find_register(StringRef name) const;
    Value *read_constant(const Operand &, Type);
    Type part_type(const Operand &vector, unsigned total_bits) const;
};

// The same bits in another type, cut or extended to fit.
Value *reinterpret(Builder &, Value *, llvm::Type *, bool is_signed = false);
// An integer constant in the type of `like`.
Value *constant_like(Value *like, int64_t value);
// The nearest value that `range` holds, in the type of `value`, which is signed and wider.
Value *saturate(Builder &, Value *value, Type range);

// What .ftz and .sat do to a floating-point value.
Value *flush_subnormal(Builder &, Value *);
Value *clamp_to_unit(Builder &, Value *);

// Null if there is no such special register.
Value *read_special_register(Instruction &, StringRef name, StringRef selector);

using Instructions = llvm::StringMap<void (*)(Instruction &)>;
extern const Instructions INTEGER_INSTRUCTIONS, BIT_INSTRUCTIONS, FLOATING_INSTRUCTIONS,
    COMPARISON_INSTRUCTIONS, CONVERSION_INSTRUCTIONS, MEMORY_INSTRUCTIONS, THREAD_INSTRUCTIONS,
    VIDEO_INSTRUCTIONS;

} // namespace ptx

#endif
