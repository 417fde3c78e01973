// A region's control flow, for lanes that may go different ways.
//
// Blocks run in the order of Flow, each under a mask. A uniform branch stays a branch. At any
// other, both sides become pending, and each runs in its turn unless its mask is empty. So a jump
// goes to the earliest block that may be pending, which is known beforehand. This is the partial
// linearization of Moll and Hack (PLDI 2018).
//
//     if (c) A else B; C     becomes     A?  B?  C?     where "?" tests a mask, and C's phis blend
#include "cpu/widen.h"

#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include <map>
#include <set>

namespace lower::cpu {

class Linearizer {
  public:
    Linearizer(Widener &widener, const BasicBlock *entry)
        : widener(widener), builder(widener.builder), flow(widener.flow), shapes(widener.shapes) {
        for (unsigned place = flow.places.at(entry);
             place < flow.order.size() && flow.dominators.dominates(entry, flow.order[place]);
             place++)
            steps[place].original = flow.order[place];
    }

    void run();

  private:
    using Places = std::set<unsigned>;

    struct Step {
        BasicBlock *original = nullptr, *start = nullptr;
        Places pending;         // the later blocks that may have lanes waiting while this one runs
        bool is_tested = false; // lanes may wait for it, so it may also be reached with none
        AllocaInst *mask = nullptr;
    };

    // The variables that stand for the parts of a phi's Wide.
    using Parts = std::array<AllocaInst *, 3>;
    static constexpr Value *Wide::*parts_of_wide[] = {&Wide::scalar, &Wide::guard, &Wide::vector};

    Step &step_of(const BasicBlock *block) { return steps.at(flow.places.at(block)); }
    Places pending_after(const Step &step, ArrayRef<const BasicBlock *> targets) const;
    bool note_jump(const Step &from, ArrayRef<const BasicBlock *> targets);
    BasicBlock *jump_target(const Step &from, ArrayRef<const BasicBlock *> targets);
    void find_pending();
    void create_variables(Step &step);
    void clear_variables(const Step &step);
    void take_edge(const BasicBlock *from, const BasicBlock *to, Value *mask, bool may_be_empty);
    bool is_reached_by_all(const BasicBlock *block) const;
    void begin(Step &step);
    void end(Step &step);

    Widener &widener;
    Builder &builder;
    const Flow &flow;
    const Shapes &shapes;
    std::map<unsigned, Step> steps;
    DenseMap<const PHINode *, Parts> phis;
    BasicBlock *done = nullptr;
};

// A back edge is taken at once, so a loop's header stands first.
Linearizer::Places Linearizer::pending_after(const Step &step,
                                             ArrayRef<const BasicBlock *> targets) const {
    Places all = step.pending;
    for (const BasicBlock *target : targets) all.insert(flow.places.at(target));
    return all;
}

bool Linearizer::note_jump(const Step &from, ArrayRef<const BasicBlock *> targets) {
    const Places all = pending_after(from, targets);
    if (all.empty()) return false;
    Places &later = steps.at(*all.begin()).pending;
    const size_t before = later.size();
    for (unsigned place : drop_begin(all)) {
        later.insert(place);
        steps.at(place).is_tested = true;
    }
    return later.size() != before;
}

BasicBlock *Linearizer::jump_target(const Step &from, ArrayRef<const BasicBlock *> targets) {
    const Places all = pending_after(from, targets);
    return all.empty() ? done : steps.at(*all.begin()).start;
}

void Linearizer::find_pending() {
    for (bool has_changed = true; std::exchange(has_changed, false);)
        for (auto &[place, step] : steps) {
            const SmallVector<const BasicBlock *> next(successors(step.original));
            if (step.is_tested || next.empty()) has_changed |= note_jump(step, {});
            if (!shapes.diverges(step.original)) {
                for (const BasicBlock *target : next) has_changed |= note_jump(step, target);
                continue;
            }
            has_changed |= note_jump(step, next);
            for (unsigned side : {0u, 1u})
                if (flow.is_back_edge(step.original, next[side]))
                    has_changed |= note_jump(step, next[!side]);
                else
                    step_of(next[side]).is_tested = true;
        }
}

void Linearizer::create_variables(Step &step) {
    step.start = widener.new_block(step.original->getName());
    step.mask = widener.new_variable(widener.around->mask->getType());
    for (const PHINode &phi : step.original->phis()) {
        const Shape shape = shapes.of(&phi);
        Parts &parts = phis[&phi] = {};
        if (!shape.is_varying()) parts[0] = widener.new_variable(phi.getType());
        if (shape.is_strided()) parts[1] = widener.new_variable(builder.getInt1Ty());
        if (!shape.is_uniform()) parts[2] = widener.new_variable(widener.wide_type(phi.getType()));
    }
}

// So that nothing seems to live from one visit to the next.
void Linearizer::clear_variables(const Step &step) {
    builder.CreateStore(Constant::getNullValue(step.mask->getAllocatedType()), step.mask);
    for (const PHINode &phi : step.original->phis())
        for (AllocaInst *part : phis.at(&phi))
            if (part) builder.CreateStore(PoisonValue::get(part->getAllocatedType()), part);
}

void Linearizer::take_edge(const BasicBlock *from, const BasicBlock *to, Value *mask,
                           bool may_be_empty) {
    const Step &target = step_of(to);
    auto old = [&](AllocaInst *part) { return builder.CreateLoad(part->getAllocatedType(), part); };
    builder.CreateStore(target.is_tested ? builder.CreateOr(old(target.mask), mask) : mask,
                        target.mask);
    for (const PHINode &phi : to->phis()) {
        Value *original = phi.getIncomingValueForBlock(from);
        const auto [scalar, guard, vector] = phis.at(&phi);
        Wide incoming = widener.wide(original);
        if (guard && isa<UndefValue>(original))
            incoming = {Constant::getNullValue(phi.getType()), builder.getFalse()};
        if (!incoming.guard) incoming.guard = builder.getTrue();
        // Only one edge of a phi that is not varying can have any lanes.
        for (auto [part, value] : {std::pair(scalar, incoming.scalar), {guard, incoming.guard}}) {
            if (part && target.is_tested && may_be_empty)
                value = builder.CreateSelect(widener.any(mask), value, old(part));
            if (part) builder.CreateStore(value, part);
        }
        if (!vector) continue;
        Value *lanes = widener.vector_of(original);
        builder.CreateStore(target.is_tested ? widener.blend(mask, lanes, old(vector)) : lanes,
                            vector);
    }
}

bool Linearizer::is_reached_by_all(const BasicBlock *block) const {
    return !flow.loops.getLoopFor(block) &&
           flow.post_dominators.dominates(block, steps.begin()->second.original);
}

void Linearizer::begin(Step &step) {
    builder.SetInsertPoint(step.start);
    widener.mask = builder.CreateLoad(step.mask->getAllocatedType(), step.mask);
    for (const PHINode &phi : step.original->phis()) {
        Wide loaded;
        for (auto [part, field] : zip(phis.at(&phi), parts_of_wide))
            if (part) loaded.*field = builder.CreateLoad(part->getAllocatedType(), part);
        widener.values[&phi] = loaded;
    }
    if (step.is_tested) clear_variables(step);
    if (step.is_tested && !is_reached_by_all(step.original)) {
        BasicBlock *body = widener.new_block();
        builder.CreateCondBr(widener.any(widener.mask), body, jump_target(step, {}));
        builder.SetInsertPoint(body);
    }
    if (!shapes.divergence.partial.contains(step.original)) widener.mask = widener.around->mask;
}

void Linearizer::end(Step &step) {
    const BasicBlock *block = step.original;
    builder.SetCurrentDebugLocation(block->getTerminator()->getDebugLoc());
    const SmallVector<const BasicBlock *> next(successors(block));
    Value *mask = widener.mask;
    const auto *leaving = dyn_cast<ReturnInst>(block->getTerminator());
    if (leaving && leaving->getReturnValue()) widener.add_return(leaving->getReturnValue());
    if (next.size() < 2) {
        if (!next.empty()) take_edge(block, next[0], mask, false);
        builder.CreateBr(jump_target(step, next));
        return;
    }
    Value *condition = cast<BranchInst>(block->getTerminator())->getCondition();
    if (!shapes.diverges(block)) {
        BasicBlock *edges[] = {widener.new_block(), widener.new_block()};
        builder.CreateCondBr(widener.wide(condition).scalar, edges[0], edges[1]);
        for (unsigned side : {0u, 1u}) {
            builder.SetInsertPoint(edges[side]);
            take_edge(block, next[side], mask, false);
            builder.CreateBr(jump_target(step, next[side]));
        }
        return;
    }
    Value *taken = builder.CreateAnd(mask, builder.CreateFreeze(widener.vector_of(condition)));
    Value *masks[] = {taken, builder.CreateXor(mask, taken)};
    for (unsigned side : {0u, 1u}) take_edge(block, next[side], masks[side], true);
    for (unsigned side : {0u, 1u})
        if (flow.is_back_edge(block, next[side])) {
            builder.CreateCondBr(widener.any(masks[side]), step_of(next[side]).start,
                                 jump_target(step, next[!side]));
            return;
        }
    builder.CreateBr(jump_target(step, next));
}

void Linearizer::run() {
    find_pending();
    for (Step &step : make_second_range(steps)) {
        create_variables(step);
        if (step.is_tested) clear_variables(step);
    }
    done = widener.new_block("done");
    Step &first = steps.begin()->second;
    builder.CreateStore(widener.around->mask, first.mask);
    builder.CreateBr(first.start);
    for (Step &step : make_second_range(steps)) {
        begin(step);
        for (Instruction &instruction : *step.original)
            if (!isa<PHINode>(instruction) && !instruction.isTerminator()) widener.add(instruction);
        end(step);
    }
    builder.SetInsertPoint(done);
    builder.SetCurrentDebugLocation({});
}

void Widener::add_region(const BasicBlock *entry, const Surroundings &surroundings) {
    around = &surroundings;
    Linearizer(*this, entry).run();
}

AllocaInst *Widener::new_variable(Type *type) {
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    return variables.emplace_back(IRBuilder<>(&entry, entry.begin()).CreateAlloca(type));
}

// A jump may now pass over a definition. No lane then runs its uses, so any value will do.
static void restore_dominance(Instruction &definition, const DominatorTree &dominators) {
    SmallVector<Use *> stranded;
    BasicBlock *above = definition.getParent();
    for (Use &use : definition.uses()) {
        if (dominators.dominates(&definition, use)) continue;
        stranded.push_back(&use);
        above = dominators.findNearestCommonDominator(
            above, cast<Instruction>(use.getUser())->getParent());
    }
    if (stranded.empty()) return;
    SSAUpdater updater;
    updater.Initialize(definition.getType(), "");
    updater.AddAvailableValue(above, PoisonValue::get(definition.getType()));
    updater.AddAvailableValue(definition.getParent(), &definition);
    for (Use *use : stranded) updater.RewriteUse(*use);
}

void Widener::finish() {
    Function &function = *builder.GetInsertBlock()->getParent();
    DominatorTree dominators(function);
    for (Instruction *instruction : snapshot(function)) restore_dominance(*instruction, dominators);
    PromoteMemToReg(variables, dominators);
}

} // namespace lower::cpu
