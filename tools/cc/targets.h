/* Which devices a build is for. */
#ifndef TOOLS_CC_TARGETS_H
#define TOOLS_CC_TARGETS_H

#include "cc/request.h"

/* The front end runs for this __CUDA_ARCH__, and again only for the PTX of newer GPUs. */
#define BASE_TARGET "compute_75"

typedef struct nvidia_arch {
    int number;      /* 90 for sm_90; 0 ends the list */
    int ptx_version; /* the first that has it, or ours if that is later */
} nvidia_arch;

extern const nvidia_arch nvidia_archs[];

/* The row for a name such as compute_90a, or NULL. */
const nvidia_arch *nvidia_arch_of(const char *target);

/* Each adds the targets that the value of a vendor's flag names, or says why it cannot. */
bool targets_add_nvidia(strings *targets, const char *value, buffer *problem);
bool targets_add_amd(strings *targets, const char *value, buffer *problem);

/* Those of --targets, else of ANYWARP_CC_TARGETS, else the defaults and what vendors' flags add. */
void targets_choose(const request *asked, strings *targets);

#endif
