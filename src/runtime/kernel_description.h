/* What is known of a kernel beyond what its backend keeps. It lies just before the kernel. */
#ifndef RUNTIME_KERNEL_DESCRIPTION_H
#define RUNTIME_KERNEL_DESCRIPTION_H

#include "runtime/runtime.h"

typedef struct kernel_description {
    aw_kernel_info info;
    size_t parameter_sizes[MAX_KERNEL_ARGS];
    char parameter_types[MAX_KERNEL_ARGS]; /* each a parameter_type, or 0 if it is not known */
} kernel_description;

static inline kernel_description *description_of(const aw_kernel *kernel) {
    return (kernel_description *)kernel - 1;
}

#endif
