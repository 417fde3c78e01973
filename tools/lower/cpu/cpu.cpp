// From portable IR to shared libraries, one for each kind of vectors. All that can change a result
// is done once, before they part.
#include "cpu/cpu.h"

#include "cpu/exchanges.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <dlfcn.h>
#include <link.h>

extern "C" const char cpu_library[], cpu_maths_library[], cpu_print_library[];
extern "C" const size_t cpu_library_size, cpu_maths_library_size, cpu_print_library_size;

namespace lower {
using namespace cpu;

namespace {
struct Level {
    StringRef name, processor, features;
    Vectors vectors;
};
} // namespace

// The first runs on every processor. src/compile/target.c ranks the names. None is empty, since
// anywarp 0.1.0 would take such an image for one that it can run.
#ifdef __x86_64__
static const StringRef architecture = "x86_64";
static const Level levels[] = {{"-v1", "x86-64", "", {1}},
                               {"-v3", "x86-64-v3", "+fast-gather", {8, true}},
                               {"-v4", "x86-64-v4", "", {16, true, true}}};
#else
static const StringRef architecture = "aarch64";
static const Level levels[] = {{"-v1", "generic", "", {4}}};
#endif
static const Level for_debugger = {"-debug", levels[0].processor, "", {1}};

static std::unique_ptr<TargetMachine> aim(Module &module, const Level &level,
                                          const Options &options) {
    return target_module(module, sys::getProcessTriple(), level.processor, level.features, options);
}

static void for_each_function(Module &module, function_ref<void(Function &)> work) {
    for (Function &function : make_early_inc_range(module))
        if (!function.isDeclaration()) work(function);
}

static void forget_the_gpu(Module &module) {
    NamedMDNode *flags = module.getModuleFlagsMetadata();
    if (flags) module.setPIELevel(PIELevel::Default);
    for (Function &function : module) {
        for (StringRef name : {"target-cpu", "target-features", "tune-cpu", "frame-pointer",
                               "denormal-fp-math-f32", "min-legal-vector-width"})
            function.removeFnAttr(name);
        // These have other signatures, or other duties, than the C library's.
        if (function.getName() == "vprintf") function.setName("__aw_print");
        if (function.getName() == "__assertfail") function.setName("__aw_fail_assertion");
    }
    for_each_function(module, [](Function &function) {
        for (Instruction *instruction : snapshot(function)) {
            const StringRef name = callee_name(instruction);
            if (name != "llvm.trap" && name != "llvm.debugtrap") continue;
            IRBuilder<> builder(instruction);
            call_named(builder, "__aw_trap", builder.getVoidTy())->setDoesNotReturn();
            instruction->eraseFromParent();
        }
    });
}

// To the optimizer of one thread, these are constants of a known range.
static void describe_indices(Module &module, const Options &options) {
    const std::tuple<StringRef, unsigned, unsigned> ranges[] = {{"__aw_thread_index", 0, 1024},
                                                                {"__aw_block_size", 1, 1025},
                                                                {"__aw_block_index", 0, 1u << 31},
                                                                {"__aw_grid_size", 1, 1u << 31},
                                                                {"__aw_lane", 0, options.lanes}};
    for (const auto &[name, least, end] : ranges) {
        Function *index = module.getFunction(name);
        if (!index) continue;
        index->setNotConvergent();
        index->setDoesNotAccessMemory();
        index->setSpeculatable();
        index->setWillReturn();
        index->addRangeRetAttr({APInt(32, least), APInt(32, end)});
        for (User *user : index->users()) cast<CallInst>(user)->removeFnAttr(Attribute::Convergent);
    }
}

// A thread's index was a constant to the optimizer, but will now be read from memory.
static void forget_memory_effects(Module &module) {
    for (Function &function : module) {
        if (function.isIntrinsic()) continue;
        function.removeFnAttr(Attribute::Memory);
        function.removeFnAttr(Attribute::Speculatable);
        for (User *user : function.users())
            if (auto *call = dyn_cast<CallInst>(user)) call->removeFnAttr(Attribute::Memory);
    }
}

// Optimizes the code of one thread, as a GPU's compiler would.
static void simplify(Module &module, const Options &options) {
    const std::unique_ptr<TargetMachine> machine = aim(module, std::end(levels)[-1], options);
    link_library(module, {cpu_maths_library, cpu_maths_library_size});
    forget_the_gpu(module);
    describe_indices(module, options);
    merge_address_spaces(module);
    for_each_function(module, [](Function &function) {
        if (function.getCallingConv() == CallingConv::PTX_Kernel) make_callable(function);
        function.setCallingConv(CallingConv::C);
        define_arithmetic(function);
    });
    choose_what_to_inline(module, options);
    if (options.optimization) {
        run_passes(module, machine.get(), "thinlto-pre-link<O3>");
        for_each_function(module, expand_small_copies);
        // For a processor with masks, it would join a thread's loads across gaps by using them.
        run_passes(module, aim(module, levels[0], options).get(),
                   "function(sroa<modify-cfg>,scalarizer,instcombine<no-verify-fixpoint>,"
                   "load-store-vectorizer,adce)");
    } else {
        run_passes(module, machine.get(), "always-inline,globaldce");
    }
    run_passes(module, machine.get(),
               "function(lower-constant-intrinsics,lower-switch,unreachableblockelim,"
               "fix-irreducible,loop-simplify)");
    for_each_function(module, [](Function &function) {
        settle_rounding(function);
        mark_accesses(function);
        mark_hidden_waits(function);
    });
    run_passes(module, machine.get(), "function(loop-simplify,lcssa)");
    for_each_function(module, [](Function &function) {
        if (is_kernel(function)) mark_exchanges(function);
    });
    choose_routes(module);
    lay_out_shared_memory(module, options);
    forget_memory_effects(module);
}

// On fibers, lanes that wait without a mask meet at a site, and the lowest site goes first.
static void number_sites(Module &module, const Options &options) {
    unsigned count = 0;
    for_each_function(module, [&](Function &function) {
        for (Instruction *instruction : snapshot(function)) {
            const std::optional<aw_cpu_cut> kind = cut_of(*instruction);
            const bool has_mask = kind >= AW_CPU_CUT_MEET_LANES;
            if (!has_mask && kind != AW_CPU_CUT_PLAIN && kind != AW_CPU_CUT_ACTIVE_LANES) continue;
            IRBuilder<> builder(instruction);
            const unsigned site = has_mask && options.lanes == 32 ? 0 : ++count;
            call_named(builder, "__aw_set_site", builder.getVoidTy(), {builder.getInt32(site)});
        }
    });
}

static void link_runtime(Module &module, const Options &options) {
    number_sites(module, options);
    link_library(module, {cpu_library, cpu_library_size});
    link_library(module, {cpu_print_library, cpu_print_library_size});
    module.getNamedGlobal("aw_shared_memory")->setLinkage(GlobalValue::InternalLinkage);
    if (GlobalVariable *lanes = module.getNamedGlobal("aw_warp_size")) {
        lanes->setInitializer(ConstantInt::get(lanes->getValueType(), options.lanes));
        lanes->setLinkage(GlobalValue::InternalLinkage);
    }
    drop_lines(module, options);
    for_each_function(module, [&](Function &function) {
        for (StringRef name :
             {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width"})
            function.removeFnAttr(name);
        function.addFnAttr("prefer-vector-width", "512");
        function.addFnAttr("probe-stack", "inline-asm"); // a frame must not leap a guard page
        function.setUWTableKind(UWTableKind::Async);
        if (!options.sanitize_address) return;
        function.addFnAttr(Attribute::SanitizeAddress);
        function.addFnAttr("frame-pointer", "all");
    });
}

// The C libraries that this program runs with are those that the image will need.
static std::vector<std::string> system_libraries() {
    std::vector<std::string> paths;
    for (const char *name : {"libm.so.6", "libgcc_s.so.1", "libc.so.6"}) {
        link_map *found;
        void *library = dlopen(name, RTLD_LAZY);
        if (!library || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void *>(&found)))
            fail(Twine("code for the CPU needs ") + name + ": " + dlerror());
        paths.push_back(found->l_name);
    }
    if (Dl_info loader; dladdr(dlsym(RTLD_DEFAULT, "__tls_get_addr"), &loader))
        paths.push_back(loader.dli_fname);
    return paths;
}

static Image build_image(Module &module, const Level &level, const Job &job,
                         const Options &options) {
    const std::unique_ptr<TargetMachine> machine = aim(module, level, options);
    const Vectors vectors =
        options.sanitize_address || !options.optimization ? Vectors{1} : level.vectors;
    Image image = {("cpu-" + architecture + "-" + Twine(options.lanes) + level.name).str(), "",
                   job.symbols};
    StringMap<std::string> exported;
    for (Symbol &symbol : image.symbols) {
        const std::string own_name = symbol.link_name;
        const auto [entry, is_new] =
            exported.try_emplace(own_name, "aw_symbol_" + std::to_string(exported.size()));
        symbol.link_name = entry->second;
        if (is_new && symbol.is_kernel)
            export_kernel(*module.getFunction(own_name), symbol, vectors, options);
        else if (is_new)
            export_variable(*module.getNamedGlobal(own_name), symbol);
    }
    link_runtime(module, options);
    if (verifyModule(module, &errs()))
        fail("the code for the CPU is malformed, which is our fault");
    if (options.optimization)
        run_passes(module, machine.get(),
                   "always-inline,globaldce,function(adce,early-cse,simplifycfg,"
                   "instcombine<no-verify-fixpoint>,loop-mssa(licm),jump-threading,adce,"
                   "simplifycfg,sink)");
    if (options.sanitize_address) run_passes(module, machine.get(), "asan");

    const std::vector<std::string> libraries = system_libraries();
    SmallVector<StringRef> flags = {"-Bsymbolic", "--eh-frame-hdr", "--as-needed"};
    append_range(flags, libraries);
    // The sanitizer's functions are the program's.
    if (!options.sanitize_address) flags.push_back("--no-undefined");
    image.code = link_shared_library(emit_code(module, *machine), flags);
    return image;
}

// "cpu" is every level, and a name such as "cpu-v3" is that one.
static std::vector<const Level *> chosen_levels(const Job &job) {
    std::vector<const Level *> chosen;
    for (StringRef target : job.targets) {
        bool is_known = false;
        for (const Level &level : levels) {
            if (target != "cpu" && target.drop_front(3) != level.name) continue;
            is_known = true;
            if (!is_contained(chosen, &level)) chosen.push_back(&level);
        }
        if (!is_known) fail("\"" + target + "\" is no target: write cpu");
    }
    // Code that runs one thread at a time gains little from more.
    if (job.options.sanitize_address || !job.options.optimization) chosen.resize(1);
    return chosen;
}

static Images build_images(Module &module, ArrayRef<const Level *> chosen, const Job &job,
                           const Options &options) {
    drop_lines(module, options);
    if (options.debug && options.optimization) stripNonLineTableDebugInfo(module);
    simplify(module, options);
    if (chosen.size() == 1) return {build_image(module, *chosen[0], job, options)};
    return in_parallel(module, chosen.size(), [&](Module &copy, size_t i) -> Images {
        return {build_image(copy, *chosen[i], job, options)};
    });
}

// With -g there is also an image without optimization, which runs only under a debugger.
static Images build_all_images(Module &module, const Job &job) {
    const std::vector<const Level *> chosen = chosen_levels(job);
    Options plain = job.options;
    plain.optimization = 0;
    // Optimization would remove some stray accesses, and blur the lines of others.
    if (job.options.sanitize_address || !job.options.optimization)
        return build_images(module, chosen, job, plain);
    if (!job.options.debug) return build_images(module, chosen, job, job.options);
    return in_parallel(module, 2, [&](Module &copy, size_t i) {
        return i ? build_images(copy, &for_debugger, job, plain)
                 : build_images(copy, chosen, job, job.options);
    });
}

Images lower_for_cpu(Module &module, const Job &job) {
    const std::vector<Symbol> symbols = resolve_listed_names(module, job.symbols);
    return build_all_images(module, {job.options, symbols, job.targets});
}

} // namespace lower
