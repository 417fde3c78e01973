/* The kernels for one pair of types. */
#ifndef CHOLESKY_GPU_KERNELS_H
#define CHOLESKY_GPU_KERNELS_H

#include <anywarp/kernel.h>

/* The instances of the kernel that factors tiles: see tasks.cuh. */
enum { TILE_KERNELS = 3 };

/* One that takes tasks, and how many of its blocks the device runs at once. */
typedef struct persistent_kernel {
    aw_kernel *kernel;
    size_t blocks;
} persistent_kernel;

typedef struct solve_kernels {
    aw_kernel *begin, *assemble_rows, *apply_signs;
    aw_kernel *forward_leaves[2], *backward_leaves[2]; /* for leaves, and for tips */
    persistent_kernel forward, backward;
} solve_kernels;

typedef struct kernel_set {
    aw_kernel *load_values, *do_items, *inspect_items, *conclude_inspection;
    aw_kernel *factor_leaves, *assemble_blocks;
    persistent_kernel factor_tiles[TILE_KERNELS]; /* those that the plan needs */
    solve_kernels solve;
} kernel_set;

#endif
