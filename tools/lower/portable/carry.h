// The carry flag of add.cc and addc, which lives from one asm statement to the next.
#ifndef TOOLS_LOWER_PORTABLE_CARRY_H
#define TOOLS_LOWER_PORTABLE_CARRY_H

#include <llvm/IR/Module.h>

namespace ptx {

// A variable that stands for the flag while instructions are translated.
llvm::GlobalVariable *carry_flag(llvm::Module &);

// Gives each thread a flag of its own, in a register.
void localize_carry_flag(llvm::Module &);

} // namespace ptx

#endif
