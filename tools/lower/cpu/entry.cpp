// What an image exports: an aw_cpu_lowered_kernel or an aw_cpu_global for each symbol.
#include "cpu/dispatch.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>

namespace lower::cpu {

std::vector<Symbol> resolve_listed_names(Module &module, ArrayRef<Symbol> symbols) {
    std::vector<Symbol> resolved = symbols;
    StringSet<> listed;
    bool drops_the_unlisted = false;
    for (Symbol &symbol : resolved) {
        GlobalVariable *alias = module.getNamedGlobal(symbol.name);
        if (!alias || !is_contained({"aw_alias", "aw_only"}, alias->getSection())) continue;
        drops_the_unlisted |= alias->getSection() == "aw_only";
        auto *named = dyn_cast<GlobalObject>(alias->getInitializer()->stripPointerCasts());
        const auto *known = find_if(
            symbols, [&](const Symbol &other) { return named && other.name == named->getName(); });
        auto *variable = dyn_cast_or_null<GlobalVariable>(named);
        if (known != symbols.end()) {
            symbol = {known->is_kernel, symbol.name, known->name, known->parameters};
        } else if (variable && variable->hasInitializer() &&
                   variable->getAddressSpace() != SHARED) {
            variable->setLinkage(GlobalValue::ExternalLinkage);
            symbol.link_name = variable->getName();
        } else {
            fail((named ? demangle(named->getName()) : "a listed name") +
                 " is neither a __global__ function nor a variable of the device's");
        }
        listed.insert(symbol.link_name);
        alias->eraseFromParent();
    }
    erase_if(resolved, [&](const Symbol &symbol) {
        if (!drops_the_unlisted || !symbol.is_kernel || listed.contains(symbol.link_name))
            return false;
        module.getFunction(symbol.link_name)->setLinkage(GlobalValue::InternalLinkage);
        return true;
    });
    run_passes(module, nullptr, "globaldce");
    return resolved;
}

// A struct is copied for each thread, but InstCombine removes the copy if it is only read.
void make_callable(Function &kernel) {
    kernel.setCallingConv(CallingConv::C);
    kernel.addFnAttr("aw-kernel");
    BasicBlock &entry = kernel.getEntryBlock();
    for (Argument &parameter : kernel.args()) {
        Type *type = parameter.getParamByValType();
        if (!type) continue;
        const DataLayout &layout = kernel.getDataLayout();
        const Align alignment = parameter.getParamAlign().value_or(layout.getABITypeAlign(type));
        const uint64_t bytes = layout.getTypeAllocSize(type);
        IRBuilder<> builder(&entry, entry.begin());
        AllocaInst *own = builder.CreateAlloca(type);
        own->setAlignment(alignment);
        parameter.replaceAllUsesWith(own);
        builder.SetInsertPoint(entry.getFirstNonPHIOrDbgOrAlloca());
        builder.CreateMemCpy(own, alignment, &parameter, alignment, bytes);
        kernel.removeParamAttr(parameter.getArgNo(), Attribute::ByVal);
        parameter.addAttrs(AttrBuilder(kernel.getContext())
                               .addAttribute("aw-parameter")
                               .addAttribute(Attribute::NoAlias)
                               .addAttribute(Attribute::ReadOnly)
                               .addDereferenceableAttr(bytes));
    }
}

static Function *new_entry(Function &kernel, ArrayRef<Type *> parameters) {
    Type *nothing = Type::getVoidTy(kernel.getContext());
    Function *entry = Function::Create(FunctionType::get(nothing, parameters, false),
                                       GlobalValue::InternalLinkage, "", kernel.getParent());
    entry->addFnAttr(Attribute::NoUnwind);
    return entry;
}

// It hands a function that runs one thread to the loop in device/cpu_threads.cpp.
static Function *run_on_fibers(Function &kernel) {
    IRBuilder<> builder(kernel.getContext());
    Type *pointer = builder.getPtrTy(), *word = builder.getInt32Ty();
    Function *thread = new_entry(kernel, pointer);
    builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "", thread));
    builder.CreateCall(&kernel, load_arguments(builder, kernel, thread->getArg(0)));
    builder.CreateRetVoid();
    kernel.setLinkage(GlobalValue::InternalLinkage);

    Function *run = new_entry(kernel, {pointer, word, word, word});
    builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "", run));
    SmallVector<Value *> arguments(make_pointer_range(run->args()));
    arguments.push_back(thread);
    call_named(builder, "__aw_run_threads", builder.getVoidTy(), arguments);
    builder.CreateRetVoid();
    return run;
}

static Function *run_regions(Function &kernel, const Regions &regions, const Vectors &vectors,
                             const Options &options) {
    Type *pointer = PointerType::getUnqual(kernel.getContext());
    Function *run = new_entry(kernel, {pointer, pointer});
    build_dispatch(*run, kernel, regions, vectors, options);
    run->takeName(&kernel);
    run->setSubprogram(kernel.getSubprogram());
    kernel.setSubprogram(nullptr);
    return run;
}

static Constant *hidden_table(Module &module, Constant *data) {
    return new GlobalVariable(module, data->getType(), true, GlobalValue::PrivateLinkage, data);
}

static void export_data(Module &module, StringRef name, Constant *data) {
    new GlobalVariable(module, data->getType(), true, GlobalValue::ExternalLinkage, data, name);
}

static unsigned most_threads(const Function &kernel) {
    uint64_t product = 1;
    const StringRef bounds = kernel.getFnAttribute("nvvm.maxntid").getValueAsString();
    if (bounds.empty()) return 1024;
    for (StringRef axis : split(bounds, ',')) {
        unsigned count;
        if (axis.getAsInteger(10, count) || !count) return 1024;
        product *= count;
    }
    return unsigned(std::min<uint64_t>(product, 1024));
}

// Replaces the kernel by its code, and gives its aw_cpu_lowered_kernel.
static Constant *lower_kernel(Function &kernel, const Symbol &symbol, const Vectors &vectors,
                              const Options &options, Constant *transposed) {
    Module &module = *kernel.getParent();
    IRBuilder<> builder(module.getContext());
    Constant *null = ConstantPointerNull::get(builder.getPtrTy());
    Constant *fibers = null, *by_regions = null;
    SmallVector<uint8_t> cuts;
    unsigned frame_bytes = 0, frame_stride = 0;
    bool notes_ends = false;
    if (kernel.hasFnAttribute("aw-fibers")) {
        fibers = run_on_fibers(kernel);
    } else {
        const Regions regions = cut_into_regions(kernel, vectors, options);
        by_regions = run_regions(kernel, regions, vectors, options);
        for (const Region &region : regions.all) {
            if (!region.is_convergent) cuts.push_back(uint8_t(region.kind));
            notes_ends |= regions.must_note_ends(region);
        }
        frame_bytes = unsigned(regions.frame.chunk_bytes());
        frame_stride = regions.all.size() > 1 ? frame_bytes : 0;
    }
    SmallVector<uint32_t> sizes;
    for (const Parameter &parameter : symbol.parameters) sizes.push_back(parameter.size);
    auto table = [&](auto &list) {
        return hidden_table(module, ConstantDataArray::get(module.getContext(), list));
    };
    auto number = [&](uint64_t value) { return builder.getInt32(uint32_t(value)); };
    Constant *entry = ConstantStruct::getAnon(
        {null, number(sizes.size()), table(sizes), fibers, by_regions, table(cuts),
         number(cuts.size()), number(vectors.threads), number(frame_bytes), number(frame_stride),
         number(kernel.getFnAttributeAsParsedInteger("aw-shared-bytes")),
         number(most_threads(kernel)), number(kernel.hasFnAttribute("aw-spins")),
         number(notes_ends), transposed ? hidden_table(module, transposed) : null});
    if (by_regions == null) return entry;
    // Device code can take a kernel's address, though it cannot call it.
    kernel.replaceAllUsesWith(by_regions);
    kernel.eraseFromParent();
    return entry;
}

void export_kernel(Function &kernel, const Symbol &symbol, const Vectors &widest,
                   const Options &options) {
    Module &module = *kernel.getParent();
    const Vectors vectors = choose_vectors(kernel, widest);
    Function *copy = transposed_copy(kernel, vectors);
    Constant *transposed = copy ? lower_kernel(*copy, symbol, vectors, options, nullptr) : nullptr;
    export_data(module, symbol.link_name,
                lower_kernel(kernel, symbol, vectors, options, transposed));
}

void export_variable(GlobalVariable &variable, const Symbol &symbol) {
    const uint64_t bytes = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
    variable.setLinkage(GlobalValue::InternalLinkage);
    variable.setConstant(false);
    Constant *size = ConstantInt::get(Type::getInt64Ty(variable.getContext()), bytes);
    export_data(*variable.getParent(), symbol.link_name,
                ConstantStruct::getAnon({&variable, size}));
}

} // namespace lower::cpu
