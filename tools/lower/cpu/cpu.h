// The steps of the lowering for the CPU, in order. docs/internals/cpu-lowering.md explains them.
#ifndef TOOLS_LOWER_CPU_CPU_H
#define TOOLS_LOWER_CPU_CPU_H

#include "lower.h"

#include "compile/cpu_lowered_abi.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <optional>

namespace lower::cpu {

// What an image may ask of the processor.
struct Vectors {
    unsigned threads;             // in a chunk
    bool masks_words = false;     // it has gathers, and masked loads and stores of 32 and 64 bits
    bool masks_all_sizes = false; // and those of bytes too, and scatters
};

inline StringRef callee_name(const Value *value) {
    const auto *call = dyn_cast<CallInst>(value);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    return callee ? callee->getName() : "";
}

inline unsigned constant_argument(const Value *call, unsigned index) {
    return unsigned(cast<ConstantInt>(cast<CallInst>(call)->getArgOperand(index))->getZExtValue());
}

inline CallInst *call_named(IRBuilderBase &builder, StringRef name, Type *result,
                            ArrayRef<Value *> arguments = {}) {
    SmallVector<Type *> types;
    for (Value *argument : arguments) types.push_back(argument->getType());
    Module *module = builder.GetInsertBlock()->getModule();
    FunctionType *type = FunctionType::get(result, types, false);
    return builder.CreateCall(module->getOrInsertFunction(name, type), arguments);
}

inline Value *byte_address(IRBuilderBase &builder, Value *base, uint64_t offset) {
    return builder.CreatePtrAdd(base, builder.getInt64(offset));
}

// The instructions as they are now, for a loop that changes them.
inline std::vector<Instruction *> snapshot(Function &function) {
    std::vector<Instruction *> all;
    for (Instruction &instruction : instructions(function)) all.push_back(&instruction);
    return all;
}

inline void replace(Instruction *old, Value *with) {
    old->replaceAllUsesWith(with);
    old->eraseFromParent();
}

// arithmetic.cpp

// Defines what LLVM leaves undefined as NVIDIA's GPUs do, before any pass can exploit it.
void define_arithmetic(Function &function);

// Fuses multiply-adds once and for all, so that every image rounds alike.
void settle_rounding(Function &function);

// memory.cpp

// Moves all variables to the one address space that a CPU has.
void merge_address_spaces(Module &module);
void expand_small_copies(Function &function);

// Marks accesses that only this block can see, and loads that no thread can change.
void mark_accesses(Function &function);
inline bool is_block_local(const Instruction &access) { return access.hasMetadata("aw.local"); }

// Gives each shared variable its place. Its address is then an offset from __aw_shared_memory().
void lay_out_shared_memory(Module &module, const Options &options);

// waits.cpp

using Functions = SmallPtrSet<Function *, 16>;

// The kind of cut that a call stands for, if any.
std::optional<aw_cpu_cut> cut_of(const Instruction &instruction);

// These functions and all that may call them.
Functions with_callers(Module &module, function_ref<bool(const Instruction &)> has);

void choose_what_to_inline(Module &module, const Options &options);

// Adds calls of __aw_lock_step and __aw_yield where a thread counts on others running beside it.
void mark_hidden_waits(Function &function);

// Gives each kernel the attributes "aw-fibers" and "aw-spins", where they apply.
void choose_routes(Module &module);

inline bool is_kernel(const Function &function) { return function.hasFnAttribute("aw-kernel"); }

// width.cpp

Vectors choose_vectors(Function &kernel, Vectors widest);

// If threadIdx.y is the one that runs along memory, and warps do not matter, gives a copy of the
// kernel in which the indices x and y have changed places. It has the attribute "aw-transposed".
Function *transposed_copy(Function &kernel, const Vectors &vectors);

// entry.cpp

// Makes a kernel an ordinary function, and reads its parameters in place if it can.
void make_callable(Function &kernel);

// The job's symbols, with a second name for each that a kernel compiled at run time lists. All have
// the module's own name as their link name.
std::vector<Symbol> resolve_listed_names(Module &module, ArrayRef<Symbol> symbols);

// Replaces the kernel by what the backend calls, and exports that as `link_name`.
void export_kernel(Function &kernel, const Symbol &symbol, const Vectors &widest,
                   const Options &options);
void export_variable(GlobalVariable &variable, const Symbol &symbol);

} // namespace lower::cpu

#endif
