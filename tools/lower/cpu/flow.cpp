#include "cpu/flow.h"

#include <map>

namespace lower::cpu {

// A topological sort that, once in a loop, takes no block outside it until the loop is done.
Flow::Flow(Function &function)
    : dominators(function), post_dominators(function), loops(dominators) {
    DenseMap<const BasicBlock *, unsigned> edges_to_come;
    for (BasicBlock &block : function)
        for (BasicBlock *next : successors(&block))
            if (!dominators.dominates(next, &block)) edges_to_come[next]++;
    DenseMap<const Loop *, std::vector<BasicBlock *>> ready;
    ready[nullptr] = {&function.getEntryBlock()};
    for (const Loop *loop = nullptr; loop || !ready[nullptr].empty();) {
        if (ready[loop].empty()) {
            loop = loop->getParentLoop();
            continue;
        }
        BasicBlock *block = ready[loop].back();
        ready[loop].pop_back();
        loop = loops.getLoopFor(block);
        places[block] = unsigned(order.size());
        order.push_back(block);
        for (BasicBlock *next : reverse(successors(block))) {
            if (places.contains(next) || --edges_to_come[next]) continue;
            const Loop *around = loops.getLoopFor(next);
            ready[loops.isLoopHeader(next) ? around->getParentLoop() : around].push_back(next);
        }
    }
}

void Divergence::leave_by(const BasicBlock *first) {
    for (SmallVector<const BasicBlock *> rest = {first}; !rest.empty();) {
        const BasicBlock *block = rest.pop_back_val();
        joins.insert(block);
        if (partial.insert(block).second) append_range(rest, successors(block));
    }
}

// All threads that are still in the loop pass its branch, and agree there.
bool Divergence::is_taken_at_once(const Flow &flow, const Loop &loop,
                                  const BasicBlock *exit) const {
    const BasicBlock *source = exit->getSinglePredecessor();
    return source && !branches.contains(source) && flow.loops.getLoopFor(source) == &loop &&
           flow.dominators.dominates(source, loop.getLoopLatch());
}

// Each side of the branch spreads its label forward, in order. A block that gets two labels is a
// join, and spreads its own. When one block is left to visit, all threads have met.
//
// A back edge counts as a block just after the latch. If threads get there while others have left
// the loop, then they leave in different iterations.
void Divergence::part_at(const Flow &flow, const BasicBlock *branch) {
    const unsigned the_end = ~0u;
    std::map<unsigned, const BasicBlock *> frontier; // from twice a place, to a label
    auto spread = [&](const BasicBlock *from, const BasicBlock *to, const BasicBlock *label) {
        if (leaving.contains(to)) {
            thinning.insert(branch);
            leave_by(to);
            return false;
        }
        const unsigned place =
            flow.is_back_edge(from, to) ? 2 * flow.places.at(from) + 1 : 2 * flow.places.at(to);
        if (auto [entry, is_new] = frontier.emplace(place, label); entry->second != label) {
            joins.insert(to);
            entry->second = to;
        }
        return true;
    };
    for (const BasicBlock *next : successors(branch)) spread(branch, next, next);
    while (frontier.size() > 1) {
        const auto [place, label] = *frontier.begin();
        frontier.erase(frontier.begin());
        const BasicBlock *block = flow.order[place / 2];
        bool goes_on = false;
        if (place % 2 == 0) {
            partial.insert(block);
            for (const BasicBlock *next : successors(block)) goes_on |= spread(block, next, label);
        } else if (const Loop *loop = flow.loops.getLoopFor(block); loop->contains(branch)) {
            partial.insert_range(loop->blocks());
            SmallVector<BasicBlock *> exits;
            loop->getUniqueExitBlocks(exits);
            for (const BasicBlock *exit : exits) {
                const bool is_at_once = is_taken_at_once(flow, *loop, exit);
                if (!is_at_once) joins.insert(exit);
                const bool has_label = is_at_once && frontier.count(2 * flow.places.at(exit));
                goes_on |= has_label || spread(block, exit, exit);
            }
        } else {
            SmallVector<BasicBlock *> exits;
            loop->getUniqueExitBlocks(exits);
            goes_on = any_of(exits, [&](BasicBlock *exit) { return !leaving.contains(exit); });
        }
        if (!goes_on) frontier.emplace(the_end, nullptr);
    }
}

} // namespace lower::cpu
