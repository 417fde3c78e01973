// The steps from a portable module to AMD's code objects. lower.cpp puts them in order.
#ifndef TOOLS_LOWER_AMD_AMD_H
#define TOOLS_LOWER_AMD_AMD_H

#include "lower.h"

namespace lower::amd {

// calls.cpp

// A thread that exits must not end its whole wave, so it returns from the kernel.
void exit_by_returning(Module &module);

// Gives kernels and functions AMD's ways of taking arguments.
void adopt_calling_conventions(Module &module);

// memory.cpp

// Moves what NVPTX leaves in the generic address space to where AMD needs it.
void place_locals(Function &function);
void place_variables(Module &module);

void merge_dynamic_shared_memory(Module &module);

// atomics.cpp

void rename_scopes(Function &function);

// For chips whose release writes back a cache.
void await_write_backs(Function &function);

// locks.cpp

// Keeps lanes of one wave that contend for a spin lock from waiting for each other for ever.
void let_lanes_unlock(Function &function);

} // namespace lower::amd

#endif
