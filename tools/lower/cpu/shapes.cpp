// Each rule for a stride here has its guard in widen_strides.cpp.
#include "cpu/shapes.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace lower::cpu {
using namespace PatternMatch;

static const Shape uniform = {Shape::UNIFORM}, varying = {Shape::VARYING};

static Shape strided(int64_t stride) { return {Shape::STRIDED, stride}; }

static Shape scaled(int64_t stride, int64_t factor) {
    int64_t product;
    return MulOverflow(stride, factor, product) ? varying : strided(product);
}

static Shape meet(Shape a, Shape b) {
    if (a.kind > b.kind) std::swap(a, b);
    return a.kind == Shape::UNKNOWN || a.stride == b.stride ? b : varying;
}

// The lanes together must span only a small part of the type.
static bool fits(int64_t stride, const Type *type) {
    const unsigned bits = type->isPointerTy()   ? 64
                          : type->isIntegerTy() ? type->getIntegerBitWidth()
                                                : 0;
    return bits && bits <= 64 && (!stride || (bits >= 16 && isIntN(bits - 8, stride)));
}

bool is_same_in_block(const Value *call) {
    static const StringRef names[] = {"__aw_block_index",   "__aw_block_size",
                                      "__aw_grid_size",     "__aw_dynamic_shared_bytes",
                                      "__aw_shared_memory", "__aw_threads"};
    return is_contained(names, callee_name(call));
}

bool is_thread_identity(const Value *call) {
    static const StringRef names[] = {"__aw_thread_index", "__aw_lane", "__aw_thread",
                                      "__aw_private"};
    return is_contained(names, callee_name(call));
}

bool is_pure(const Instruction &instruction) {
    if (isa<CallInst>(instruction))
        return isa<IntrinsicInst>(instruction) && !instruction.mayReadOrWriteMemory();
    return !instruction.mayReadOrWriteMemory() && !isa<AllocaInst, PHINode>(instruction);
}

Shape Shapes::of(const Value *value) const {
    if (lanes == 1) return uniform;
    return shapes.lookup_or(value, isa<Instruction>(value) ? Shape{} : uniform);
}

Shape Shapes::infer_identity(const CallInst &call) const {
    if (!lanes) return varying;
    const StringRef name = callee_name(&call);
    if (name == "__aw_private") return strided(constant_argument(&call, 1));
    return name == "__aw_thread_index" && constant_argument(&call, 0) ? uniform : strided(1);
}

// A chunk loads once for all its lanes, but memory may change before the next chunk does.
Shape Shapes::infer_load(const LoadInst &load) const {
    const Shape address = of(load.getPointerOperand());
    if (address.is_uniform() && (lanes || load.hasMetadata(LLVMContext::MD_invariant_load)))
        return uniform;
    if (const MDNode *hint = load.getMetadata("aw.stride"))
        return strided(mdconst::extract<ConstantInt>(hint->getOperand(0))->getSExtValue());
    return address.is_strided() && !address.stride && !load.isAtomic() ? address : varying;
}

Shape Shapes::infer_address(const GetElementPtrInst &address) const {
    int64_t stride = of(address.getPointerOperand()).stride;
    for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
        const Shape index = of(step.getOperand());
        if (!index.stride) continue;
        const auto size = int64_t(step.getSequentialElementStride(address.getDataLayout()));
        const Shape bytes = scaled(index.stride, size);
        if (!step.getOperand()->getType()->isIntegerTy(64) || bytes.is_varying() ||
            AddOverflow(stride, bytes.stride, stride))
            return varying;
    }
    return strided(stride);
}

// No operand is varying, and one at least has a stride.
Shape Shapes::infer_stride(const Instruction &instruction) const {
    if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
        return infer_address(*address);
    const int64_t left = of(instruction.getOperand(0)).stride;
    if (isa<TruncInst, ZExtInst, SExtInst, PtrToIntInst, AddrSpaceCastInst, FreezeInst>(
            instruction))
        return strided(left);
    if (isa<IntToPtrInst>(instruction) && instruction.getOperand(0)->getType()->isIntegerTy(64))
        return strided(left);
    if (isa<SelectInst>(instruction))
        return meet(of(instruction.getOperand(1)), of(instruction.getOperand(2)));
    if (!isa<BinaryOperator, MinMaxIntrinsic>(instruction)) return varying;

    const int64_t right = of(instruction.getOperand(1)).stride;
    if (match(&instruction, m_AddLike(m_Value(), m_Value()))) return strided(left + right);
    if (match(&instruction, m_Not(m_Value()))) return strided(-left);
    if (instruction.getOpcode() == Instruction::Sub) return strided(left - right);
    if (left && right) return varying;
    const int64_t stride = left + right, span = stride * lanes;
    if (isa<MinMaxIntrinsic>(instruction)) return strided(stride);

    const auto *constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
    const int64_t number = constant ? constant->getSExtValue() : 0;
    const bool has_own_bits = stride > 0 && isPowerOf2_64(uint64_t(stride));
    const int64_t lane_bits = span - stride;
    switch (instruction.getOpcode()) {
    case Instruction::Mul: return constant ? scaled(stride, number) : varying;
    case Instruction::Shl:
        return constant && uint64_t(number) < 63 ? scaled(stride, int64_t(1) << number) : varying;
    case Instruction::LShr:
    case Instruction::AShr:
        if (!constant || uint64_t(number) >= 63) return varying;
        if (stride % (int64_t(1) << number) == 0) return strided(stride >> number);
        return has_own_bits && !(lane_bits >> number) ? strided(0) : varying;
    case Instruction::And:
        if (!has_own_bits) return varying;
        if (!constant || (number & lane_bits) == lane_bits) return strided(stride);
        return number & lane_bits ? varying : strided(0);
    case Instruction::Or:
    case Instruction::Xor: return has_own_bits && !(number & lane_bits) ? strided(stride) : varying;
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem: {
        if (left <= 0 || (constant && number < span)) return varying;
        const unsigned opcode = instruction.getOpcode();
        return strided(opcode == Instruction::URem || opcode == Instruction::SRem ? stride : 0);
    }
    default: return varying;
    }
}

Shape Shapes::infer(const Instruction &instruction) const {
    if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
        if (divergence.joins.contains(phi->getParent())) return varying;
        Shape common;
        for (const Value *incoming : phi->incoming_values())
            if (!isa<UndefValue>(incoming)) common = meet(common, of(incoming));
        return common.kind == Shape::UNKNOWN ? uniform : common;
    }
    if (const auto *load = dyn_cast<LoadInst>(&instruction)) return infer_load(*load);
    if (is_same_in_block(&instruction)) return uniform;
    if (is_thread_identity(&instruction)) return infer_identity(cast<CallInst>(instruction));
    // Once a kernel is cut, its only variables are those that the whole block shares.
    if (isa<AllocaInst>(instruction))
        return instruction.hasMetadata("aw.scalar") ? uniform : varying;
    if (!is_pure(instruction)) return varying;

    bool is_uniform = true, is_level = true;
    for (const Value *operand : instruction.operand_values()) {
        const Shape shape = of(operand);
        if (shape.is_varying()) return varying;
        is_uniform &= shape.is_uniform();
        is_level &= shape.is_level();
    }
    if (is_uniform) return uniform;
    if (!fits(0, instruction.getType())) return varying;
    return is_level ? strided(0) : infer_stride(instruction);
}

// Shapes only ever get worse, from the hope that everything is uniform.
void Shapes::solve(const Flow &flow) {
    for (bool has_changed = lanes != 1; std::exchange(has_changed, false);)
        for (const BasicBlock *block : flow.order) {
            for (const Instruction &instruction : *block) {
                if (instruction.getType()->isVoidTy()) continue;
                const Shape before = of(&instruction);
                if (before.is_varying()) continue;
                Shape after = meet(before, infer(instruction));
                if (after.is_strided() && !fits(after.stride, instruction.getType()))
                    after = varying;
                has_changed |= after.kind != before.kind;
                shapes[&instruction] = after;
            }
            const Instruction *end = block->getTerminator();
            if (end->getNumSuccessors() > 1 && !of(end->getOperand(0)).is_uniform() &&
                divergence.branches.insert(block).second) {
                divergence.part_at(flow, block);
                has_changed = true;
            }
        }
}

} // namespace lower::cpu
