// PTX, which NVIDIA's driver compiles when the program starts.
#include "lower.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Target/TargetMachine.h>

namespace lower {

static uint64_t parameter_bytes(const Symbol &symbol) {
    uint64_t end = 0;
    for (const Parameter &parameter : symbol.parameters)
        end = alignTo(end, parameter.alignment) + parameter.size;
    return end;
}

// The oldest that will do, since a driver refuses any version newer than itself. CUDA 12.0 has 8.0.
static unsigned ptx_version(StringRef chip, const Job &job) {
    unsigned number = 0;
    chip.consumeInteger(10, number);
    if (number == 110 || number == 88) return 90;
    if (number == 103 || number > 120 || chip == "f") return 88;
    if (number == 120) return 87;
    if (number >= 100) return 86;
    auto is_large = [](const Symbol &symbol) { return parameter_bytes(symbol) > 4096; };
    return any_of(job.symbols, is_large) ? 81 : 80;
}

static void limit_registers(Function &function, const Options &options) {
    // As with nvcc, a kernel's own __launch_bounds__ come first.
    if (options.max_registers && function.getCallingConv() == CallingConv::PTX_Kernel &&
        !function.hasFnAttribute("nvvm.maxntid") && !function.hasFnAttribute("nvvm.maxnreg"))
        function.addFnAttr("nvvm.maxnreg", std::to_string(options.max_registers));
}

// So that an array which stays in local memory is read and written 16 bytes at a time.
static void align_arrays(Function &function) {
    for (Instruction &instruction : instructions(function))
        if (auto *local = dyn_cast<AllocaInst>(&instruction))
            if (local->getAllocatedType()->isArrayTy())
                local->setAlignment(std::max(local->getAlign(), Align(16)));
}

static Image lower_for_chip(Module &module, StringRef target, const Job &job) {
    StringRef chip = target.split('_').second;
    auto machine = target_module(module, "nvptx64-nvidia-cuda", ("sm_" + chip).str(),
                                 "+ptx" + std::to_string(ptx_version(chip, job)), job.options);
    for (Function &function : module) {
        limit_registers(function, job.options);
        align_arrays(function);
    }
    optimize(module, *machine, job.options);
    for (Function &function : module) keep_high_halves_as_shifts(function);
    return {("compute_" + chip).str(), emit_code(module, *machine), job.symbols};
}

Images lower_for_nvidia(Module &module, const Job &job) {
    // Debugging is for the CPU. The driver would not optimize PTX that is made for a debugger.
    StripDebugInfo(module);
    pass_structs_by_address(module);
    if (job.targets.size() == 1) return {lower_for_chip(module, job.targets[0], job)};
    return in_parallel(module, job.targets.size(), [&](Module &copy, size_t i) {
        return Images{lower_for_chip(copy, job.targets[i], job)};
    });
}

} // namespace lower
