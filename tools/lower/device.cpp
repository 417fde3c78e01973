// One program, lowered for all its targets at once.
#include "commands.h"

#include <llvm/Linker/Linker.h>

#include <map>

namespace lower {

static Backend backend_of(StringRef target) {
    if (target.starts_with("compute_") || target.starts_with("sm_")) return Backend::CUDA;
    if (target.starts_with("gfx")) return Backend::HIP;
    if (target.starts_with("cpu")) return Backend::CPU;
    fail("\"" + target + "\" is no target: write one like compute_75, gfx942 or cpu");
}

static Images lower_for(Backend backend, Module &module, const Job &job) {
    specialize(module, backend, job.options);
    if (backend == Backend::CUDA) return lower_for_nvidia(module, job);
    make_portable(module, job.options);
    return backend == Backend::HIP ? lower_for_amd(module, job) : lower_for_cpu(module, job);
}

// Under -fgpu-rdc a static variable that the host uses gets a suffix that is unique to its file.
// Clang leaves the old name in those functions that it emitted before it saw the host's use.
static std::unique_ptr<Module> parse_device_code(StringRef bitcode, LLVMContext &context) {
    std::unique_ptr<Module> module = parse_module(bitcode, "device code", context);
    for (GlobalVariable &variable : module->globals()) {
        auto [old_name, suffix] = variable.getName().rsplit("__static__");
        GlobalVariable *old = suffix.empty() ? nullptr : module->getNamedGlobal(old_name);
        if (!old) continue;
        old->replaceAllUsesWith(&variable);
        old->eraseFromParent();
    }
    return module;
}

Images lower_program(ArrayRef<std::string> modules, ArrayRef<std::string> targets,
                     const Options &options) {
    std::map<Backend, std::vector<std::string>> by_backend;
    for (const std::string &target : targets) {
        std::vector<std::string> &listed = by_backend[backend_of(target)];
        if (!is_contained(listed, target)) listed.push_back(target);
    }

    auto context = new_context();
    std::unique_ptr<Module> program = parse_device_code(modules.front(), *context);
    for (const std::string &other : modules.drop_front())
        Linker::linkModules(*program, parse_device_code(other, *context));
    const std::vector<Symbol> symbols = prepare(*program, options);

    return in_parallel(*program, by_backend.size(), [&](Module &copy, size_t i) {
        const auto &[backend, own_targets] = *std::next(by_backend.begin(), ptrdiff_t(i));
        return lower_for(backend, copy, {options, symbols, own_targets});
    });
}

} // namespace lower
