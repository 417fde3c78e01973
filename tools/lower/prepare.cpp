// From the front end's IR to a whole program that holds only what one kind of device will run.
#include "lower.h"
#include "semantics.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

extern "C" const char maths_library[];
extern "C" const size_t maths_library_size;

namespace lower {

static Parameter describe(const Argument &argument) {
    const DataLayout &layout = argument.getParent()->getDataLayout();
    Type *type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    Align alignment = layout.getABITypeAlign(type);
    if (argument.hasByValAttr()) alignment = argument.getParamAlign().value_or(alignment);
    char letter = type->isPointerTy()         ? 'p'
                  : type->isIntegerTy()       ? 'i'
                  : type->isFloatingPointTy() ? 'f'
                                              : '?';
    return {uint32_t(layout.getTypeAllocSize(type)), uint32_t(alignment.value()), letter};
}

// Clang lists what it must keep only for the host's sake, such as a const __constant__ array.
static void mark_variables_that_the_host_uses(Module &module) {
    for (bool is_compiler_used : {false, true}) {
        SmallVector<GlobalValue *> used;
        GlobalVariable *list = collectUsedGlobalVariables(module, used, is_compiler_used);
        for (GlobalValue *value : used)
            if (auto *variable = dyn_cast<GlobalVariable>(value))
                if (variable->getAddressSpace() == GLOBAL ||
                    variable->getAddressSpace() == CONSTANT)
                    variable->addAttribute("aw-symbol");
        if (list) list->eraseFromParent();
    }
}

static bool is_symbol(const GlobalObject &object) {
    if (const auto *function = dyn_cast<Function>(&object))
        return function->getCallingConv() == CallingConv::PTX_Kernel;
    const auto *variable = dyn_cast<GlobalVariable>(&object);
    return variable && variable->getAddressSpace() != SHARED &&
           (variable->isExternallyInitialized() || variable->hasAttribute("aw-symbol"));
}

static std::vector<Symbol> export_only_symbols(Module &module) {
    std::vector<Symbol> symbols;
    for (GlobalObject &object : module.global_objects()) {
        if (object.isDeclaration() || object.getName().starts_with("llvm.")) continue;
        object.setComdat(nullptr);
        if (!is_symbol(object)) {
            object.setLinkage(GlobalValue::InternalLinkage);
            continue;
        }
        object.setLinkage(GlobalValue::ExternalLinkage);
        object.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
        Symbol symbol = {isa<Function>(object), object.getName().str(), object.getName().str(), {}};
        if (auto *kernel = dyn_cast<Function>(&object))
            for (const Argument &argument : kernel->args())
                symbol.parameters.push_back(describe(argument));
        symbols.push_back(std::move(symbol));
    }
    return symbols;
}

// A constructor is often another name of the one for base classes, and PTX has no such aliases.
static void resolve_aliases(Module &module) {
    for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
        alias.replaceAllUsesWith(alias.getAliasee());
        alias.eraseFromParent();
    }
}

static void define_what_cxx_expects(Module &module) {
    for (StringRef name : {"__cxa_pure_virtual", "__cxa_deleted_virtual"}) {
        Function *function = module.getFunction(name);
        if (!function || !function->isDeclaration()) continue;
        IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
        builder.CreateIntrinsic(Intrinsic::trap, {});
        builder.CreateUnreachable();
    }
    // threadIdx and its kin are empty objects, which only give their members a `this`.
    for (GlobalVariable &variable : module.globals())
        if (variable.hasExternalWeakLinkage() && variable.getAddressSpace() != SHARED) {
            variable.setLinkage(GlobalValue::InternalLinkage);
            variable.setInitializer(Constant::getNullValue(variable.getValueType()));
        }
}

std::vector<Symbol> prepare(Module &module, const Options &options) {
    if (GlobalVariable *annotations = module.getNamedGlobal("llvm.global.annotations"))
        annotations->eraseFromParent();
    mark_variables_that_the_host_uses(module);
    lower_managed_variables(module);
    resolve_aliases(module);
    define_what_cxx_expects(module);
    std::vector<Symbol> symbols = export_only_symbols(module);
    run_passes(module, nullptr, "globaldce");
    const StringRef maths(maths_library, maths_library_size);
    follow_nvcc(module, *cantFail(getLazyBitcodeModule({maths, "maths"}, module.getContext())),
                options);
    // A function is inlined only where denormals are treated alike, so the library must follow.
    bool flushes = options.fast_math || any_of(module, [](const Function &function) {
                       return function.getDenormalModeF32Raw() == DenormalMode::getPreserveSign();
                   });
    link_library(module, maths);
    for (Function &function : module) {
        function.removeFnAttr("target-cpu");
        function.removeFnAttr("target-features");
        if (flushes) function.addFnAttr("denormal-fp-math-f32", "preserve-sign");
    }
    // Each device would otherwise do this for itself. A debugger wants variables in memory.
    if (options.optimization && !options.debug && !options.sanitize_address)
        run_passes(module, nullptr, "function(sroa<modify-cfg>,early-cse,simplifycfg)");
    return symbols;
}

static void fold_calls(Module &module, StringRef name, unsigned value) {
    Function *query = module.getFunction(name);
    if (!query) return;
    SmallPtrSet<Function *, 16> callers;
    for (User *user : make_early_inc_range(query->users())) {
        auto *call = cast<CallInst>(user);
        callers.insert(call->getFunction());
        call->replaceAllUsesWith(ConstantInt::get(call->getType(), value));
        call->eraseFromParent();
    }
    for (Function *caller : callers) {
        do {
            for (BasicBlock &block : *caller) {
                SimplifyInstructionsInBlock(&block);
                ConstantFoldTerminator(&block, true);
            }
        } while (removeUnreachableBlocks(*caller));
    }
}

static const Instruction *first_use(const Value &value) {
    for (const User *user : value.users()) {
        const auto *found = dyn_cast<Instruction>(user);
        if (!found && !isa<GlobalValue>(user)) found = first_use(*user);
        if (found) return found;
    }
    return nullptr;
}

// Optimization may yet remove the use, but by then the lines are gone. emit_code reads this.
static void note_uses_of_the_undefined(Module &module) {
    StringRef given[] = {"vprintf", "__assertfail", "malloc", "free"};
    for (GlobalObject &object : module.global_objects()) {
        StringRef name = object.getName();
        if (!object.isDeclaration() || object.getAddressSpace() == SHARED ||
            name.starts_with("llvm.") || name.starts_with("__aw_") || is_contained(given, name))
            continue;
        const Instruction *use = first_use(object);
        MDString *line = MDString::get(module.getContext(), use ? user_line(*use) : "anywarp cc");
        object.setMetadata("aw.used_at", MDNode::get(module.getContext(), line));
    }
}

void specialize(Module &module, Backend backend, const Options &options) {
    fold_calls(module, "__aw_backend", unsigned(backend));
    fold_calls(module, "__aw_fast_math", options.fast_math);
    run_passes(module, nullptr, "globaldce");
    note_uses_of_the_undefined(module);
}

void drop_lines(Module &module, const Options &options) {
    if (!options.debug && !options.sanitize_address) StripDebugInfo(module);
}

} // namespace lower
