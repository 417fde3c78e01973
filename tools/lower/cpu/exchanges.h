#ifndef TOOLS_LOWER_CPU_EXCHANGES_H
#define TOOLS_LOWER_CPU_EXCHANGES_H

#include "cpu/cpu.h"

namespace lower::cpu {

// Adds calls of __aw_lock_step where a lane seems to load what another has stored, with no barrier.
void mark_exchanges(Function &kernel);

} // namespace lower::cpu

#endif
