// Address spaces, and the layout of shared memory.
#include "cpu/cpu.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/ReplaceConstant.h>

namespace lower::cpu {

static const char dynamic_name[] = "aw.dynamic_shared";

static bool is_shared(const Value *object) {
    const auto *variable = dyn_cast<GlobalVariable>(object);
    return variable && variable->hasAttribute("aw-shared");
}

// A shared variable becomes a declaration, so that no pass thinks that it knows all its uses.
static GlobalVariable *generic_twin(GlobalVariable &variable) {
    Module &module = *variable.getParent();
    const bool shared = variable.getAddressSpace() == SHARED;
    const bool is_dynamic = shared && variable.isDeclaration();
    if (GlobalVariable *first = is_dynamic ? module.getNamedGlobal(dynamic_name) : nullptr) {
        first->copyMetadata(&variable, 0);
        return first;
    }
    Type *bytes = ArrayType::get(Type::getInt8Ty(module.getContext()), 0);
    auto *twin = new GlobalVariable(module, is_dynamic ? bytes : variable.getValueType(),
                                    variable.isConstant(), GlobalValue::ExternalLinkage, nullptr);
    twin->copyAttributesFrom(&variable);
    twin->copyMetadata(&variable, 0);
    twin->takeName(&variable);
    if (is_dynamic) twin->setName(dynamic_name);
    if (shared) {
        twin->addAttribute("aw-shared");
        twin->setAlignment(std::max(variable.getAlign().valueOrOne(), Align(16)));
        return twin;
    }
    twin->setLinkage(variable.getLinkage());
    if (variable.hasInitializer()) twin->setInitializer(variable.getInitializer());
    if (variable.isExternallyInitialized()) twin->setConstant(false);
    if (variable.getAddressSpace() == CONSTANT) twin->addAttribute("aw-constant");
    return twin;
}

static Use *address_of(Instruction &access) {
    if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(access)) return &access.getOperandUse(0);
    return isa<StoreInst>(access) ? &access.getOperandUse(1) : nullptr;
}

void merge_address_spaces(Module &module) {
    for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
        if (variable.getAddressSpace() == GENERIC) continue;
        GlobalVariable *twin = generic_twin(variable);
        variable.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(twin, variable.getType()));
        variable.eraseFromParent();
    }
    for (Function &function : module)
        for (Instruction &instruction : instructions(function)) {
            IRBuilder<> builder(&instruction);
            if (Use *address = address_of(instruction))
                address->set(builder.CreateAddrSpaceCast(address->get(), builder.getPtrTy()));
            // A block's threads are one thread of the host, to which its scope is only a promise.
            if (std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction)) {
                const bool is_for_block = *scope == SyncScope::SingleThread ||
                                          module.getContext().getSyncScopeName(*scope) == "block";
                setAtomicSyncScopeID(&instruction, is_for_block && isa<FenceInst>(instruction)
                                                       ? SyncScope::SingleThread
                                                       : SyncScope::System);
            }
        }
}

// Loads and stores can be done for many threads at once, and calls cannot.
void expand_small_copies(Function &function) {
    enum { MOST_PIECES = 32 };
    for (Instruction *instruction : snapshot(function)) {
        auto *call = dyn_cast<MemIntrinsic>(instruction);
        auto *length = call ? dyn_cast<ConstantInt>(call->getLength()) : nullptr;
        if (!length || length->isZero()) continue;
        const uint64_t bytes = length->getZExtValue(), unit = MinAlign(bytes, 4);
        if (bytes / unit > MOST_PIECES) continue;
        IRBuilder<> builder(call);
        const auto count = unsigned(bytes / unit);
        Type *type = builder.getIntNTy(unsigned(8 * unit));
        if (count > 1) type = FixedVectorType::get(type, count);
        Value *value;
        if (auto *copy = dyn_cast<MemTransferInst>(call)) {
            value =
                builder.CreateAlignedLoad(type, copy->getRawSource(),
                                          copy->getSourceAlign().valueOrOne(), copy->isVolatile());
        } else {
            Value *byte = cast<MemSetInst>(call)->getValue();
            value = builder.CreateBitCast(builder.CreateVectorSplat(unsigned(bytes), byte), type);
        }
        builder.CreateAlignedStore(value, call->getRawDest(), call->getDestAlign().valueOrOne(),
                                   call->isVolatile());
        call->eraseFromParent();
    }
}

static bool never_changes(const Value *object) {
    if (const auto *variable = dyn_cast<GlobalVariable>(object))
        return variable->isConstant() || variable->hasAttribute("aw-constant");
    const auto *argument = dyn_cast<Argument>(object);
    return argument && argument->getParent()->getAttributes().hasParamAttr(argument->getArgNo(),
                                                                           "aw-parameter");
}

void mark_accesses(Function &function) {
    MDNode *yes = MDNode::get(function.getContext(), {});
    for (Instruction &access : instructions(function)) {
        Use *address = address_of(access);
        if (!address) continue;
        SmallVector<const Value *> objects;
        getUnderlyingObjects(address->get(), objects, nullptr, 0);
        if (all_of(objects, is_shared)) access.setMetadata("aw.local", yes);
        if (isa<LoadInst>(access))
            access.setMetadata(LLVMContext::MD_invariant_load,
                               all_of(objects, never_changes) ? yes : nullptr);
    }
}

namespace {
struct Place {
    GlobalVariable *variable;
    uint64_t depth, bytes; // it starts `depth` below the dynamic shared memory
    Functions users;
};
} // namespace

// Variables overlap unless some kernel can use both. Under the sanitizer they have gaps between.
static std::vector<Place> place_variables(Module &module, const Options &options) {
    const uint64_t gap = options.sanitize_address ? 1024 : 0;
    std::vector<Place> places;
    DenseMap<Function *, uint64_t> depths, totals;
    for (GlobalVariable &variable : module.globals()) {
        if (!is_shared(&variable)) continue;
        convertUsersOfConstantsToInstructions({&variable});
        Place place = {&variable, 0,
                       module.getDataLayout().getTypeAllocSize(variable.getValueType()),
                       with_callers(module, [&](const Instruction &instruction) {
                           return is_contained(instruction.operand_values(), &variable);
                       })};
        place.users.remove_if([](Function *user) { return !is_kernel(*user); });
        if (variable.getName() != dynamic_name) {
            for (Function *kernel : place.users)
                place.depth = std::max(place.depth, depths[kernel]);
            const Align line(place.bytes >= 64 ? 64 : 16);
            place.depth = alignTo(place.depth + gap + place.bytes,
                                  std::max(line, variable.getAlign().valueOrOne()));
            if (place.depth + gap > AW_CPU_STATIC_SHARED_BYTES)
                fail("a kernel has too much shared memory, with " + demangle(variable.getName()));
            for (Function *kernel : place.users) {
                depths[kernel] = place.depth;
                kernel->addFnAttr("aw-shared-bytes", std::to_string(totals[kernel] += place.bytes));
            }
        }
        places.push_back(std::move(place));
    }
    return places;
}

// The first thread of a block tells the sanitizer what the kernel may touch.
static void tell_sanitizer(Function &kernel, ArrayRef<Place> places) {
    IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    SmallVector<uint32_t> list;
    for (const Place &place : places)
        if (place.depth && place.users.contains(&kernel))
            list.append({uint32_t(place.depth), uint32_t(place.bytes)});
    list.push_back(0);
    Constant *data = ConstantDataArray::get(kernel.getContext(), list);
    auto *table = new GlobalVariable(*kernel.getParent(), data->getType(), true,
                                     GlobalValue::PrivateLinkage, data);
    call_named(builder, "__aw_fence_shared_memory", builder.getVoidTy(), {table});
}

// A debugger finds a variable through a pointer that each host thread has.
static void tell_debugger(Module &module, const Place &place) {
    SmallVector<DIGlobalVariableExpression *> descriptions;
    place.variable->getDebugInfo(descriptions);
    GlobalVariable *base = module.getNamedGlobal("aw_shared_memory");
    LLVMContext &context = module.getContext();
    DIExpression *location = DIExpression::get(
        context, {dwarf::DW_OP_deref, dwarf::DW_OP_constu, place.depth, dwarf::DW_OP_minus});
    for (DIGlobalVariableExpression *description : descriptions)
        base->addDebugInfo(
            DIGlobalVariableExpression::get(context, description->getVariable(), location));
}

void lay_out_shared_memory(Module &module, const Options &options) {
    const std::vector<Place> places = place_variables(module, options);
    PointerType *pointer = PointerType::getUnqual(module.getContext());
    new GlobalVariable(module, pointer, false, GlobalValue::ExternalLinkage,
                       ConstantPointerNull::get(pointer), "aw_shared_memory", nullptr,
                       GlobalValue::GeneralDynamicTLSModel);
    for (const Place &place : places) {
        DenseMap<Function *, Value *> addresses;
        place.variable->removeDeadConstantUsers();
        for (Use &use : make_early_inc_range(place.variable->uses())) {
            auto *user = dyn_cast<Instruction>(use.getUser());
            if (!user)
                fail("the address of the shared variable " + demangle(place.variable->getName()) +
                     " is no constant, so it cannot be another variable's initial value");
            Value *&address = addresses[user->getFunction()];
            if (!address) {
                BasicBlock &entry = user->getFunction()->getEntryBlock();
                IRBuilder<> builder(&entry, entry.begin());
                address = byte_address(builder, call_named(builder, "__aw_shared_memory", pointer),
                                       -place.depth);
            }
            use.set(address);
        }
        tell_debugger(module, place);
        place.variable->eraseFromParent();
    }
    if (!options.sanitize_address) return;
    for (Function &function : module)
        if (is_kernel(function)) tell_sanitizer(function, places);
}

} // namespace lower::cpu
