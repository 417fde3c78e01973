/* The names of targets, and which target's code runs on which device. */
#ifndef COMPILE_TARGET_H
#define COMPILE_TARGET_H

#include "compile/bundle.h"
#include "compile/compile.h"

/* For a vendor's file in which only the driver can tell what fits. */
#define TARGET_ANY_NVIDIA "NVIDIA GPUs"
#define TARGET_ANY_AMD "AMD GPUs"

/* A user's name for a target stands for one, but "cpu" for both warp widths. They point into
 * `name`. */
aw_status target_parse(const char *name, compile_target parsed[2], size_t *count);

/* As an image has it: "sm_90", "gfx942", "cpu-x86_64-32". */
void target_name(const compile_target *target, char name[TARGET_NAME_MAX]);

/* The widest vectors that kernels on this processor are to use: 1, 3 or 4, as x86-64's levels. */
int target_cpu_level(void);

/* Gives the indices of the images that the device can run, best first, and their number. */
size_t target_candidates(const compile_target *device, const bundle *offered,
                         size_t order[BUNDLE_MAX_IMAGES]);

/* Says what is offered, and what the device needs. */
void target_describe_mismatch(const compile_target *device, const bundle *offered, buffer *text);

#endif
