// The host's half of a source file. Clang registers its kernels and variables with NVIDIA's
// runtime. That is replaced by an aw_compat_unit, which anywarp-compat declares.
#include "commands.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace lower {
namespace {

enum SymbolKind : uint8_t { KERNEL, VARIABLE, MANAGED };

struct HostSymbol {
    GlobalObject *host; // a kernel's stub, or a variable's shadow
    std::string name;
};

} // namespace

static HostSymbol host_symbol(Value *address, const Value *name) {
    StringRef text;
    getConstantStringInfo(name, text);
    return {cast<GlobalObject>(address->stripPointerCasts()), text.str()};
}

static void erase_all(ArrayRef<GlobalValue *> values) {
    for (GlobalValue *value : values)
        if (auto *function = dyn_cast_or_null<Function>(value)) function->dropAllReferences();
    for (GlobalValue *value : values) {
        if (!value) continue;
        value->removeDeadConstantUsers();
        value->eraseFromParent();
    }
}

static void drop_constructor(Module &host, const Function *dropped) {
    transformGlobalCtors(host, [&](Constant *entry) {
        return entry->getAggregateElement(1) == dropped ? nullptr : entry;
    });
}

// Clang calls a function for each symbol.
static void take_registration_calls(Module &host, std::vector<HostSymbol> &symbols) {
    Function *calls = host.getFunction("__cuda_register_globals");
    Function *constructor = host.getFunction("__cuda_module_ctor");
    if (!constructor) return;
    if (calls)
        for (Instruction &instruction : instructions(*calls))
            if (auto *call = dyn_cast<CallInst>(&instruction))
                symbols.push_back(host_symbol(call->getArgOperand(1), call->getArgOperand(2)));
    drop_constructor(host, constructor);
    GlobalVariable *wrapper = host.getNamedGlobal("__cuda_fatbin_wrapper");
    auto *placeholder = cast<GlobalValue>(wrapper->getInitializer()->getAggregateElement(2));
    erase_all({constructor, calls, host.getFunction("__cuda_module_dtor"), wrapper, placeholder,
               host.getNamedGlobal("__cuda_gpubin_handle")});
}

// With -fgpu-rdc it lists them in a section instead.
static void take_offload_entries(Module &host, std::vector<HostSymbol> &symbols) {
    enum { ADDRESS_FIELD = 4, NAME_FIELD = 5 };
    std::vector<GlobalValue *> entries, names;
    for (GlobalVariable &entry : host.globals()) {
        if (entry.getSection() != "llvm_offload_entries") continue;
        Constant *name = entry.getInitializer()->getAggregateElement(NAME_FIELD);
        symbols.push_back(
            host_symbol(entry.getInitializer()->getAggregateElement(ADDRESS_FIELD), name));
        entries.push_back(&entry);
        names.push_back(cast<GlobalValue>(name));
    }
    if (NamedMDNode *listed = host.getNamedMetadata("llvm.offloading.symbols"))
        listed->eraseFromParent();
    erase_all(entries);
    erase_all(names);
}

static void rename_runtime_calls(Module &host) {
    const std::pair<StringRef, StringRef> names[] = {
        {"__cudaPushCallConfiguration", "aw_compat_push_launch"},
        {"__cudaPopCallConfiguration", "aw_compat_pop_launch"},
        {"cudaLaunchKernel", "aw_cudaLaunchKernel"}};
    for (auto [theirs, ours] : names) {
        Function *function = host.getFunction(theirs);
        if (!function) continue;
        function->replaceAllUsesWith(
            host.getOrInsertFunction(ours, function->getFunctionType()).getCallee());
        function->eraseFromParent();
    }
}

// Lambdas are numbered as they are read. One that only the host or only the device sees shifts the
// later ones, so that the host would ask for the wrong kernel, and at least one is then missing.
static void check_lambda_numbers(ArrayRef<HostSymbol> symbols, const StringSet<> &on_device) {
    for (const HostSymbol &symbol : symbols) {
        std::string name = demangle(symbol.name);
        if (!on_device.contains(symbol.name) &&
            (StringRef(name).contains("'lambda") || StringRef(name).contains("$_")))
            fail("the host launches " + name +
                 ", which the device's code lacks. A lambda that stands under #if __CUDA_ARCH__ "
                 "changes the names of later ones, so move it out of that #if");
    }
}

// The shadow of a __managed__ variable becomes a pointer to its aw_compat_symbol, which other files
// can reach too. Each use asks the runtime where the variable is.
static GlobalVariable *redirect_managed(GlobalVariable &shadow) {
    Module &host = *shadow.getParent();
    PointerType *type = shadow.getType();
    auto *pointer =
        new GlobalVariable(host, type, false, shadow.getLinkage(), nullptr, "", &shadow);
    pointer->setDSOLocal(shadow.isDSOLocal());
    FunctionCallee find = host.getOrInsertFunction("aw_compat_managed", type, type);
    removeFromUsedLists(host, [&](const Constant *used) { return used == &shadow; });
    replace_at_each_use(shadow, [&](Instruction *before) {
        IRBuilder<> builder(before);
        CallInst *call = builder.CreateCall(find, builder.CreateLoad(type, pointer));
        call->setDoesNotThrow();
        return call;
    });
    pointer->takeName(&shadow);
    shadow.eraseFromParent();
    return pointer;
}

static GlobalVariable *private_variable(Module &host, Constant *value, StringRef name) {
    return new GlobalVariable(host, value->getType(), false, GlobalValue::PrivateLinkage, value,
                              name);
}

static GlobalVariable *make_symbol_table(Module &host, ArrayRef<HostSymbol> symbols) {
    IRBuilder<> builder(host.getContext());
    PointerType *pointer = builder.getPtrTy();
    Type *number = builder.getInt64Ty();
    auto *row_type = StructType::get(pointer, pointer, number, number, number, pointer);
    auto *type = ArrayType::get(row_type, symbols.size());
    GlobalVariable *table = private_variable(host, Constant::getNullValue(type), "aw_symbols");
    std::vector<Constant *> rows;
    for (const HostSymbol &symbol : symbols) {
        Constant *address = symbol.host;
        SymbolKind kind = KERNEL;
        uint64_t bytes = 0, alignment = 0;
        if (auto *shadow = dyn_cast<GlobalVariable>(symbol.host)) {
            kind = is_managed(*shadow) ? MANAGED : VARIABLE;
            bytes = host.getDataLayout().getTypeAllocSize(shadow->getValueType());
            alignment = host.getDataLayout().getPreferredAlign(shadow).value();
        }
        if (kind == MANAGED) {
            GlobalVariable *redirected = redirect_managed(*cast<GlobalVariable>(symbol.host));
            redirected->setInitializer(
                ConstantExpr::getGetElementPtr(row_type, table, builder.getInt64(rows.size())));
            address = redirected;
        }
        rows.push_back(ConstantStruct::get(
            row_type, address, builder.CreateGlobalString(symbol.name, "", 0, &host),
            builder.getInt64(kind), builder.getInt64(bytes), builder.getInt64(alignment),
            ConstantPointerNull::get(pointer)));
    }
    table->setInitializer(ConstantArray::get(type, rows));
    return table;
}

static Function *function_calling(Module &host, StringRef callee, Constant *argument) {
    IRBuilder<> builder(host.getContext());
    Function *function =
        Function::Create(FunctionType::get(builder.getVoidTy(), false),
                         GlobalValue::InternalLinkage, callee + ".this_file", host);
    builder.SetInsertPoint(BasicBlock::Create(host.getContext(), "", function));
    builder.CreateCall(host.getOrInsertFunction(callee, builder.getVoidTy(), argument->getType()),
                       argument);
    builder.CreateRetVoid();
    return function;
}

void register_symbols(Module &host, GlobalVariable &bundle, const StringSet<> *names_in_bundle) {
    std::vector<HostSymbol> symbols;
    take_registration_calls(host, symbols);
    take_offload_entries(host, symbols);
    rename_runtime_calls(host);
    if (names_in_bundle) check_lambda_numbers(symbols, *names_in_bundle);
    GlobalVariable *table = make_symbol_table(host, symbols);
    for (GlobalVariable &declared : make_early_inc_range(host.globals()))
        if (is_managed(declared) && declared.isDeclaration()) redirect_managed(declared);
    if (symbols.empty()) {
        erase_all({table, &bundle});
        return;
    }

    Constant *count = ConstantInt::get(Type::getInt64Ty(host.getContext()), symbols.size());
    Constant *fields[] = {&bundle, table, count, ConstantPointerNull::get(table->getType())};
    GlobalVariable *unit = private_variable(host, ConstantStruct::getAnon(fields), "aw_unit");
    // First and last, since the program's own constructors and destructors may launch kernels.
    const int priority = 101;
    appendToGlobalCtors(host, function_calling(host, "aw_compat_register", unit), priority);
    appendToGlobalDtors(host, function_calling(host, "aw_compat_unregister", unit), priority);
}

GlobalVariable &embed_bundle(Module &host, StringRef bundle) {
    GlobalVariable *embedded = private_variable(
        host, ConstantDataArray::getString(host.getContext(), bundle, false), "aw_bundle");
    embedded->setConstant(true);
    return *embedded;
}

} // namespace lower
