// PTX's loads, stores, atomics and fences.
#include "instruction.h"

#include <llvm/Support/NVPTXAddrSpace.h>

namespace ptx {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using namespace llvm::NVPTXAS;

constexpr unsigned WIDEST_ATOMIC = 64;

unsigned take_space(Instruction &in) {
    StringRef name = in.take_any({"global", "shared", "shared::cta", "const", "local"});
    return name.empty()       ? ADDRESS_SPACE_GENERIC
           : name == "global" ? ADDRESS_SPACE_GLOBAL
           : name == "const"  ? ADDRESS_SPACE_CONST
           : name == "local"  ? ADDRESS_SPACE_LOCAL
                              : ADDRESS_SPACE_SHARED;
}

llvm::SyncScope::ID scope_named(Instruction &in, StringRef name) {
    if (name == "sys") return llvm::SyncScope::System;
    return in.ir.getContext().getOrInsertSyncScopeID(name == "cta" ? "block" : "device");
}

llvm::SyncScope::ID take_scope(Instruction &in) {
    return scope_named(in, in.take_any({"cta", "gpu", "sys"}));
}

AtomicOrdering ordering_named(StringRef name) {
    return name == "acquire"   ? AtomicOrdering::Acquire
           : name == "release" ? AtomicOrdering::Release
           : name == "acq_rel" ? AtomicOrdering::AcquireRelease
                               : AtomicOrdering::Monotonic;
}

Value *pointer_in(Instruction &in, unsigned space, const Operand &operand) {
    Builder &ir = in.ir;
    Value *address = in.read_untyped(operand);
    if (address->getType()->isPointerTy())
        return ir.CreateAddrSpaceCast(address, ir.getPtrTy(space));
    return reinterpret(ir, address, ir.getPtrTy(space));
}

Value *address(Instruction &in, size_t index, unsigned space) {
    const Operand &operand = in.operand(index);
    if (operand.kind != Operand::ADDRESS) in.refuse("its address must be in brackets");
    return in.ir.CreatePtrAdd(pointer_in(in, space, operand.parts[0]),
                              in.ir.getInt64(operand.bits));
}

// What the modifiers of a load or a store say.
struct Access {
    Type element;
    unsigned count, space;
    bool is_volatile;
    AtomicOrdering ordering = AtomicOrdering::NotAtomic;
    llvm::SyncScope::ID scope;

    explicit Access(Instruction &in)
        : element(in.take_type("busf")), count(in.take("v4") ? 4 : 1 + in.take("v2")),
          space(take_space(in)), is_volatile(in.take("volatile") || in.take("mmio")),
          scope(take_scope(in)) {
        StringRef order = in.take_any({"relaxed", in.opcode == "st" ? "release" : "acquire"});
        // These go past the multiprocessor's own cache, which older code relies on to see what
        // other blocks have written.
        bool is_coherent = !in.take_any({"cg", "cv", "wt"}).empty();
        if (in.take("nc")) is_coherent = false;
        if (is_coherent || !order.empty()) ordering = ordering_named(order);
        in.take("weak");
        in.take_any({"ca", "cs", "lu", "wb"});
        in.ignore_starting_with("L1::");
        in.ignore_starting_with("L2::");
    }

    unsigned bits() const { return element.total_bits() * count; }
    llvm::Align alignment() const { return llvm::Align(bits() / 8); }
    // What is too wide for an atomic access is one volatile access and a fence.
    bool is_atomic() const { return is_ordered() && bits() <= WIDEST_ATOMIC; }
    bool needs_volatile() const { return is_volatile || (is_ordered() && !is_atomic()); }
    bool needs_fence() const { return !is_atomic() && isStrongerThanMonotonic(ordering); }

    llvm::Type *vector_type(Instruction &in) const {
        return llvm::FixedVectorType::get(in.ir.getIntNTy(element.total_bits()), count);
    }
    llvm::Type *memory_type(Instruction &in) const {
        return is_atomic() || count == 1 ? in.ir.getIntNTy(bits()) : vector_type(in);
    }

    llvm::ArrayRef<Operand> elements(Instruction &in, size_t index) const {
        const Operand &operand = in.operand(index);
        if (count == 1) return operand;
        if (operand.kind != Operand::VECTOR || operand.parts.size() != count)
            in.refuse("it needs a vector of " + llvm::Twine(count) + " registers");
        return operand.parts;
    }

  private:
    bool is_ordered() const { return ordering != AtomicOrdering::NotAtomic; }
};

void load(Instruction &in) {
    Builder &ir = in.ir;
    Access access(in);
    llvm::LoadInst *loaded =
        ir.CreateAlignedLoad(access.memory_type(in), address(in, 1, access.space),
                             access.alignment(), access.needs_volatile());
    if (access.is_atomic()) loaded->setAtomic(access.ordering, access.scope);
    if (access.needs_fence()) ir.CreateFence(access.ordering, access.scope);

    Value *vector = access.count == 1 ? nullptr : ir.CreateBitCast(loaded, access.vector_type(in));
    for (auto [i, element] : llvm::enumerate(access.elements(in, 0)))
        in.write(element, vector ? ir.CreateExtractElement(vector, i) : loaded,
                 access.element.is_signed());
}

void store(Instruction &in) {
    Builder &ir = in.ir;
    Access access(in);
    Value *value = llvm::PoisonValue::get(access.vector_type(in));
    for (auto [i, element] : llvm::enumerate(access.elements(in, 1))) {
        Value *bits =
            ir.CreateBitCast(in.read(element, access.element), value->getType()->getScalarType());
        value = access.count == 1 ? bits : ir.CreateInsertElement(value, bits, i);
    }
    value = ir.CreateBitCast(value, access.memory_type(in));

    if (access.needs_fence()) ir.CreateFence(access.ordering, access.scope);
    llvm::StoreInst *stored = ir.CreateAlignedStore(value, address(in, 0, access.space),
                                                    access.alignment(), access.needs_volatile());
    if (access.is_atomic()) stored->setAtomic(access.ordering, access.scope);
}

AtomicRMWInst::BinOp take_atomic_operation(Instruction &in, Type type) {
    if (type.kind == Type::FLOAT) {
        in.take_one({"add"});
        in.take("noftz");
        return AtomicRMWInst::FAdd;
    }
    const llvm::StringMap<AtomicRMWInst::BinOp> operations = {
        {"add", AtomicRMWInst::Add},
        {"and", AtomicRMWInst::And},
        {"or", AtomicRMWInst::Or},
        {"xor", AtomicRMWInst::Xor},
        {"exch", AtomicRMWInst::Xchg},
        {"inc", AtomicRMWInst::UIncWrap},
        {"dec", AtomicRMWInst::UDecWrap},
        {"min", type.is_signed() ? AtomicRMWInst::Min : AtomicRMWInst::UMin},
        {"max", type.is_signed() ? AtomicRMWInst::Max : AtomicRMWInst::UMax}};
    return operations.at(
        in.take_one({"add", "and", "or", "xor", "exch", "inc", "dec", "min", "max"}));
}

// atom, and red, which has no result.
void atomic(Instruction &in) {
    Builder &ir = in.ir;
    size_t first = in.opcode == "atom" ? 1 : 0;
    Type type = in.take_type("busf");
    llvm::SyncScope::ID scope = take_scope(in);
    AtomicOrdering ordering =
        ordering_named(in.take_any({"relaxed", "acquire", "release", "acq_rel"}));
    llvm::Align alignment(type.total_bits() / 8);
    Value *pointer = address(in, first, take_space(in)), *value = in.read(first + 1, type), *old;
    if (!type.is_floating() && in.take("cas")) {
        AtomicOrdering on_failure = llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering);
        old = ir.CreateAtomicCmpXchg(pointer, value, in.read(first + 2, type), alignment, ordering,
                                     on_failure, scope);
        old = ir.CreateExtractValue(old, 0);
    } else {
        old = ir.CreateAtomicRMW(take_atomic_operation(in, type), pointer, value, alignment,
                                 ordering, scope);
    }
    if (first == 1) in.write(old);
}

void fence(Instruction &in) {
    bool is_sequential = in.take_any({"sc", "acq_rel"}) == "sc";
    in.ir.CreateFence(is_sequential ? AtomicOrdering::SequentiallyConsistent
                                    : AtomicOrdering::AcquireRelease,
                      scope_named(in, in.take_one({"cta", "gpu", "sys"})));
}

void memory_barrier(Instruction &in) {
    in.ir.CreateFence(AtomicOrdering::SequentiallyConsistent,
                      scope_named(in, in.take_one({"cta", "gl", "sys"})));
}

void convert_address(Instruction &in) {
    in.take_one({"u64"});
    unsigned from = take_space(in), to = ADDRESS_SPACE_GENERIC;
    if (in.take("to")) std::swap(from, to);
    in.write(in.ir.CreateAddrSpaceCast(pointer_in(in, from, in.operand(1)), in.ir.getPtrTy(to)));
}

void is_in_space(Instruction &in) {
    Value *space = in.ir.getInt32(take_space(in));
    Value *pointer = pointer_in(in, ADDRESS_SPACE_GENERIC, in.operand(1));
    in.write(in.call("__aw_is_in_space", in.ir.getInt32Ty(), {pointer, space}));
}

// Only a hint.
void prefetch(Instruction &in) {
    in.take_any({"L1", "L2"});
    in.ignore_starting_with("L2::");
    address(in, 0, take_space(in));
}

// The copy is done at once, which leaves nothing to wait for.
void copy_asynchronously(Instruction &in) {
    Builder &ir = in.ir;
    in.take_one({"async"});
    StringRef action = in.take_one({"ca", "cg", "commit_group", "wait_group", "wait_all"});
    if (action == "wait_group") in.constant(0);
    if (action != "ca" && action != "cg") return;
    in.take_one({"shared", "shared::cta"});
    in.take_one({"global"});
    in.ignore_starting_with("L2::");
    Value *to = address(in, 0, ADDRESS_SPACE_SHARED), *from = address(in, 1, ADDRESS_SPACE_GLOBAL);
    uint64_t bytes = in.constant(2);
    if (bytes != 4 && bytes != 8 && bytes != 16) in.refuse("it copies 4, 8 or 16 bytes");
    llvm::Align alignment(bytes);
    Value *copied = ir.getInt32(uint32_t(bytes));
    if (in.operand_count() > 3) { // fewer bytes are read, or none if it is a true predicate
        Value *limit = in.read_untyped(in.operand(3));
        copied = limit->getType()->isIntegerTy(1)
                     ? ir.CreateSelect(in.read(3, PRED), ir.getInt32(0), copied)
                     : in.read(3, U32);
        ir.CreateMemSet(to, ir.getInt8(0), bytes, alignment);
    }
    ir.CreateMemCpy(to, alignment, from, alignment, copied);
}

} // namespace

const Instructions MEMORY_INSTRUCTIONS = {
    {"ld", load},
    {"ldu", load},
    {"st", store},
    {"atom", atomic},
    {"red", atomic},
    {"fence", fence},
    {"membar", memory_barrier},
    {"cvta", convert_address},
    {"isspacep", is_in_space},
    {"prefetch", prefetch},
    {"prefetchu", prefetch},
    {"cp", copy_asynchronously},
};

} // namespace ptx
