// Replaces calls, of inline PTX or of NVIDIA's intrinsics, by target-neutral IR.
#ifndef TOOLS_LOWER_PORTABLE_TRANSLATOR_H
#define TOOLS_LOWER_PORTABLE_TRANSLATOR_H

#include "instruction.h"

namespace ptx {

// The PTX that does what an llvm.nvvm.* intrinsic does, with $0, $1 ... for its results and then
// its arguments.
std::string ptx_of_intrinsic(const llvm::Function &);

// One serves a whole function, since an asm statement may use the registers that an earlier one
// declared.
class Translator {
  public:
    Translator(llvm::Function &host, unsigned warp_size)
        : function(host), lanes(warp_size), ir(host.getContext()) {}

    // Takes the calls in the function's order. After a Refusal, the function is not valid IR.
    void replace(llvm::CallInst &);
    void finish();

  private:
    llvm::Function &function;
    unsigned lanes;
    Builder ir;
    std::vector<Scope> scopes{1};
    std::vector<llvm::AllocaInst *> all_registers;

    llvm::AllocaInst *new_register(llvm::Type *, Value *initial = nullptr);
    void declare_registers(const Statement &);
    void declare_labels(llvm::ArrayRef<Statement> rest_of_scope);
    void translate(const Statement &);
    void translate(const std::vector<Statement> &, llvm::CallInst &);
};

} // namespace ptx

#endif
