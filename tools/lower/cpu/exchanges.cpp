// Lanes that pass values through plain memory, with no barrier and no `volatile`:
//
//     tile[lane][i] = x;
//     y = tile[i][lane];
//
// CUDA calls that a race, but a GPU runs a warp's store before its load, and programs count on it.
// A cut between every store and load would cost too much, so this looks for two addresses in one
// array that depend on the lane in different ways. A needless cut costs only time.
#include "cpu/exchanges.h"

#include "cpu/shapes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>

namespace lower::cpu {
namespace {

enum { LANES = 32, MOST_PENDING = 64 };

// Gives a value as it is in the first round of every loop.
struct FirstRound : SCEVRewriteVisitor<FirstRound> {
    using SCEVRewriteVisitor::SCEVRewriteVisitor;
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): LLVM's visitors work so
    const SCEV *visitAddRecExpr(const SCEVAddRecExpr *counter) {
        return visit(counter->getStart());
    }
};

struct Access {
    Instruction *instruction;
    const SCEV *array, *offset;
    Shape shape;

    bool is_store() const { return isa<StoreInst>(instruction); }
};

using Pending = SmallSetVector<const Access *, 8>; // the latest accesses since a cut

class Exchanges {
  public:
    explicit Exchanges(Function &kernel)
        : flow(kernel), shapes(flow, LANES), known(kernel.getParent()->getTargetTriple()),
          library(known), assumptions(kernel),
          evolution(kernel, library, assumptions, flow.dominators, flow.loops) {
        for (Instruction &instruction : instructions(kernel)) describe(instruction);
    }

    // The first walk finds the arrays, so that the second can also hold back stores to them.
    SetVector<Instruction *> places() {
        walk();
        return arrays.empty() ? SetVector<Instruction *>() : walk();
    }

  private:
    // An index that comes from a thread's own data nearly always leads to its own memory.
    bool hangs_on_data(const Value *address) const {
        SmallSetVector<const Value *, 16> causes;
        causes.insert(address);
        for (size_t i = 0; i < causes.size(); i++) {
            const auto *cause = dyn_cast<Instruction>(causes[i]);
            if (!cause || shapes.of(cause).is_uniform() || is_thread_identity(cause)) continue;
            if (cause->mayReadFromMemory()) return true;
            causes.insert(cause->value_op_begin(), cause->value_op_end());
        }
        return false;
    }

    void describe(Instruction &instruction) {
        Value *address = getLoadStorePointerOperand(&instruction);
        if (!address || isa<AllocaInst>(getUnderlyingObject(address)) || hangs_on_data(address))
            return;
        const SCEV *first = FirstRound(evolution).visit(evolution.getSCEV(address));
        accesses[&instruction] = {&instruction, evolution.getPointerBase(first),
                                  evolution.removePointerBase(first), shapes.of(address)};
    }

    bool is_own(const Access &store, const Access &load) const {
        return store.array == load.array && store.offset == load.offset &&
               (!store.shape.is_level() ||
                flow.dominators.dominates(store.instruction, load.instruction));
    }

    bool crosses_lanes(const Access &store, const Access &load) {
        if (store.array != load.array || is_own(store, load)) return false;
        if (store.offset == load.offset) return true; // one lane stores for all
        const SCEV *distance = evolution.getMinusSCEV(load.offset, store.offset);
        if (const auto *constant = dyn_cast<SCEVConstant>(distance)) {
            const int64_t bytes = constant->getAPInt().getSExtValue(), stride = store.shape.stride;
            return stride && bytes % stride == 0 && std::abs(bytes / stride) < LANES;
        }
        const bool has_strides = !store.shape.is_varying() && !load.shape.is_varying();
        if (has_strides && store.shape.stride != load.shape.stride) return true;
        // A stride is a guess, and the one for `lane ^ distance` is wrong for short distances.
        return SCEVExprContains(distance, [&](const SCEV *part) {
            const auto *leaf = dyn_cast<SCEVUnknown>(part);
            if (!leaf || shapes.of(leaf->getValue()).is_uniform()) return false;
            return !has_strides || Operator::getOpcode(leaf->getValue()) == Instruction::Xor;
        });
    }

    // The latest access that all lanes must have made before this one, if any.
    const Access *awaited(const Access &now, const Pending &pending) {
        if (now.is_store() ? !arrays.contains(now.array) : any_of(pending, [&](const Access *past) {
                return past->is_store() && is_own(*past, now);
            }))
            return nullptr;
        for (const Access *past : reverse(pending))
            if (past->is_store() != now.is_store() &&
                (now.is_store() ? now.offset != past->offset && crosses_lanes(now, *past)
                                : crosses_lanes(*past, now)))
                return past;
        return nullptr;
    }

    // It lies outside the loops that hold only the later access.
    Instruction *place_between(const Access &past, const Access &now) const {
        Instruction *place = now.instruction;
        for (const Loop *loop = flow.loops.getLoopFor(place->getParent());
             loop && !loop->contains(past.instruction) && loop->getLoopPreheader();
             loop = loop->getParentLoop())
            place = loop->getLoopPreheader()->getTerminator();
        return place;
    }

    SetVector<Instruction *> walk() {
        SetVector<Instruction *> places;
        DenseMap<const BasicBlock *, Pending> at_end;
        for (const BasicBlock *block : flow.order) {
            Pending pending;
            for (const BasicBlock *source : predecessors(block)) pending.set_union(at_end[source]);
            for (const Instruction &instruction : *block) {
                if (cut_of(instruction)) pending.clear();
                const auto found = accesses.find(&instruction);
                if (found == accesses.end()) continue;
                const Access &now = found->second;
                if (const Access *past = awaited(now, pending)) {
                    places.insert(place_between(*past, now));
                    arrays.insert(now.array);
                    pending.clear();
                }
                if (now.is_store() || arrays.contains(now.array)) pending.insert(&now);
                while (pending.size() > MOST_PENDING) pending.erase(pending.begin());
            }
            at_end[block] = std::move(pending);
        }
        return places;
    }

    Flow flow;
    const Shapes shapes;
    const TargetLibraryInfoImpl known;
    TargetLibraryInfo library;
    AssumptionCache assumptions;
    ScalarEvolution evolution;
    DenseMap<const Instruction *, Access> accesses;
    SmallPtrSet<const SCEV *, 4> arrays; // those through which lanes pass values
};

} // namespace

void mark_exchanges(Function &kernel) {
    const SetVector<Instruction *> places = Exchanges(kernel).places();
    for (Instruction *place : places) {
        IRBuilder<> builder(place);
        call_named(builder, "__aw_lock_step", builder.getVoidTy())->setConvergent();
    }
}

} // namespace lower::cpu
