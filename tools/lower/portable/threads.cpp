// PTX's special registers, warp operations, barriers and control flow.
#include "instruction.h"

namespace ptx {
namespace {

constexpr unsigned LANES = 32, MOST_WARPS = 32;

Value *word(Instruction &in, StringRef primitive, llvm::ArrayRef<Value *> arguments = {}) {
    return in.call(primitive, in.ir.getInt32Ty(), arguments);
}

// PTX's masks have 32 bits, so they cannot describe a wider warp.
void check_warp_size(Instruction &in) {
    if (in.lanes != LANES) in.refuse("it needs warps of 32 lanes");
}

Value *lane(Instruction &in) { return word(in, "__aw_lane"); }

Value *member_mask(Instruction &in, size_t index) {
    check_warp_size(in);
    return in.ir.CreateZExt(in.read(index, U32), in.ir.getInt64Ty());
}

Value *vote_of(Builder &ir, Value *predicate) { return ir.CreateZExt(predicate, ir.getInt32Ty()); }

Value *ballot(Instruction &in, Value *mask, Value *predicate) {
    Value *lanes = in.call("__aw_ballot", in.ir.getInt64Ty(), {mask, vote_of(in.ir, predicate)});
    return in.ir.CreateTrunc(lanes, in.ir.getInt32Ty());
}

// Bits 8 to 12 of c are the bits of a lane's number that name its segment of the warp, and bits 0
// to 4 give the segment's last lane, or its first for .up. A lane whose source would be beyond that
// keeps its own value.
void shuffle(Instruction &in) {
    Builder &ir = in.ir;
    in.take_one({"sync"});
    in.take_one({"b32"});
    StringRef mode = in.take_one({"up", "down", "bfly", "idx"});
    Value *own = lane(in), *b = ir.CreateAnd(in.read(2, U32), LANES - 1), *c = in.read(3, U32);
    Value *segment_bits = ir.CreateAnd(ir.CreateLShr(c, 8), LANES - 1);
    Value *other_bits = ir.CreateXor(segment_bits, LANES - 1);
    Value *first = ir.CreateAnd(own, segment_bits);
    Value *limit = ir.CreateOr(first, ir.CreateAnd(c, other_bits));
    Value *source = mode == "up"     ? ir.CreateSub(own, b)
                    : mode == "down" ? ir.CreateAdd(own, b)
                    : mode == "bfly" ? ir.CreateXor(own, b)
                                     : ir.CreateOr(first, ir.CreateAnd(b, other_bits));
    Value *in_range =
        mode == "up" ? ir.CreateICmpSGE(source, limit) : ir.CreateICmpSLE(source, limit);
    source = ir.CreateSelect(in_range, source, own);
    in.write_pair(word(in, "__aw_read_lane", {member_mask(in, 4), in.read(1, U32), source}),
                  in_range);
}

void vote(Instruction &in) {
    Builder &ir = in.ir;
    in.take_one({"sync"});
    StringRef mode = in.take_one({"all", "any", "uni", "ballot"});
    in.take_one({mode == "ballot" ? "b32" : "pred"});
    Value *yes = in.read(1, PRED), *mask = member_mask(in, 2);
    if (mode == "ballot") return in.write(ballot(in, mask, yes));
    // Lanes that have exited do not vote, so "all" means that none says no.
    auto none = [&](Value *predicate) { return ir.CreateIsNull(ballot(in, mask, predicate)); };
    if (mode == "any") return in.write(ir.CreateNot(none(yes)));
    Value *all = none(ir.CreateNot(yes));
    in.write(mode == "all" ? all : ir.CreateOr(all, none(yes)));
}

void match(Instruction &in) {
    Builder &ir = in.ir;
    in.take_one({"sync"});
    bool any = in.take_one({"any", "all"}) == "any";
    Type type = in.take_type("b");
    Value *value = ir.CreateZExt(in.read(1, type), ir.getInt64Ty()), *mask = member_mask(in, 2);
    Value *equal = word(in, "__aw_matching_lanes", {mask, value, ir.getInt32(type.bits)});
    if (any) return in.write(equal);
    Value *all = ir.CreateICmpEQ(equal, ballot(in, mask, ir.getTrue()));
    in.write_pair(ir.CreateSelect(all, equal, ir.getInt32(0)), all);
}

void active_mask(Instruction &in) {
    in.take_one({"b32"});
    check_warp_size(in);
    in.write(in.call("__aw_active_lanes", in.ir.getInt64Ty()));
}

// A barrier that all threads take part in is the same whatever its number.
void barrier(Instruction &in) {
    Builder &ir = in.ir;
    if (in.take("warp")) {
        in.take_one({"sync"});
        in.call("__aw_meet_lanes", ir.getVoidTy(), {member_mask(in, 0)});
        return;
    }
    in.take("cta");
    in.take("aligned");
    bool reduces = in.take_one({"sync", "red"}) == "red";
    if (in.operand_count() > (reduces ? 3 : 1))
        in.refuse("a barrier with a count of threads is not supported");
    in.read(reduces ? 1 : 0, U32);
    if (!reduces) {
        in.call("__aw_barrier", ir.getVoidTy());
        return;
    }
    StringRef operation = in.take_one({"popc", "and", "or"});
    in.take_one({operation == "popc" ? "u32" : "pred"});
    Value *yes = in.read(2, PRED);
    Value *count =
        word(in, "__aw_barrier_count", {vote_of(ir, operation == "and" ? ir.CreateNot(yes) : yes)});
    in.write(operation == "popc"  ? count
             : operation == "and" ? ir.CreateIsNull(count)
                                  : ir.CreateIsNotNull(count));
}

void sleep(Instruction &in) {
    in.take_one({"u32"});
    in.call("__aw_sleep", in.ir.getVoidTy(), {in.read(0, U32)});
}

// What follows a jump goes in a block that only a label can reach.
void continue_after_jump(Builder &ir) {
    llvm::BasicBlock *block = ir.GetInsertBlock();
    ir.SetInsertPoint(
        llvm::BasicBlock::Create(ir.getContext(), "", block->getParent(), block->getNextNode()));
}

void branch(Instruction &in) {
    in.take("uni");
    in.ir.CreateBr(in.label(0));
    continue_after_jump(in.ir);
}

void stop(Instruction &in) {
    if (in.opcode == "exit")
        in.call("__aw_exit", in.ir.getVoidTy());
    else
        in.ir.CreateIntrinsic(llvm::Intrinsic::trap, {});
    in.ir.CreateUnreachable();
    continue_after_jump(in.ir);
}

// It only counts an event for NVIDIA's profiler.
void profiler_event(Instruction &in) {
    in.take("mask");
    in.constant(0);
}

Value *warp_in_block(Instruction &in) {
    Builder &ir = in.ir;
    Value *thread = word(in, "__aw_thread_index", {ir.getInt32(2)});
    for (unsigned axis : {1u, 0u}) {
        thread = ir.CreateMul(thread, word(in, "__aw_block_size", {ir.getInt32(axis)}));
        thread = ir.CreateAdd(thread, word(in, "__aw_thread_index", {ir.getInt32(axis)}));
    }
    return ir.CreateUDiv(thread, ir.getInt32(in.lanes));
}

Value *lane_mask(Instruction &in, StringRef relation) {
    Builder &ir = in.ir;
    check_warp_size(in);
    if (relation == "eq") return ir.CreateShl(ir.getInt32(1), lane(in));
    if (relation == "ge") return ir.CreateShl(ir.getInt32(~0u), lane(in));
    if (relation == "gt") return ir.CreateShl(ir.getInt32(~1u), lane(in));
    if (relation == "lt") return ir.CreateNot(lane_mask(in, "ge"));
    return relation == "le" ? ir.CreateNot(lane_mask(in, "gt")) : nullptr;
}

Value *timer(Instruction &in, StringRef primitive, StringRef part) {
    if (!llvm::is_contained({"", "64", "_lo", "_hi"}, part)) return nullptr;
    Value *time = in.call(primitive, in.ir.getInt64Ty());
    return part == "_hi" ? in.ir.CreateLShr(time, 32) : time;
}

const llvm::StringMap<StringRef> GEOMETRY = {{"%tid", "__aw_thread_index"},
                                             {"%ntid", "__aw_block_size"},
                                             {"%ctaid", "__aw_block_index"},
                                             {"%nctaid", "__aw_grid_size"}};

} // namespace

Value *read_special_register(Instruction &in, StringRef name, StringRef selector) {
    if (!selector.empty()) {
        size_t axis = StringRef("xyz").find(selector);
        if (!GEOMETRY.contains(name) || selector.size() != 1 || axis == StringRef::npos)
            return nullptr;
        return word(in, GEOMETRY.at(name), {in.ir.getInt32(unsigned(axis))});
    }
    if (name == "WARP_SZ") return in.ir.getInt32(in.lanes);
    if (name == "%laneid") return lane(in);
    if (name == "%warpid") return warp_in_block(in);
    if (name == "%nwarpid") return in.ir.getInt32(MOST_WARPS);
    if (name == "%smid") return word(in, "__aw_multiprocessor");
    if (name == "%dynamic_smem_size") return word(in, "__aw_dynamic_shared_bytes");
    if (name.consume_front("%lanemask_")) return lane_mask(in, name);
    if (name.consume_front("%clock")) return timer(in, "__aw_clock", name);
    if (name.consume_front("%globaltimer")) return timer(in, "__aw_nanoseconds", name);
    return nullptr;
}

const Instructions THREAD_INSTRUCTIONS = {
    {"shfl", shuffle}, {"vote", vote},       {"match", match},     {"activemask", active_mask},
    {"bar", barrier},  {"barrier", barrier}, {"nanosleep", sleep}, {"bra", branch},
    {"exit", stop},    {"trap", stop},       {"brkpt", stop},      {"pmevent", profiler_event},
};

} // namespace ptx
