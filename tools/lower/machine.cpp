// LLVM's optimizer, code generators and linker.
#include "lower.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Signals.h>
#include <llvm/Target/TargetMachine.h>

namespace lower {

std::unique_ptr<TargetMachine> target_module(Module &module, StringRef triple_name,
                                             StringRef processor, StringRef features,
                                             const Options &options) {
    Triple triple(triple_name);
    std::string problem;
    const Target *target = TargetRegistry::lookupTarget(triple, problem);
    if (!target) fail(problem);
    std::unique_ptr<MCSubtargetInfo> known(target->createMCSubtargetInfo(triple, "", ""));
    if (!processor.empty() && !known->isCPUStringValid(processor))
        fail("LLVM knows no processor named " + processor);
    TargetOptions settings;
    settings.UseInitArray = true;
    auto level = options.optimization ? CodeGenOptLevel::Aggressive : CodeGenOptLevel::None;
    std::unique_ptr<TargetMachine> machine(target->createTargetMachine(
        triple, processor, features, settings, Reloc::PIC_, std::nullopt, level));
    module.setTargetTriple(triple);
    module.setDataLayout(machine->createDataLayout());
    return machine;
}

namespace {
struct HintLoops : PassInfoMixin<HintLoops> {
    void (*hint)(LoopInfo &, ScalarEvolution &);

    PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) const {
        if (LoopInfo &loops = analyses.getResult<LoopAnalysis>(function); !loops.empty())
            hint(loops, analyses.getResult<ScalarEvolutionAnalysis>(function));
        return PreservedAnalyses::all();
    }
};
} // namespace

static void tune_for_nvidia(PassBuilder &builder) {
    builder.registerPeepholeEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
        passes.addPass(HintLoops{{}, unroll_over_local_arrays});
    });
    builder.registerVectorizerStartEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
        passes.addPass(HintLoops{{}, choose_unrolling});
    });
}

void run_passes(Module &module, TargetMachine *machine, StringRef pipeline) {
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager components;
    ModuleAnalysisManager modules;
    PipelineTuningOptions tuning;
    tuning.SLPVectorization = true;
    // Unrolled loops have more accesses than LLVM expects, and their sums belong in registers too.
    tuning.LicmMssaNoAccForPromotionCap = tuning.LicmMssaOptCap = 1000;
    PassBuilder builder(machine, tuning);
    if (machine && machine->getTargetTriple().isNVPTX()) tune_for_nvidia(builder);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
    ModulePassManager passes;
    cantFail(builder.parsePassPipeline(passes, pipeline));
    passes.run(module, modules);
}

void optimize(Module &module, TargetMachine &machine, const Options &options) {
    drop_lines(module, options);
    if (verifyModule(module, &errs()))
        fail("the code for " + machine.getTargetCPU() + " is malformed, which is our fault");
    run_passes(module, &machine, "default<O" + std::to_string(options.optimization) + ">");
}

static void refuse_the_undefined(const Module &module) {
    for (const GlobalObject &object : module.global_objects()) {
        const MDNode *used_at = object.getMetadata("aw.used_at");
        if (used_at && object.isDeclaration() && object.isConstantUsed())
            fail_at(cast<MDString>(used_at->getOperand(0))->getString(),
                    "device code uses " + demangle(object.getName()) +
                        ", which is not defined for the device. If another file defines it, "
                        "compile and link with -rdc=true");
    }
}

std::string emit_code(Module &module, TargetMachine &machine) {
    refuse_the_undefined(module);
    SmallString<0> code;
    raw_svector_ostream stream(code);
    legacy::PassManager passes;
    auto kind = machine.getTargetTriple().isNVPTX() ? CodeGenFileType::AssemblyFile
                                                    : CodeGenFileType::ObjectFile;
    if (machine.addPassesToEmitFile(passes, stream, nullptr, kind))
        fail("LLVM cannot make code for " + machine.getTargetCPU());
    passes.run(module);
    return code.str().str();
}

static std::string temporary_file(StringRef suffix) {
    SmallString<128> path;
    if (std::error_code error = sys::fs::createTemporaryFile("anywarp", suffix, path))
        fail("cannot make a temporary file: " + error.message());
    sys::RemoveFileOnSignal(path);
    return path.str().str();
}

std::string link_shared_library(StringRef object, ArrayRef<StringRef> flags) {
    const std::string input = temporary_file("o"), output = temporary_file("so");
    const FileRemover input_remover(input), output_remover(output);
    write_file(input, object);
    const StringRef linker = LLVM_BIN "/ld.lld";
    SmallVector<StringRef> arguments = {linker, "-shared", "--threads=1", input, "-o", output};
    append_range(arguments, flags);
    std::string problem;
    if (sys::ExecuteAndWait(arguments[0], arguments, std::nullopt, {}, 0, 0, &problem))
        fail(arguments[0] + " failed" + (problem.empty() ? "" : ": ") + problem);
    return read_file(output);
}

} // namespace lower
