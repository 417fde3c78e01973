// Where a kernel is cut.
#include "cpu/regions.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace lower::cpu {

void end_region(IRBuilderBase &builder, int next) {
    call_named(builder, "__aw_go", builder.getVoidTy(), {builder.getInt32(unsigned(next))});
    builder.CreateRetVoid();
}

bool Regions::needs_scheduler_after(const Region &region) const {
    return !region.is_convergent || any_of(region.targets, [&](int target) {
        return target != AW_CPU_NO_CUT && !all[size_t(target)].is_convergent;
    });
}

bool Regions::must_note_ends(const Region &region) const {
    return needs_scheduler_after(region) || any_of(region.targets, [&](int target) {
               return target != AW_CPU_NO_CUT && all[size_t(target)].follows_leavers;
           });
}

// This thread's word of an array in aw_cpu_threads.
static Value *own_word(IRBuilder<> &builder, size_t array, unsigned half = 0) {
    Value *threads = call_named(builder, "__aw_threads", builder.getPtrTy());
    Value *thread = call_named(builder, "__aw_thread", builder.getInt32Ty());
    const size_t offset = array + half * sizeof(aw_cpu_threads::values);
    return builder.CreateGEP(builder.getInt32Ty(), byte_address(builder, threads, offset),
                             builder.CreateZExt(thread, builder.getInt64Ty()));
}

// When all chunks store in order, each may spoil the words after its own.
static void store_operands(IRBuilder<> &builder, CallInst &call, aw_cpu_cut kind, bool needs_mask,
                           bool is_in_order, unsigned warp_size) {
    auto put = [&](Value *value, size_t array, unsigned half = 0) {
        Value *word = builder.CreateTrunc(value, builder.getInt32Ty());
        StoreInst *store = builder.CreateStore(word, own_word(builder, array, half));
        if (is_in_order) mark_padded(*store);
    };
    const bool has_mask = kind >= AW_CPU_CUT_MEET_LANES;
    for (unsigned half = 0; has_mask && needs_mask && half < warp_size / 32; half++)
        put(builder.CreateLShr(call.getArgOperand(0), 32 * half), offsetof(aw_cpu_threads, masks),
            half);
    if (call.arg_size() > has_mask)
        put(call.getArgOperand(has_mask), offsetof(aw_cpu_threads, values));
    if (kind == AW_CPU_CUT_READ_LANE) put(call.getArgOperand(2), offsetof(aw_cpu_threads, sources));
}

static Value *load_result(IRBuilder<> &builder, Type *type, unsigned warp_size) {
    Value *result = nullptr;
    for (unsigned half = 0; 32 * half < std::min(warp_size, type->getIntegerBitWidth()); half++) {
        LoadInst *word = builder.CreateLoad(
            builder.getInt32Ty(), own_word(builder, offsetof(aw_cpu_threads, results), half));
        mark_padded(*word);
        Value *wide = builder.CreateZExt(word, type);
        result = half ? builder.CreateOr(result, builder.CreateShl(wide, 32)) : wide;
    }
    return result;
}

// An operation takes its operands before its cut, and gives its result after it. Where all threads
// come together, only a ballot needs to know their masks.
static void lower_operation(const Region &region, const RegionOf &region_of, unsigned warp_size) {
    auto *call = cast<CallInst>(&*region.entry->getFirstNonPHIIt());
    if (call->arg_size() && !(region.is_convergent && region.kind == AW_CPU_CUT_MEET_LANES)) {
        BasicBlock *source = region.entry->getSinglePredecessor();
        IRBuilder<> before(source->getTerminator());
        store_operands(before, *call, region.kind,
                       !region.is_convergent || region.kind == AW_CPU_CUT_BALLOT,
                       region.is_convergent && region_of.at(source)->is_convergent, warp_size);
    }
    IRBuilder<> after(call);
    if (!call->use_empty())
        call->replaceAllUsesWith(load_result(after, call->getType(), warp_size));
    call->eraseFromParent();
}

// Gives each call that waits a block to begin, and makes each exit a return.
static Cuts cut_at_calls(Function &kernel) {
    for (Instruction *instruction : snapshot(kernel))
        if (callee_name(instruction) == "__aw_exit") {
            BasicBlock *block = instruction->getParent();
            block->splitBasicBlock(instruction);
            ReplaceInstWithInst(block->getTerminator(), ReturnInst::Create(kernel.getContext()));
        }
    removeUnreachableBlocks(kernel);
    Cuts cuts;
    for (Instruction *instruction : snapshot(kernel)) {
        const std::optional<aw_cpu_cut> kind = cut_of(*instruction);
        if (!kind) continue;
        BasicBlock *block = instruction->getParent();
        if (instruction != &*block->getFirstNonPHIIt() || cast<CallInst>(instruction)->arg_size() ||
            block->isEntryBlock())
            block = block->splitBasicBlock(instruction);
        cuts[block] = *kind;
    }
    return cuts;
}

// Threads that only end need not meet first, so each edge to a bare return gets its own.
static void unshare_returns(Function &kernel) {
    for (BasicBlock &block : make_early_inc_range(kernel)) {
        if (!isa<ReturnInst>(block.front())) continue;
        const SmallVector<BasicBlock *> sources(predecessors(&block));
        for (BasicBlock *source : drop_begin(sources, !sources.empty())) {
            BasicBlock *own = BasicBlock::Create(kernel.getContext(), "", &kernel);
            block.front().clone()->insertInto(own, own->end());
            source->getTerminator()->replaceSuccessorWith(&block, own);
        }
    }
    removeUnreachableBlocks(kernel);
}

// The blocks from which no cut can be reached.
static Blocks blocks_after_all_cuts(const Flow &flow, const Cuts &cuts) {
    Blocks after(llvm::from_range, flow.order);
    SmallVector<const BasicBlock *> rest(make_first_range(cuts));
    while (!rest.empty())
        if (const BasicBlock *block = rest.pop_back_val(); after.erase(block))
            append_range(rest, predecessors(block));
    return after;
}

static Blocks blocks_after(const Blocks &firsts) {
    Blocks after;
    SmallVector<const BasicBlock *> rest(firsts.begin(), firsts.end());
    while (!rest.empty())
        for (const BasicBlock *next : successors(rest.pop_back_val()))
            if (after.insert(next).second) rest.push_back(next);
    return after;
}

// A block that can be reached from two regions begins a third, where their threads meet again.
static void cut_at_joins(const Flow &flow, Cuts &cuts) {
    DenseMap<const BasicBlock *, const BasicBlock *> entries;
    for (const BasicBlock *block : flow.order) {
        const BasicBlock *entry = nullptr;
        for (const BasicBlock *source : predecessors(block)) {
            if (flow.is_back_edge(source, block)) continue;
            if (entry && entry != entries[source]) cuts.try_emplace(block, AW_CPU_CUT_PLAIN);
            entry = entries[source];
        }
        entries[block] = cuts.contains(block) ? block : entry;
    }
}

static bool is_barrier(aw_cpu_cut kind) {
    return kind == AW_CPU_CUT_BARRIER || kind == AW_CPU_CUT_BARRIER_COUNT;
}

// A convergent cut holds threads until all have come. Where some may be waiting for those very
// threads to go on, only a barrier has the right to.
static Blocks divergent_cuts(const Cuts &cuts, const Divergence &divergence) {
    Blocks divergent, seen;
    SmallVector<const BasicBlock *> rest;
    for (const auto &[block, kind] : cuts) {
        if (!divergence.partial.contains(block) && kind != AW_CPU_CUT_YIELD) continue;
        divergent.insert(block);
        if (kind != AW_CPU_CUT_PLAIN && kind != AW_CPU_CUT_ACTIVE_LANES)
            append_range(rest, successors(block));
    }
    while (!rest.empty()) {
        const BasicBlock *block = rest.pop_back_val();
        const auto cut = cuts.find(block);
        if (!seen.insert(block).second || (cut != cuts.end() && is_barrier(cut->second))) continue;
        if (cut != cuts.end()) divergent.insert(block);
        append_range(rest, successors(block));
    }
    return divergent;
}

static void prepare_loops(Function &kernel, const Vectors &vectors, Cuts &cuts) {
    const Flow flow(kernel);
    // The cuts decide in which order threads run, which must be the same in every image.
    const Shapes in_widest_chunk(flow, 16);
    const Sweeps sweeps = cut_at_loops(flow, in_widest_chunk, cuts);
    if (vectors.masks_words) add_prefetches(flow, in_widest_chunk, cuts, sweeps, vectors.threads);
    group_rounds(kernel, sweeps, cuts);
}

Regions cut_into_regions(Function &kernel, const Vectors &vectors, const Options &options) {
    Regions regions = {{}, Frame(vectors.threads)};
    move_variables_to_frame(kernel, regions.frame);
    Cuts cuts = cut_at_calls(kernel);
    unshare_returns(kernel);

    prepare_loops(kernel, vectors, cuts);

    const Flow flow(kernel);
    const Shapes in_block(flow, blocks_after_all_cuts(flow, cuts));
    const Blocks after_leavers = blocks_after(in_block.divergence.thinning);
    cuts[&kernel.getEntryBlock()] = AW_CPU_CUT_PLAIN;
    cut_at_joins(flow, cuts);

    const Blocks divergent = divergent_cuts(cuts, in_block.divergence);
    RegionOf region_of;
    regions.all.reserve(cuts.size());
    for (BasicBlock *block : flow.order) {
        const auto cut = cuts.find(block);
        if (cut == cuts.end()) {
            region_of[block] = region_of.lookup(flow.dominators[block]->getIDom()->getBlock());
            continue;
        }
        regions.all.push_back(
            {block, cut->second, !divergent.contains(block), after_leavers.contains(block)});
        region_of[block] = &regions.all.back();
        if (cut_of(*block->getFirstNonPHIIt()))
            lower_operation(regions.all.back(), region_of, options.lanes);
    }
    separate_regions(flow, in_block, Shapes(flow, vectors.threads), region_of, regions);
    return regions;
}

} // namespace lower::cpu
