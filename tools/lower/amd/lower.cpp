// Code objects for AMD's GPUs. Chips with waves of one size share the optimizer's work:
//
//     retarget -+-> optimize for 64 lanes -+-> gfx90a
//               |                          +-> gfx9-4-generic
//               +-> optimize for 32 lanes -+-> gfx10-3-generic
//                                          +-> ...
#include "amd/amd.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/TargetParser.h>

#include <map>

extern "C" const char amd_library[];
extern "C" const size_t amd_library_size;

namespace lower {
namespace amd {

namespace {
struct Chip {
    StringRef name;
    AMDGPU::IsaVersion version = AMDGPU::getIsaVersion(name);

    unsigned lanes() const { return version.Major >= 10 ? 32 : 64; }
    bool has_chiplets() const { return version.Major == 9 && version.Minor >= 4; }
    unsigned tick_nanoseconds() const { return version.Major == 9 && !has_chiplets() ? 40 : 10; }
    unsigned code_object_version() const { return name.ends_with("-generic") ? 600 : 500; }
};
} // namespace

static std::unique_ptr<TargetMachine> target_chip(Module &module, const Chip &chip,
                                                  const Options &options) {
    // RDNA 3's halves of registers are new in LLVM, and the tools of ROCm 6 misread them.
    std::string features = "-real-true16,+wavefrontsize" + std::to_string(chip.lanes());
    auto machine = target_module(module, "amdgcn-amd-amdhsa", chip.name, features, options);
    // Structs were laid out as the host has them, which differs from AMD's way only in this.
    module.setDataLayout(module.getDataLayoutStr() + "-i128:128");
    module.setModuleFlag(Module::Error, "amdhsa_code_object_version", chip.code_object_version());
    return machine;
}

// Where recursion or a call through a pointer hides the depth of the stack, HIP gives a thread only
// 1 KiB, and checks nothing. LLVM has no other way to ask for more.
static void reserve_for_unknown_stacks() {
    [[maybe_unused]] static const bool once =
        cl::getRegisteredOptions()["amdgpu-assume-external-call-stack-size"]->addOccurrence(0, "",
                                                                                            "8192");
}

static void forget_processor(Function &function) {
    for (StringRef name : {"target-cpu", "target-features", "frame-pointer"})
        function.removeFnAttr(name);
}

static void retarget(Module &module, const Chip &chip, const Options &options) {
    exit_by_returning(module);
    StripDebugInfo(module);
    adopt_calling_conventions(module);
    for (Function &function : module) {
        place_locals(function);
        rename_scopes(function);
    }
    place_variables(module);
    target_chip(module, chip, options);
    link_library(module, {amd_library, amd_library_size});
    merge_dynamic_shared_memory(module);
    for (Function &function : module) forget_processor(function);
    for (GlobalObject &object : module.global_objects())
        if (object.hasExternalLinkage() && !object.isDeclaration())
            object.setVisibility(GlobalValue::ProtectedVisibility);
}

// AMD's conversions to 32 bits saturate by themselves, but LLVM would add six instructions. The
// optimizer, to which a plain conversion may be undefined, has finished by now.
static void convert_natively(Function &function) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        auto *call = dyn_cast<IntrinsicInst>(&instruction);
        if (!call || !call->getType()->isIntegerTy(32)) continue;
        bool is_signed = call->getIntrinsicID() == Intrinsic::fptosi_sat;
        if (!is_signed && call->getIntrinsicID() != Intrinsic::fptoui_sat) continue;
        Value *real = call->getArgOperand(0);
        if (!real->getType()->isFloatTy() && !real->getType()->isDoubleTy()) continue;
        IRBuilder<> builder(call);
        auto conversion = is_signed ? Instruction::FPToSI : Instruction::FPToUI;
        call->replaceAllUsesWith(
            builder.CreateFreeze(builder.CreateCast(conversion, real, call->getType())));
        call->eraseFromParent();
    }
}

static void define_constant(Module &module, StringRef name, unsigned value) {
    GlobalVariable *constant = module.getNamedGlobal(name);
    if (!constant) return;
    constant->setInitializer(ConstantInt::get(constant->getValueType(), value));
    constant->setLinkage(GlobalValue::InternalLinkage);
}

static std::string make_code_object(Module &optimized, const Chip &chip, const Options &options) {
    auto machine = target_chip(optimized, chip, options);
    define_constant(optimized, "__aw_amd_tick_nanoseconds", chip.tick_nanoseconds());
    define_constant(optimized, "__aw_amd_has_chiplets", chip.has_chiplets());
    if (chip.has_chiplets())
        for (Function &function : optimized) await_write_backs(function);
    return link_shared_library(emit_code(optimized, *machine), {"--no-undefined"});
}

} // namespace amd

Images lower_for_amd(Module &module, const Job &job) {
    using namespace amd;
    std::map<unsigned, std::vector<Chip>> by_lanes;
    for (const std::string &target : job.targets) {
        Chip chip = {target};
        if (chip.version.Major < 9)
            fail("\"" + target +
                 "\" is no AMD target from gfx900 on, such as gfx942 or gfx11-generic");
        by_lanes[chip.lanes()].push_back(chip);
    }
    // Debugging is for the CPU.
    Options options = job.options;
    options.optimization = std::max(options.optimization, 1u);
    reserve_for_unknown_stacks();
    retarget(module, by_lanes.begin()->second.front(), options);
    return in_parallel(module, by_lanes.size(), [&](Module &shared, size_t group) {
        const std::vector<Chip> &chips = std::next(by_lanes.begin(), ptrdiff_t(group))->second;
        optimize(shared, *target_chip(shared, chips.front(), options), options);
        for (Function &function : shared) {
            let_lanes_unlock(function);
            convert_natively(function);
        }
        return in_parallel(shared, chips.size(), [&](Module &own, size_t i) {
            return Images{
                {chips[i].name.str(), make_code_object(own, chips[i], options), job.symbols}};
        });
    });
}

} // namespace lower
