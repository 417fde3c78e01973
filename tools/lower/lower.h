// anywarp-lower turns the IR that Clang's CUDA front end makes for NVPTX into code for every
// device. docs/internals/compiler.md follows a program through it.
//
//     prepare -+-> specialize -----------------> lower_for_nvidia -+
//              +-> specialize -> make_portable -> lower_for_amd ---+-> a bundle
//              +-> specialize -> make_portable -> lower_for_cpu ---+
//
// It is a program and no library, so a failure is printed, and ends it.
#ifndef TOOLS_LOWER_LOWER_H
#define TOOLS_LOWER_LOWER_H

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class LoopInfo;
class ScalarEvolution;
class TargetMachine;
} // namespace llvm

namespace lower {
using namespace llvm;

// NVPTX and AMDGPU number these alike.
enum AddressSpace : unsigned { GENERIC = 0, GLOBAL = 1, SHARED = 3, CONSTANT = 4, PRIVATE = 5 };

// As aw_backend, and as __aw_backend() in device code.
enum class Backend : unsigned { CUDA = 0, HIP = 1, CPU = 2 };

struct Options {
    unsigned optimization = 3;
    bool debug = false;
    bool fast_math = false;
    bool no_fusion = false;
    bool sanitize_address = false;
    unsigned max_registers = 0; // no limit
    unsigned lanes = 32;
};

struct Parameter {
    uint32_t size, alignment;
    char type; // a parameter_type of compile/image.h
};

// A kernel or variable that the host can name. In the module it has external linkage, and all else
// is internal.
struct Symbol {
    bool is_kernel;
    std::string name, link_name;
    std::vector<Parameter> parameters;
};

struct Image {
    std::string target, code;
    std::vector<Symbol> symbols;
};
using Images = std::vector<Image>;

// What one kind of device is to get from a module.
struct Job {
    const Options &options;
    const std::vector<Symbol> &symbols;
    std::vector<std::string> targets;
};

// errors.cpp

[[noreturn]] void fail(const Twine &message);
[[noreturn]] void fail_at(const Twine &place, const Twine &message);

// These name the user's own line, also when the instruction lies in a header's function.
[[noreturn]] void fail_at(const Instruction &where, const Twine &message);
std::string user_line(const Instruction &where); // "file:line:column", or else a function's name

// modules.cpp

std::unique_ptr<LLVMContext> new_context();
std::unique_ptr<Module> parse_module(StringRef bitcode, StringRef name, LLVMContext &context);
std::string read_file(StringRef path);
void write_file(StringRef path, StringRef bytes);
std::string bitcode_of(const Module &module);

// Defines what the module declares and the library has. The library takes on the module's triple
// and layout, and its functions become internal.
void link_library(Module &module, StringRef bitcode);

// Runs work(copy, i) for each i below `count`, each on a thread and with a copy of its own.
Images in_parallel(const Module &module, size_t count, function_ref<Images(Module &, size_t)> work);

// prepare.cpp, managed.cpp

// Does what is the same for all devices, and gives the symbols.
std::vector<Symbol> prepare(Module &module, const Options &options);
void specialize(Module &module, Backend backend, const Options &options);

// The front end always records lines, for our messages. They are kept only for a debugger.
void drop_lines(Module &module, const Options &options);

bool is_managed(const GlobalVariable &variable);
void lower_managed_variables(Module &device);

// Puts `address`, made anew before each use, in the place of a variable.
void replace_at_each_use(GlobalVariable &variable, function_ref<Value *(Instruction *)> address);

// structs.cpp

// Makes the function work on a copy of `source`, where it used its parameter.
void copy_on_entry(Argument &by_value, Value &source);

// In every function but the kernels, whose parameters are the host's to lay out.
void pass_structs_by_address(Module &module);

// machine.cpp

// It fuses only operations with the flag `contract`. The module takes on its triple and layout.
std::unique_ptr<TargetMachine> target_module(Module &module, StringRef triple, StringRef processor,
                                             StringRef features, const Options &options);

// `pipeline` is as opt's -passes. `machine` may be null.
void run_passes(Module &module, TargetMachine *machine, StringRef pipeline);
void optimize(Module &module, TargetMachine &machine, const Options &options);

// PTX, or an object file. It fails if the program still uses something that nothing defines.
std::string emit_code(Module &module, TargetMachine &machine);

// Runs ld.lld -shared with these flags.
std::string link_shared_library(StringRef object, ArrayRef<StringRef> flags);

// nvidia_tuning.cpp

// These leave hints for the optimizer: the first early, and the second before its last unrolling.
void unroll_over_local_arrays(LoopInfo &loops, ScalarEvolution &evolution);
void choose_unrolling(LoopInfo &loops, ScalarEvolution &evolution);

void keep_high_halves_as_shifts(Function &function); // after the optimizer

// The devices. Each gets a module of its own to change, with its lines.

// Leaves no inline PTX and no llvm.nvvm.* intrinsic, but calls of device/primitives.h.
void make_portable(Module &module, const Options &options);

Images lower_for_nvidia(Module &module, const Job &job);
Images lower_for_amd(Module &module, const Job &job);
Images lower_for_cpu(Module &module, const Job &job);

} // namespace lower

#endif
