/* An interpreter of the machine code of gfx90a, gfx942, gfx1100 and gfx1201, as the stand-in for
 * HSA sees it. docs/internals/testing.md says what it checks and what it cannot show. */
#ifndef TESTS_INTERPRETER_INTERPRETER_H
#define TESTS_INTERPRETER_INTERPRETER_H

#include <hsa/hsa.h>

#include <stdbool.h>
#include <stddef.h>

/* A finding is printed, and ends the process with this status. */
enum { INTERPRETER_FINDING_STATUS = 99 };

/* Kernels may touch only memory that was added. Ranges may overlap. */
void interpreter_add_memory(const void *start, size_t bytes);
void interpreter_remove_memory(const void *start);

/* A loaded code object, which is also memory. */
void interpreter_add_code(const void *start, size_t bytes);
void interpreter_remove_code(const void *start);

/* Whether a kernel's descriptor leaves the size of its stack to HIP. */
bool interpreter_has_dynamic_stack(const void *kernel);

/* Runs a kernel to its end, one kernel at a time. `isa` is HSA's name for the target. */
void interpreter_run(const hsa_kernel_dispatch_packet_t *packet, const char *kernel_name,
                     const char *isa, unsigned compute_units);

#endif
