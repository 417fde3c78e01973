// How each value differs from one thread to the next.
#ifndef TOOLS_LOWER_CPU_SHAPES_H
#define TOOLS_LOWER_CPU_SHAPES_H

#include "cpu/flow.h"

namespace lower::cpu {

// UNIFORM is certain: all threads that run together have the same value. STRIDED is a guess, that
// lane i has base + i * stride. Code works out the base as a scalar, along with a guard that tells
// whether the guess holds, so a wrong one costs only time.
struct Shape {
    enum Kind { UNKNOWN, UNIFORM, STRIDED, VARYING } kind = UNKNOWN;
    int64_t stride = 0;

    bool is_uniform() const { return kind == UNIFORM; }
    bool is_strided() const { return kind == STRIDED; }
    bool is_varying() const { return kind == VARYING; }
    bool is_level() const { return kind != VARYING && !stride; }
};

// Calls that stand for what a chunk knows.
//     i32 __aw_thread()                           the linear index in the block
//     ptr __aw_private(i32 offset, i32 stride)    the frame + offset * lanes + lane * stride
//     ptr __aw_threads()                          the aw_cpu_threads
//     void __aw_prefetch(ptr)                     fetches the line that lane 0 points to
//     void __aw_go(i32 region)                    the thread goes on there, or ends if it is -1
bool is_same_in_block(const Value *call);
bool is_thread_identity(const Value *call);

// Such an access may touch the places of the lanes that do not run, and so needs no mask.
inline bool is_padded(const Instruction &access) { return access.hasMetadata("aw.padded"); }
inline void mark_padded(Instruction &access) {
    access.setMetadata("aw.padded", MDNode::get(access.getContext(), {}));
}

// It has no effect and reads no memory, so threads with the same operands have the same result.
bool is_pure(const Instruction &instruction);

class Shapes {
  public:
    // For the threads of a chunk.
    Shapes(const Flow &flow, unsigned lanes, ArrayRef<const Value *> varying_arguments = {})
        : lanes(lanes) {
        for (const Value *argument : varying_arguments) shapes[argument] = {Shape::VARYING};
        solve(flow);
    }

    // For all the threads of a block, where no value is STRIDED.
    Shapes(const Flow &flow, const Blocks &leaving) : lanes(0) {
        divergence.leaving = leaving;
        solve(flow);
    }

    Shape of(const Value *value) const;
    bool diverges(const BasicBlock *block) const { return divergence.branches.contains(block); }

    Divergence divergence;

  private:
    void solve(const Flow &flow);
    Shape infer(const Instruction &instruction) const;
    Shape infer_stride(const Instruction &instruction) const;
    Shape infer_address(const GetElementPtrInst &address) const;
    Shape infer_load(const LoadInst &load) const;
    Shape infer_identity(const CallInst &call) const;

    const unsigned lanes;
    DenseMap<const Value *, Shape> shapes;
};

} // namespace lower::cpu

#endif
