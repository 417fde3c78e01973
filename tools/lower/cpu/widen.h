// Turns a region, which is written for one thread, into code for a chunk of threads in vectors.
#ifndef TOOLS_LOWER_CPU_WIDEN_H
#define TOOLS_LOWER_CPU_WIDEN_H

#include "cpu/shapes.h"

#include <llvm/Analysis/InstSimplifyFolder.h>

namespace lower::cpu {

using Builder = IRBuilder<InstSimplifyFolder>;

// One of the thread's values, for the whole chunk.
struct Wide {
    Value *scalar = nullptr; // if it is uniform, or the base if it is strided
    Value *guard = nullptr;  // if it is strided: whether that holds for the lanes that run
    Value *vector = nullptr; // unless it is uniform. An aggregate becomes one of vectors.
};

// What the code around a region provides.
struct Surroundings {
    Value *mask; // <lanes x i1>, with one lane at least
    // The value for lane 0 of a call that is_same_in_block or is_thread_identity.
    function_ref<Value *(const CallInst &)> answer;
    function_ref<void(int region, Value *mask)> go;
    // Tells a function that is about to be called which lane it runs for.
    function_ref<void(Value *lane)> enter;
};

class Widener {
  public:
    Widener(Builder &builder, const Flow &flow, const Shapes &shapes, const Vectors &vectors)
        : builder(builder), flow(flow), shapes(shapes), vectors(vectors), lanes(vectors.threads) {}

    // For the kernel's parameters and scalars.
    void define(const Value *original, Value *scalar) { values[original] = {scalar}; }

    Value *scalar_of(Value *uniform) { return wide(uniform).scalar; }

    // linearize.cpp

    // Adds the region where the builder is, and leaves the builder after it.
    void add_region(const BasicBlock *entry, const Surroundings &surroundings);

    // Makes the new function valid SSA, once all its blocks are there.
    void finish();

    AllocaInst *new_variable(Type *type);

    // widen.cpp

    Value *mask_of(Value *bits);
    Value *bits_of(Value *lanes_mask);
    Value *any(Value *lanes_mask) { return builder.CreateIsNotNull(bits_of(lanes_mask)); }
    BasicBlock *new_block(const Twine &name = "");

  private:
    friend class Linearizer;

    // widen.cpp

    void add(Instruction &instruction);
    Wide wide(Value *original);
    Value *vector_of(Value *original);
    Value *scalar_or_vector(Value *original);
    Type *wide_type(Type *type);
    Value *splat(Value *scalar);
    Value *blend(Value *choice, Value *chosen, Value *other);
    Value *lane_of(Value *vector, Type *type, Value *lane);
    Value *with_lane(Value *vector, Value *scalar, Value *lane);
    Value *first_lane();
    Value *all_run() { return builder.CreateNot(any(builder.CreateNot(mask))); }
    Instruction *copy(Instruction &instruction, function_ref<Value *(Value *)> operand);
    Value *add_once(Instruction &instruction, function_ref<Value *(Value *)> operand, Value *lane);
    AllocaInst *new_array(Type *element);
    Value *add_for_each_lane(Instruction &instruction);
    Value *add_vector(Instruction &instruction);
    Instruction *widened(Instruction &instruction, function_ref<Value *(Value *)> operand);
    Value *vector_again(Value *original, unsigned depth = 0);
    Value *add_intrinsic(IntrinsicInst &call);
    Value *add_division(BinaryOperator &division);

    // widen_strides.cpp

    Value *ramp(Value *base, int64_t stride);
    Value *all_hold(Value *one, Value *other) { return builder.CreateAnd(one, other); }
    Value *does_not_wrap(Value *base, int64_t stride, bool is_signed);
    void add_base(Instruction &instruction, Wide &result);
    Value *guard_for(Instruction &instruction, Value *&base);
    void find_base(LoadInst &load, Wide &loaded);

    // widen_memory.cpp

    Wide add_load(LoadInst &load);
    void add_store(StoreInst &store);
    void add_prefetch(CallInst &call);
    unsigned words_in_stride(Instruction &access);
    Value *in_memory_order(Instruction &access, Value *vector);
    Value *lowest_address(Instruction &access);
    Value *record_mask(Instruction &access, unsigned words);
    Value *load_records(LoadInst &load, unsigned words);
    void store_records(StoreInst &store, unsigned words);
    Value *gather(LoadInst &load);
    void scatter(StoreInst &store);
    Value *move_scattered(Value *addresses, Type *word, Value *stored);
    Value *may_move_at_once(Instruction &access);
    SmallVector<Value *, 2> either(Value *condition, function_ref<SmallVector<Value *, 2>(bool)>);

    // widen_calls.cpp

    Value *add_call(CallInst &call);
    void define_wide_copy(Function &original, Function &wide_copy) const;
    void add_return(Value *value);

    // widen_atomics.cpp

    bool add_reduction(AtomicRMWInst &update);
    void add_sum_in_order(AtomicRMWInst &update);

    Builder &builder;
    const Flow &flow;
    const Shapes &shapes;
    const Vectors vectors;
    const unsigned lanes;
    const Surroundings *around = nullptr;
    Value *mask = nullptr;          // of the block that is being added
    AllocaInst *returned = nullptr; // in the wide copy of a function that has a result
    DenseMap<const Value *, Wide> values;
    std::vector<AllocaInst *> variables;
};

} // namespace lower::cpu

#endif
