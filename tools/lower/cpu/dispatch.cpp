// A thread that comes to a convergent cut only notes it in `next`, which all threads agree on. One
// that comes to a divergent cut adds its lane to that cut's set, for the backend's scheduler.
//
//     region:    for each chunk with lanes here: the region's code
//                if it can end at a divergent cut, or began at one, goto schedule; else goto
//                together
//     schedule:  switch (threads->schedule()) { each divergent cut; default: goto together }
//     together:  switch (next) { each convergent cut; default: return }
#include "cpu/dispatch.h"
#include "cpu/idle.h"
#include "cpu/widen.h"

#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/MDBuilder.h>

namespace lower::cpu {

static LoadInst *load_field(IRBuilderBase &builder, Type *type, Value *object, size_t offset) {
    return builder.CreateLoad(type, byte_address(builder, object, offset));
}

static Value *element(IRBuilderBase &builder, Value *array, Value *index, uint64_t bytes) {
    return builder.CreatePtrAdd(array, builder.CreateMul(index, builder.getInt64(bytes)));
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
    bool has_one_way_on(const Region &region) const;
    Value *warp_word(Value *sets, size_t offset);
    void go(const Region &from, int target, Value *mask);
    void enter(Value *lane);

    void begin_region(const Region &region);
    void add_code(const Region &region, Value *bits);
    void drop_ended_chunks();
    Value *lanes_to_run(const Region &region);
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
    AllocaInst *next = nullptr, *live_chunks = nullptr, *frame_for_debugger = nullptr;
    DenseMap<const Value *, AllocaInst *> scalars;
    StringMap<Value *> known;
    std::vector<BasicBlock *> starts;
    std::vector<unsigned> cut_numbers; // among the divergent ones

    BasicBlock *schedule = nullptr, *finish = nullptr;
};

} // namespace

Value *Dispatch::chunk_field(size_t offset, unsigned below) {
    return load_fixed(builder, builder.getInt32Ty(), chunk, offset, below);
}

// Then all its threads come to one convergent cut, or all end.
bool Dispatch::has_one_way_on(const Region &region) const {
    return region.targets.size() == 1 && !regions.needs_scheduler_after(region);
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

void Dispatch::go(const Region &from, int target, Value *mask) {
    if (target != AW_CPU_NO_CUT && regions.all[size_t(target)].is_convergent) {
        if (!has_one_way_on(from)) builder.CreateStore(builder.getInt32(unsigned(target)), next);
        return;
    }
    if (target == AW_CPU_NO_CUT && !regions.must_note_ends(from)) return;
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
    if (kernel.hasFnAttribute("aw-transposed")) std::swap(x, y);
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
    Type *word = builder.getInt32Ty();
    next = widener.new_variable(word);
    live_chunks = widener.new_variable(word);
    builder.CreateStore(load_fixed(builder, word, threads, offsetof(aw_cpu_threads, chunk_count)),
                        live_chunks);
    chunks = load_fixed(builder, builder.getPtrTy(), threads, offsetof(aw_cpu_threads, chunks));
    frames = load_fixed(builder, builder.getPtrTy(), threads, offsetof(aw_cpu_threads, frames));
}

void Dispatch::begin_region(const Region &region) {
    for (const auto &[written, read] : region.commits)
        builder.CreateStore(builder.CreateLoad(written->getAllocatedType(), scalars[written]),
                            scalars[read]);
    if (!region.is_convergent) return;
    const int way_on = has_one_way_on(region) ? *region.targets.begin() : AW_CPU_NO_CUT;
    builder.CreateStore(builder.getInt32(unsigned(way_on)), next);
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
    Value *mask = widener.mask_of(bits);
    widener.add_region(region.entry, {mask, [&](const CallInst &call) { return answer(call); },
                                      [&](int target, Value *going) { go(region, target, going); },
                                      [&](Value *lane) { enter(lane); }});
}

// Often only the first warp goes on, and the loops need then not visit the rest.
void Dispatch::drop_ended_chunks() {
    BasicBlock *test = widener.new_block("trim"), *drop = widener.new_block();
    BasicBlock *after = widener.new_block();
    builder.CreateBr(test);
    builder.SetInsertPoint(test);
    Value *last = builder.CreateSub(builder.CreateLoad(builder.getInt32Ty(), live_chunks),
                                    builder.getInt32(1));
    chunk = element(builder, chunks, builder.CreateZExt(last, builder.getInt64Ty()),
                    sizeof(aw_cpu_chunk));
    Value *live = builder.CreateLoad(builder.getInt64Ty(),
                                     warp_word(threads, offsetof(aw_cpu_threads, live)));
    builder.CreateCondBr(
        builder.CreateAnd(builder.CreateIsNull(live), builder.CreateIsNotNull(last)), drop, after);
    builder.SetInsertPoint(drop);
    builder.CreateStore(last, live_chunks);
    builder.CreateBr(test);
    builder.SetInsertPoint(after);
}

Value *Dispatch::lanes_to_run(const Region &region) {
    Value *bits = lanes == 1 ? builder.getInt32(1) : chunk_field(offsetof(aw_cpu_chunk, mask));
    if (region.is_convergent && !region.follows_leavers) return bits;
    const size_t sets =
        region.is_convergent ? offsetof(aw_cpu_threads, live) : offsetof(aw_cpu_threads, chosen);
    Value *here = builder.CreateLoad(builder.getInt64Ty(), warp_word(threads, sets));
    Value *lane = chunk_field(offsetof(aw_cpu_chunk, lane), options.lanes);
    here = builder.CreateLShr(here, builder.CreateZExt(lane, here->getType()));
    return builder.CreateAnd(bits, builder.CreateTrunc(here, bits->getType()));
}

void Dispatch::add_chunk_loop(const Region &region) {
    Type *word = builder.getInt32Ty(), *index_type = builder.getInt64Ty();
    auto field = [&](size_t offset) { return load_field(builder, word, threads, offset); };
    const bool is_convergent = region.is_convergent;
    if (is_convergent && region.follows_leavers) drop_ended_chunks();
    Value *first = builder.getInt32(0), *end = builder.CreateLoad(word, live_chunks);
    if (!is_convergent) {
        first = field(offsetof(aw_cpu_threads, first_chosen_chunk));
        end = field(offsetof(aw_cpu_threads, end_chosen_chunk));
    }
    end = builder.CreateZExt(end, index_type);
    AllocaInst *counter = widener.new_variable(index_type);
    builder.CreateStore(builder.CreateZExt(first, index_type), counter);
    BasicBlock *head = widener.new_block("chunk"), *tail = widener.new_block("next_chunk");
    BasicBlock *after = widener.new_block();
    auto go_on_with = [&](Value *following) {
        builder.CreateStore(following, counter);
        builder.CreateCondBr(builder.CreateICmpULT(following, end), head, after);
    };
    builder.CreateBr(head);
    builder.SetInsertPoint(head);
    Value *index = builder.CreateLoad(index_type, counter);
    chunk = element(builder, chunks, index, sizeof(aw_cpu_chunk));
    frame = regions.all.size() > 1 ? element(builder, frames, index, regions.frame.chunk_bytes())
                                   : frames;

    Value *bits = lanes_to_run(region);
    if (!is_convergent || region.follows_leavers) {
        BasicBlock *body = widener.new_block();
        builder.CreateCondBr(builder.CreateIsNotNull(bits), body, tail);
        builder.SetInsertPoint(body);
    }
    add_code(region, lanes == 1 ? builder.getInt32(1) : bits);

    // One idle chunk has run, and has left the block's scalars as the rest of its row would.
    const std::optional<RowBound> bound = bound_on_row(region, regions);
    if (bound && !frame_for_debugger) {
        Value *limit = widener.scalar_of(bound->limit);
        Value *x = builder.CreateZExtOrTrunc(chunk_field(0, 1024), limit->getType());
        BasicBlock *skip = widener.new_block("next_row");
        builder.CreateCondBr(builder.CreateICmp(bound->predicate, x, limit), tail, skip);
        builder.SetInsertPoint(skip);
        go_on_with(builder.CreateZExt(chunk_field(offsetof(aw_cpu_chunk, next_row)), index_type));
    } else {
        builder.CreateBr(tail);
    }
    builder.SetInsertPoint(tail);
    go_on_with(builder.CreateNUWAdd(index, builder.getInt64(1)));
    builder.SetInsertPoint(after);
}

void Dispatch::end_region(const Region &region) {
    if (regions.needs_scheduler_after(region)) {
        builder.CreateBr(schedule);
        return;
    }
    SwitchInst *choice =
        builder.CreateSwitch(builder.CreateLoad(builder.getInt32Ty(), next), finish);
    for (int target : region.targets)
        if (target != AW_CPU_NO_CUT)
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
        if (!frame_for_debugger && is_same_for_all(region, regions, flow))
            add_code(region, builder.getInt32(1));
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
