// How values get from one region to another.
#include "cpu/regions.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>

namespace lower::cpu {

Frame::Item Frame::add(uint64_t bytes, Align alignment, uint64_t stride) {
    alignment = std::min(alignment, Align(AW_CPU_FRAME_ALIGNMENT));
    widest = std::max(widest, alignment);
    const uint64_t offset = alignTo(bytes_for_a_lane, alignment);
    bytes_for_a_lane = offset + bytes;
    if (bytes_for_a_lane > 64 << 20) fail("a kernel's local variables take too much memory");
    return {unsigned(offset), unsigned(stride)};
}

Value *Frame::address(IRBuilderBase &builder, Item item) {
    return call_named(builder, "__aw_private", builder.getPtrTy(),
                      {builder.getInt32(item.offset), builder.getInt32(item.stride)});
}

// Finds an array's loads and stores, if it has no other use and they are all of one size.
static bool find_accesses(Value *pointer, uint64_t &size, SmallVectorImpl<Use *> &accesses) {
    return all_of(pointer->uses(), [&](Use &use) {
        auto *user = cast<Instruction>(use.getUser());
        if (isa<GetElementPtrInst>(user)) return find_accesses(user, size, accesses);
        if (!isa<LoadInst, StoreInst>(user) || use.getOperandNo() != isa<StoreInst>(user))
            return false;
        const uint64_t own = user->getDataLayout().getTypeStoreSize(getLoadStoreType(user));
        if (!size) size = own;
        accesses.push_back(&use);
        return own == size && isPowerOf2_64(size) && getLoadStoreAlignment(user).value() >= size;
    });
}

// Element i of every lane's array lies together, so that a uniform index gives a plain vector.
static void interleave(AllocaInst &array, Value *first, ArrayRef<Use *> accesses, unsigned lanes) {
    for (Use *use : accesses) {
        auto *access = cast<Instruction>(use->getUser());
        IRBuilder<> builder(access);
        Value *offset = builder.getInt64(0);
        for (Value *at = use->get(); at != &array; at = cast<User>(at)->getOperand(0))
            offset = builder.CreateAdd(
                emitGEPOffset(&builder, array.getDataLayout(), cast<User>(at), true), offset);
        use->set(builder.CreatePtrAdd(first, builder.CreateMul(offset, builder.getInt64(lanes))));
        setLoadStoreAlignment(access, Align(1));
    }
}

// A debugger reads the address of the running thread's frame from a variable of the kernel's.
static void describe_in_frame(AllocaInst &variable, Frame::Item item, AllocaInst *&frame_pointer) {
    for (DbgVariableRecord *record : findDVRDeclares(&variable)) {
        if (!frame_pointer) {
            BasicBlock *entry = variable.getParent();
            IRBuilder<> builder(entry, entry->begin());
            frame_pointer = builder.CreateAlloca(builder.getPtrTy());
            frame_pointer->setMetadata("aw.frame", MDNode::get(entry->getContext(), {}));
            frame_pointer->setMetadata("aw.scalar", MDNode::get(entry->getContext(), {}));
        }
        record->replaceVariableLocationOp(&variable, frame_pointer);
        record->setExpression(
            DIExpression::prepend(record->getExpression(), DIExpression::DerefBefore, item.offset));
    }
}

void move_variables_to_frame(Function &kernel, Frame &frame) {
    for (Instruction *instruction : snapshot(kernel))
        if (instruction->isLifetimeStartOrEnd() ||
            isa<AssumeInst, NoAliasScopeDeclInst>(instruction))
            instruction->eraseFromParent();
    AllocaInst *frame_pointer = nullptr;
    for (Instruction *instruction : snapshot(kernel)) {
        auto *variable = dyn_cast<AllocaInst>(instruction);
        if (!variable) continue;
        const uint64_t bytes = alignTo(
            variable->getAllocationSize(kernel.getDataLayout()).value_or(TypeSize::getZero()),
            variable->getAlign());
        uint64_t element = 0;
        SmallVector<Use *> accesses;
        const bool interleaves = frame.lanes > 1 && find_accesses(variable, element, accesses);
        const Frame::Item item =
            frame.add(bytes, variable->getAlign(), interleaves ? element : bytes);
        IRBuilder<> builder(variable);
        Value *address = Frame::address(builder, item);
        if (interleaves) interleave(*variable, address, accesses, frame.lanes);
        if (frame.lanes == 1) describe_in_frame(*variable, item, frame_pointer);
        replace(variable, address);
    }
}

namespace {

// Where a value waits: in a scalar if the whole block has it at once, or else in the frame.
struct Home {
    AllocaInst *written = nullptr, *read = nullptr;
    Frame::Item item = {};
    Type *type = nullptr;
    Shape shape;
};

class Separator {
  public:
    Separator(const Flow &flow, const Shapes &in_block, const Shapes &in_chunk, RegionOf &region_of,
              Regions &regions)
        : flow(flow), in_block(in_block), in_chunk(in_chunk), region_of(region_of),
          regions(regions), kernel(*flow.order[0]->getParent()) {}

    void run();

  private:
    bool enters_region(const BasicBlock *block) const {
        return region_of.at(block)->entry == block;
    }
    bool is_scalar(const Instruction &value) const;
    bool is_cheap(const Value *value, int &budget) const;
    AllocaInst *new_scalar(Type *type);
    Home home_of(Instruction &value);
    void store(IRBuilder<> &builder, Value *value, const Home &home, bool is_for_all_lanes);
    Value *load(IRBuilder<> &builder, Instruction &value);
    Value *fetch(Value *value, BasicBlock *block);
    void end_edges_to(Region &region);

    const Flow &flow;
    const Shapes &in_block, &in_chunk;
    RegionOf &region_of;
    Regions &regions;
    Function &kernel;
    BasicBlock *start = nullptr;
    DenseMap<const Value *, Home> homes;
    DenseMap<std::pair<Value *, BasicBlock *>, Value *> fetched;
    DenseMap<BasicBlock *, Instruction *> fetch_before;
};

} // namespace

// Such a value changes only while all threads are in its region, so one copy serves them all.
bool Separator::is_scalar(const Instruction &value) const {
    return in_block.of(&value).is_uniform() && region_of.at(value.getParent())->is_convergent;
}

// Whether a few integer operations make it from the thread's index and from scalars.
bool Separator::is_cheap(const Value *value, int &budget) const {
    const auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || is_thread_identity(value) || is_same_in_block(value) ||
        is_scalar(*instruction))
        return true;
    budget -= in_chunk.of(value).is_varying() ? 3 : 1;
    return budget >= 0 && value->getType()->isIntOrPtrTy() && is_pure(*instruction) &&
           isSafeToSpeculativelyExecute(instruction) &&
           all_of(instruction->operand_values(),
                  [&](const Value *operand) { return is_cheap(operand, budget); });
}

AllocaInst *Separator::new_scalar(Type *type) {
    AllocaInst *scalar = IRBuilder<>(start).CreateAlloca(type);
    scalar->setMetadata("aw.scalar", MDNode::get(type->getContext(), {}));
    return scalar;
}

// A value is stored where it is made. A phi at a cut is stored on each edge instead, while other
// threads may still need the old one, so a scalar has two copies.
Home Separator::home_of(Instruction &value) {
    if (auto found = homes.find(&value); found != homes.end()) return found->second;
    Region &region = *region_of.at(value.getParent());
    const bool is_at_cut = isa<PHINode>(value) && enters_region(value.getParent());
    Home home;
    home.type = value.getType();
    if (is_scalar(value)) {
        home.written = home.read = new_scalar(home.type);
        if (is_at_cut) region.commits.emplace_back(home.written, home.read = new_scalar(home.type));
    } else {
        if (home.type->isIntegerTy() && home.type->getIntegerBitWidth() < 32)
            home.type = Type::getInt32Ty(value.getContext());
        const DataLayout &layout = kernel.getDataLayout();
        const uint64_t bytes = layout.getTypeAllocSize(home.type);
        home.item = regions.frame.add(bytes, layout.getABITypeAlign(home.type), bytes);
        home.shape = in_chunk.of(&value);
    }
    if (!is_at_cut) {
        BasicBlock *block = value.getParent();
        IRBuilder<> builder(block, isa<PHINode>(value) ? block->getFirstInsertionPt()
                                                       : std::next(value.getIterator()));
        builder.SetCurrentDebugLocation(value.getDebugLoc());
        store(builder, &value, home, region.is_convergent);
    }
    return homes[&value] = home;
}

// A store may spoil the other lanes if no thread that is elsewhere still needs its old value.
void Separator::store(IRBuilder<> &builder, Value *value, const Home &home, bool is_for_all_lanes) {
    if (home.written) {
        builder.CreateStore(value, home.written);
        return;
    }
    if (value->getType() != home.type) value = builder.CreateZExt(value, home.type);
    StoreInst *store = builder.CreateStore(value, Frame::address(builder, home.item));
    if (is_for_all_lanes) mark_padded(*store);
}

Value *Separator::load(IRBuilder<> &builder, Instruction &value) {
    const Home home = home_of(value);
    if (home.read) return builder.CreateLoad(home.type, home.read);
    LLVMContext &context = builder.getContext();
    LoadInst *load = builder.CreateLoad(home.type, Frame::address(builder, home.item));
    mark_padded(*load);
    if (!home.shape.is_varying()) {
        Constant *stride = builder.getInt64(uint64_t(home.shape.stride));
        load->setMetadata("aw.stride", MDNode::get(context, ConstantAsMetadata::get(stride)));
    }
    return value.getType() == home.type ? load : builder.CreateTrunc(load, value.getType());
}

// Makes a value of another region, or a phi of this one's cut, available in a block.
Value *Separator::fetch(Value *value, BasicBlock *block) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || isa<AllocaInst>(value)) return value;
    const bool is_at_cut = isa<PHINode>(value) && enters_region(instruction->getParent());
    if (!is_at_cut && region_of.at(instruction->getParent()) == region_of.at(block)) return value;
    for (const Loop *loop = flow.loops.getLoopFor(block); loop && !enters_region(loop->getHeader());
         loop = loop->getParentLoop())
        block = flow.dominators[loop->getHeader()]->getIDom()->getBlock();
    if (Value *found = fetched.lookup({value, block})) return found;

    Instruction *&place = fetch_before[block];
    if (!place) place = &*block->getFirstInsertionPt();
    IRBuilder<> builder(place);
    int budget = 10;
    const bool is_given = is_thread_identity(value) || is_same_in_block(value);
    if (!is_given && (is_scalar(*instruction) || !is_cheap(value, budget)))
        return fetched[{value, block}] = load(builder, *instruction);
    Instruction *again = instruction->clone();
    for (Use &operand : again->operands()) operand.set(fetch(operand.get(), block));
    return fetched[{value, block}] = builder.Insert(again);
}

void Separator::end_edges_to(Region &region) {
    for (BasicBlock *source : SmallVector<BasicBlock *>(predecessors(region.entry))) {
        BasicBlock *end = BasicBlock::Create(kernel.getContext(), "", &kernel);
        Region *from = region_of[end] = region_of.lookup(source);
        Instruction *branch = source->getTerminator();
        IRBuilder<> builder(end);
        builder.SetCurrentDebugLocation(branch->getDebugLoc());
        const bool is_for_all_lanes = region.is_convergent && from->is_convergent &&
                                      !in_block.divergence.joins.contains(region.entry);
        for (PHINode &phi : region.entry->phis())
            if (Value *incoming = phi.getIncomingValueForBlock(source); !isa<UndefValue>(incoming))
                store(builder, incoming, home_of(phi), is_for_all_lanes);
        const int number = int(&region - regions.all.data());
        end_region(builder, number);
        from->targets.insert(number);
        branch->replaceSuccessorWith(region.entry, end);
    }
}

void Separator::run() {
    start = BasicBlock::Create(kernel.getContext(), "start", &kernel, &kernel.front());
    for (Instruction &instruction : make_early_inc_range(*flow.order[0]))
        if (isa<AllocaInst>(instruction)) instruction.moveBefore(*start, start->end());
    for (BasicBlock *block : flow.order)
        if (auto *end = dyn_cast<ReturnInst>(block->getTerminator())) {
            IRBuilder<> builder(end);
            end_region(builder, AW_CPU_NO_CUT);
            region_of.at(block)->targets.insert(AW_CPU_NO_CUT);
            end->eraseFromParent();
        }
    for (Region &region : regions.all) end_edges_to(region);

    // All are fetched before any is replaced, since a fetch reads the original operands.
    std::vector<std::pair<Use *, Value *>> changes;
    for (Instruction *user : snapshot(kernel)) {
        auto *phi = dyn_cast<PHINode>(user);
        if (user->getParent() == start || (phi && enters_region(phi->getParent()))) continue;
        for (Use &use : user->operands())
            if (Value *local = fetch(use, phi ? phi->getIncomingBlock(use) : user->getParent());
                local != use)
                changes.emplace_back(&use, local);
    }
    for (const auto &[use, local] : changes) use->set(local);

    IRBuilder<> builder(start);
    SwitchInst *choice = builder.CreateSwitch(builder.getInt32(0), regions.all[0].entry);
    for (const auto &[i, region] : drop_begin(enumerate(regions.all))) {
        choice->addCase(builder.getInt32(unsigned(i)), region.entry);
        for (PHINode &phi : make_early_inc_range(region.entry->phis()))
            replace(&phi, PoisonValue::get(phi.getType()));
    }
}

void separate_regions(const Flow &flow, const Shapes &in_block, const Shapes &in_chunk,
                      RegionOf &region_of, Regions &regions) {
    Separator(flow, in_block, in_chunk, region_of, regions).run();
}

} // namespace lower::cpu
