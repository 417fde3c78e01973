#include "cpu/idle.h"

#include <llvm/IR/PatternMatch.h>

namespace lower::cpu {
using namespace PatternMatch;

static bool leaves_no_trace(const Instruction &instruction, const Regions &regions, bool may_end) {
    if (callee_name(&instruction) == "__aw_go") {
        const unsigned target = constant_argument(&instruction, 0);
        return target < regions.all.size() ? regions.all[target].is_convergent : may_end;
    }
    if (const auto *store = dyn_cast<StoreInst>(&instruction))
        return isa<AllocaInst>(store->getPointerOperand());
    return isa<PHINode, LoadInst>(instruction) || is_pure(instruction) ||
           is_same_in_block(&instruction) || is_thread_identity(&instruction) ||
           callee_name(&instruction) == "__aw_prefetch";
}

static bool is_same_for_all(const Instruction &instruction) {
    const auto *load = dyn_cast<LoadInst>(&instruction);
    return load ? isa<AllocaInst>(load->getPointerOperand()) : !is_thread_identity(&instruction);
}

bool is_same_for_all(const Region &region, const Regions &regions, const Flow &flow) {
    SmallVector<BasicBlock *> blocks;
    flow.dominators.getDescendants(region.entry, blocks);
    return region.is_convergent && all_of(blocks, [&](const BasicBlock *block) {
               return all_of(*block, [&](const Instruction &each) {
                   return leaves_no_trace(each, regions, true) && is_same_for_all(each);
               });
           });
}

static bool comes_from_scalars(const Value *value, unsigned depth = 0) {
    const auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || is_same_in_block(value)) return true;
    if (isa<LoadInst>(instruction)) return is_same_for_all(*instruction);
    return depth < 4 && is_pure(*instruction) &&
           all_of(instruction->operand_values(),
                  [&](const Value *operand) { return comes_from_scalars(operand, depth + 1); });
}

static bool is_index_in_row(Value *value) {
    match(value, m_ZExtOrSelf(m_Value(value)));
    return callee_name(value) == "__aw_thread_index" && !constant_argument(value, 0);
}

// A bound that must hold for `condition` to have the value `wanted`.
static std::optional<RowBound> bound_in(Value *condition, bool wanted) {
    Value *left, *right;
    if (wanted ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
               : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
        const std::optional<RowBound> first = bound_in(left, wanted);
        return first ? first : bound_in(right, wanted);
    }
    auto *comparison = dyn_cast<ICmpInst>(condition);
    if (!comparison) return std::nullopt;
    CmpInst::Predicate predicate =
        wanted ? comparison->getPredicate() : comparison->getInversePredicate();
    left = comparison->getOperand(0), right = comparison->getOperand(1);
    if (is_index_in_row(right)) {
        std::swap(left, right);
        predicate = CmpInst::getSwappedPredicate(predicate);
    }
    if (predicate == CmpInst::ICMP_EQ) predicate = CmpInst::ICMP_ULE;
    if (!is_index_in_row(left) || !comes_from_scalars(right) ||
        !(ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate)))
        return std::nullopt;
    return RowBound{predicate, right};
}

std::optional<RowBound> bound_on_row(const Region &region, const Regions &regions) {
    auto is_quiet = [&](const BasicBlock *block) {
        return all_of(*block, [&](const Instruction &each) {
            return leaves_no_trace(each, regions, !regions.must_note_ends(region));
        });
    };
    const auto *branch = dyn_cast<BranchInst>(region.entry->getTerminator());
    if (!region.is_convergent || !branch || !branch->isConditional() || !is_quiet(region.entry))
        return std::nullopt;
    for (unsigned side : {0u, 1u}) {
        const std::optional<RowBound> bound = bound_in(branch->getCondition(), side == 0);
        if (!bound) continue;
        Blocks seen;
        SmallVector<const BasicBlock *> rest = {branch->getSuccessor(!side)};
        while (!rest.empty() && is_quiet(rest.back()))
            if (const BasicBlock *block = rest.pop_back_val(); seen.insert(block).second)
                append_range(rest, successors(block));
        if (rest.empty()) return bound;
    }
    return std::nullopt;
}

} // namespace lower::cpu
