/* The kernels for one pair of types. */
#ifndef CHOLESKY_GPU_KERNELS_H
#define CHOLESKY_GPU_KERNELS_H

#include <anywarp/kernel.h>

/* One that takes tasks, and how many of its blocks the device runs at once. */
typedef struct persistent_kernel {
    aw_kernel *kernel;
    size_t blocks;
} persistent_kernel;

typedef struct kernel_set {
    aw_kernel *load_values, *do_items, *inspect_items, *conclude_inspection;
    aw_kernel *factor_leaves, *assemble_blocks;
    aw_kernel *begin_solve, *forward_leaves, *backward_leaves, *assemble_rows;
    persistent_kernel factor_tiles, forward_tiles, backward_tiles;
} kernel_set;

#endif
