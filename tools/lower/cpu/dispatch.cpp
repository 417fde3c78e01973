// A thread that comes to a convergent cut only notes it in `next`, which all threads agree on. One
// that comes to a divergent cut adds its lane to that cut's set, for the backend's scheduler.
//
//     region:    for each chunk with lanes here: the region's code
//                if it can end at a divergent cut, or began at one, goto schedule; else goto
//                together
//     schedule:  switch (threads->schedule()) { each divergent cut; default: goto together }
//     together:  switch (next) { each convergent cut; default: return }
#include "cpu/dispatch.h"
#include "cpu/widen.h"

#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/MDBuilder.h>

#include <set>

namespace lower::cpu {

static LoadInst *load_field(IRBuilderBase &builder, Type *type, Value *object, size_t offset) {
    return builder.CreateLoad(type, byte_address(builder, object, offset));
}

// What never changes while the block runs.
static LoadInst *load_fixed(IRBuilderBase &builder, Type *type, Value *object, size_t offset,
                            unsigned below = 0) {
    LoadInst *load = load_field(builder, type, object, offset);
    LLVMContext &context = builder.getContext();
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));
    load->setMetadata(LLVMContext::MD_noundef, MDNode::get(context, {}));
    if (below)
        load->setMetadata(LLVMContext::MD_range,
                          MDBuilder(context).createRange(APInt(32, 0), APInt(32, below)));
    return load;
}

SmallVector<Value *> load_arguments(IRBuilderBase &builder, Function &kernel, Value *block) {
    Value *list = load_fixed(builder, builder.getPtrTy(), block, offsetof(aw_cpu_block, args));
    SmallVector<Value *> arguments;
    for (Argument &parameter : kernel.args()) {
        Value *place =
            load_fixed(builder, builder.getPtrTy(), list, parameter.getArgNo() * sizeof(void *));
        arguments.push_back(parameter.hasAttribute("aw-parameter")
                                ? place
                                : builder.CreateLoad(parameter.getType(), place));
    }
    return arguments;
}

namespace {

class Dispatch {
  public:
    Dispatch(Function &run, Function &kernel, const Regions &regions, const Vectors &vectors,
             const Options &options)
        : kernel(kernel), regions(regions), lanes(vectors.threads), options(options), flow(kernel),
          shapes(flow, lanes), builder(run.getContext(), InstSimplifyFolder(run.getDataLayout())),
          widener(builder, flow, shapes, vectors), block(run.getArg(0)), threads(run.getArg(1)) {
        builder.SetInsertPoint(BasicBlock::Create(run.getContext(), "", &run));
    }

    void build();

  private:
    void define_scalars();
    void describe_variables(AllocaInst &original);
    Value *answer(const CallInst &call);
    Value *chunk_field(size_t offset, unsigned below = 0);
    Value *warp_word(Value *sets, size_t offset);
    void go(int target, Value *mask);
    void enter(Value *lane);
    bool is_same_for_all(const Region &region) const;
    void begin_region(const Region &region);
    void add_code(const Region &region, Value *mask);
    void add_chunk_loop(const Region &region);
    void end_region(const Region &region);

    Function &kernel;
    const Regions &regions;
    const unsigned lanes;
    const Options &options;
    const Flow flow;
    const Shapes shapes;
    Builder builder;
    Widener widener;
    Value *const block, *const threads;
    Value *chunks = nullptr, *frames = nullptr, *chunk = nullptr, *frame = nullptr;
    AllocaInst *next = nullptr, *frame_for_debugger = nullptr;
    DenseMap<const Value *, AllocaInst *> scalars;
    StringMap<Value *> known;
    std::vector<BasicBlock *> starts;
    std::vector<unsigned> cut_numbers; // among the divergent ones
    std::set<int> targets;             // of the region that is being added
    BasicBlock *schedule = nullptr, *finish = nullptr;
};

} // namespace

Value *Dispatch::chunk_field(size_t offset, unsigned below) {
    return load_fixed(builder, builder.getInt32Ty(), chunk, offset, below);
}

// The chunk's warp's entry in an array of sets of lanes.
Value *Dispatch::warp_word(Value *sets, size_t offset) {
    Value *warp = chunk_field(offsetof(aw_cpu_chunk, warp), AW_CPU_MAX_WARPS);
    return builder.CreateGEP(builder.getInt64Ty(), byte_address(builder, sets, offset), warp);
}

Value *Dispatch::answer(const CallInst &call) {
    const StringRef name = callee_name(&call);
    const size_t axis = call.arg_size() ? constant_argument(&call, 0) : 0;
    if (name == "__aw_private") return byte_address(builder, frame, axis * lanes);
    if (name == "__aw_thread_index") return chunk_field(axis * sizeof(unsigned), 1024);
    if (name == "__aw_thread") return chunk_field(offsetof(aw_cpu_chunk, thread), 1024);
    if (name == "__aw_lane") return chunk_field(offsetof(aw_cpu_chunk, lane), options.lanes);
    if (name == "__aw_threads") return threads;

    BasicBlock &first = builder.GetInsertBlock()->getParent()->getEntryBlock();
    IRBuilder<> early(&first, first.begin());
    Value *&value = known[(name + Twine(axis)).str()];
    auto load = [&](size_t offset, unsigned below = 0) {
        if (!value)
            value =
                load_fixed(early, call.getType(), block, offset + axis * sizeof(unsigned), below);
        return value;
    };
    if (name == "__aw_block_index") return load(offsetof(aw_cpu_block, index), 1u << 31);
    if (name == "__aw_block_size") return load(offsetof(aw_cpu_block, size), 1025);
    if (name == "__aw_grid_size") return load(offsetof(aw_cpu_block, grid), 1u << 31);
    if (name == "__aw_shared_memory") return load(offsetof(aw_cpu_block, dynamic_shared));
    return load(offsetof(aw_cpu_block, dynamic_shared_bytes));
}

void Dispatch::go(int target, Value *mask) {
    targets.insert(target);
    if (target != AW_CPU_NO_CUT && regions.all[size_t(target)].is_convergent) {
        builder.CreateStore(builder.getInt32(unsigned(target)), next);
        return;
    }
    if (regions.all.size() == 1) return;
    Type *set = builder.getInt64Ty();
    Value *first = chunk_field(offsetof(aw_cpu_chunk, lane), options.lanes);
    Value *bits = builder.CreateZExt(widener.bits_of(mask), set);
    bits = builder.CreateShl(bits, builder.CreateZExt(first, set));
    if (target == AW_CPU_NO_CUT) {
        Value *live = warp_word(threads, offsetof(aw_cpu_threads, live));
        builder.CreateStore(builder.CreateXor(builder.CreateLoad(set, live), bits), live);
        return;
    }
    const unsigned cut = cut_numbers[size_t(target)];
    Type *pointer = builder.getPtrTy();
    Value *sets = load_fixed(builder, pointer, threads, offsetof(aw_cpu_threads, arrived));
    Value *arrived = warp_word(sets, cut * sizeof *aw_cpu_threads::arrived);
    builder.CreateStore(builder.CreateOr(builder.CreateLoad(set, arrived), bits), arrived);
    Value *flags = load_fixed(builder, pointer, threads, offsetof(aw_cpu_threads, is_pending));
    builder.CreateStore(builder.getInt8(1), byte_address(builder, flags, cut));
}

void Dispatch::enter(Value *lane) {
    Value *x = builder.CreateAdd(chunk_field(0), lane), *y = chunk_field(sizeof(unsigned));
    call_named(builder, "__aw_enter", builder.getVoidTy(),
               {block, x, y, chunk_field(2 * sizeof(unsigned))});
}

void Dispatch::describe_variables(AllocaInst &original) {
    frame_for_debugger = builder.CreateAlloca(builder.getPtrTy());
    for (Instruction &instruction : instructions(kernel))
        for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
            if (!record.isDbgDeclare() || record.getAddress() != &original) continue;
            DbgVariableRecord *copy = record.clone();
            copy->replaceVariableLocationOp(&original, frame_for_debugger);
            builder.GetInsertBlock()->insertDbgRecordBefore(copy,
                                                            frame_for_debugger->getIterator());
        }
}

void Dispatch::define_scalars() {
    for (auto [parameter, value] : zip(kernel.args(), load_arguments(builder, kernel, block)))
        widener.define(&parameter, value);
    for (Instruction &instruction : kernel.getEntryBlock()) {
        auto *original = dyn_cast<AllocaInst>(&instruction);
        if (original && original->hasMetadata("aw.frame"))
            describe_variables(*original);
        else if (original)
            widener.define(original,
                           scalars[original] = widener.new_variable(original->getAllocatedType()));
    }
    next = widener.new_variable(builder.getInt32Ty());
    chunks = load_fixed(builder, builder.getPtrTy(), threads, offsetof(aw_cpu_threads, chunks));
    frames = load_fixed(builder, builder.getPtrTy(), threads, offsetof(aw_cpu_threads, frames));
}

// Such as the step of a loop's counter, which one chunk can do for the block.
bool Dispatch::is_same_for_all(const Region &region) const {
    if (!region.is_convergent || frame_for_debugger) return false;
    SmallVector<BasicBlock *> blocks;
    flow.dominators.getDescendants(region.entry, blocks);
    return all_of(blocks, [&](const BasicBlock *each) {
        return all_of(*each, [&](const Instruction &instruction) {
            if (callee_name(&instruction) == "__aw_go") {
                const unsigned target = constant_argument(&instruction, 0);
                return target < regions.all.size() ? regions.all[target].is_convergent : true;
            }
            const Value *address = getLoadStorePointerOperand(&instruction);
            return address ? isa<AllocaInst>(address)
                           : isa<PHINode>(instruction) || is_pure(instruction) ||
                                 is_same_in_block(&instruction);
        });
    });
}

void Dispatch::begin_region(const Region &region) {
    targets.clear();
    for (const auto &[written, read] : region.commits)
        builder.CreateStore(builder.CreateLoad(written->getAllocatedType(), scalars[written]),
                            scalars[read]);
    if (!region.is_convergent) return;
    builder.CreateStore(builder.getInt32(unsigned(AW_CPU_NO_CUT)), next);
    if (!is_contained({AW_CPU_CUT_ACTIVE_LANES, AW_CPU_CUT_BARRIER_COUNT, AW_CPU_CUT_BALLOT,
                       AW_CPU_CUT_READ_LANE},
                      region.kind))
        return;
    Type *pointer = builder.getPtrTy();
    builder.CreateCall(
        FunctionType::get(builder.getVoidTy(), {pointer, builder.getInt32Ty()}, false),
        load_fixed(builder, pointer, threads, offsetof(aw_cpu_threads, meet)),
        {threads, builder.getInt32(region.kind)});
}

void Dispatch::add_code(const Region &region, Value *bits) {
    if (frame_for_debugger) builder.CreateStore(frame, frame_for_debugger);
    if (options.debug && !options.optimization) enter(builder.getInt32(0));
    Value *mask = builder.CreateBitCast(bits, FixedVectorType::get(builder.getInt1Ty(), lanes));
    widener.add_region(region.entry, {mask, [&](const CallInst &call) { return answer(call); },
                                      [&](int target, Value *going) { go(target, going); },
                                      [&](Value *lane) { enter(lane); }});
}

void Dispatch::add_chunk_loop(const Region &region) {
    Type *word = builder.getInt32Ty(), *index_type = builder.getInt64Ty();
    auto bound = [&](size_t offset) {
        return builder.CreateZExt(load_field(builder, word, threads, offset), index_type);
    };
    const bool is_convergent = region.is_convergent;
    Value *first =
        is_convergent ? builder.getInt64(0) : bound(offsetof(aw_cpu_threads, first_chosen_chunk));
    Value *end = bound(is_convergent ? offsetof(aw_cpu_threads, chunk_count)
                                     : offsetof(aw_cpu_threads, end_chosen_chunk));
    AllocaInst *counter = widener.new_variable(index_type);
    builder.CreateStore(first, counter);
    BasicBlock *head = widener.new_block("chunk"), *tail = widener.new_block("next_chunk");
    builder.CreateBr(head);
    builder.SetInsertPoint(head);
    Value *index = builder.CreateLoad(index_type, counter);
    auto element = [&](Value *array, uint64_t bytes) {
        return builder.CreatePtrAdd(array, builder.CreateMul(index, builder.getInt64(bytes)));
    };
    chunk = element(chunks, sizeof(aw_cpu_chunk));
    frame = regions.all.size() > 1 ? element(frames, regions.frame.chunk_bytes()) : frames;

    Value *bits = lanes == 1 ? builder.getInt32(1) : chunk_field(offsetof(aw_cpu_chunk, mask));
    if (!is_convergent || (regions.has_leavers && &region != &regions.all[0])) {
        Value *here = builder.CreateLoad(
            index_type, warp_word(threads, is_convergent ? offsetof(aw_cpu_threads, live)
                                                         : offsetof(aw_cpu_threads, chosen)));
        Value *lane = chunk_field(offsetof(aw_cpu_chunk, lane), options.lanes);
        here = builder.CreateLShr(here, builder.CreateZExt(lane, index_type));
        bits = builder.CreateAnd(bits, builder.CreateTrunc(here, word));
        BasicBlock *body = widener.new_block();
        builder.CreateCondBr(builder.CreateIsNotNull(bits), body, tail);
        builder.SetInsertPoint(body);
    }
    add_code(region,
             lanes == 1 ? builder.getTrue() : builder.CreateTrunc(bits, builder.getIntNTy(lanes)));
    builder.CreateBr(tail);

    builder.SetInsertPoint(tail);
    Value *following = builder.CreateAdd(index, builder.getInt64(1));
    builder.CreateStore(following, counter);
    BasicBlock *after = widener.new_block();
    builder.CreateCondBr(builder.CreateICmpNE(following, end), head, after);
    builder.SetInsertPoint(after);
}

void Dispatch::end_region(const Region &region) {
    targets.erase(AW_CPU_NO_CUT);
    if (!region.is_convergent ||
        any_of(targets, [&](int target) { return !regions.all[size_t(target)].is_convergent; })) {
        builder.CreateBr(schedule);
        return;
    }
    SwitchInst *choice =
        builder.CreateSwitch(builder.CreateLoad(builder.getInt32Ty(), next), finish);
    for (int target : targets)
        choice->addCase(builder.getInt32(unsigned(target)), starts[size_t(target)]);
}

void Dispatch::build() {
    define_scalars();
    unsigned divergent_count = 0;
    for (const Region &region : regions.all) {
        starts.push_back(widener.new_block("region"));
        cut_numbers.push_back(region.is_convergent ? 0 : divergent_count++);
    }
    builder.CreateBr(starts[0]);
    builder.SetInsertPoint(finish = widener.new_block("finish"));
    builder.CreateRetVoid();

    if (divergent_count) {
        Type *word = builder.getInt32Ty(), *pointer = builder.getPtrTy();
        builder.SetInsertPoint(widener.new_block("together"));
        SwitchInst *together = builder.CreateSwitch(builder.CreateLoad(word, next), finish);
        builder.SetInsertPoint(schedule = widener.new_block("schedule"));
        Value *cut = builder.CreateCall(
            FunctionType::get(word, pointer, false),
            load_fixed(builder, pointer, threads, offsetof(aw_cpu_threads, schedule)), threads);
        SwitchInst *apart = builder.CreateSwitch(cut, together->getParent());
        for (unsigned i = 1; i < regions.all.size(); i++)
            if (regions.all[i].is_convergent)
                together->addCase(builder.getInt32(i), starts[i]);
            else
                apart->addCase(builder.getInt32(cut_numbers[i]), starts[i]);
    }
    for (const auto &[region, start] : zip(regions.all, starts)) {
        builder.SetInsertPoint(start);
        begin_region(region);
        chunk = chunks;
        if (is_same_for_all(region))
            add_code(region, builder.getIntN(lanes, 1));
        else
            add_chunk_loop(region);
        end_region(region);
    }
    widener.finish();
}

void build_dispatch(Function &run, Function &kernel, const Regions &regions, const Vectors &vectors,
                    const Options &options) {
    Dispatch(run, kernel, regions, vectors, options).build();
}

} // namespace lower::cpu
