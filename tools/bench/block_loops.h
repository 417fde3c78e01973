/* The kernels of block_kernels.cu, split by hand into loops over a block's threads. */
#ifndef TOOLS_BENCH_BLOCK_LOOPS_H
#define TOOLS_BENCH_BLOCK_LOOPS_H

#include <stddef.h>

typedef struct block_work {
    const float *in;
    float *out;
    int n;
    unsigned grid[2], block[2];
} block_work;

/* Each is a parallel_body that runs blocks of a block_work. */
typedef void block_loop(void *work, size_t begin, size_t end);
block_loop axpy_loop, product_loop, tree_sum_loop, shuffle_sum_loop, stencil_loop, scan_loop;
block_loop transpose_loop, histogram_loop, bitonic_sort_loop, n_body_loop, softmax_loop;

#endif
