/* Between the CPU backend and the kernels that anywarp-lower makes, which
 * docs/internals/cpu-lowering.md explains. Bundles hold code compiled against this: add at the
 * ends, and change nothing. */
#ifndef COMPILE_CPU_LOWERED_ABI_H
#define COMPILE_CPU_LOWERED_ABI_H

#include "compile/cpu_kernel_abi.h"

enum {
    AW_CPU_MAX_WARPS = 32,
    AW_CPU_THREAD_SLOTS = 1024 + 64,      /* so that a vector can start at any thread */
    AW_CPU_STATIC_SHARED_BYTES = 1 << 20, /* they lie just below the block's dynamic_shared */
    AW_CPU_FRAME_ALIGNMENT = 1024,
    AW_CPU_NO_CUT = -1,
};

/* What a thread does at a cut, before it goes on with the region after it. */
typedef enum aw_cpu_cut {
    AW_CPU_CUT_PLAIN,
    AW_CPU_CUT_YIELD,
    AW_CPU_CUT_ACTIVE_LANES,
    AW_CPU_CUT_BARRIER,
    AW_CPU_CUT_BARRIER_COUNT,
    AW_CPU_CUT_MEET_LANES,
    AW_CPU_CUT_BALLOT,
    AW_CPU_CUT_READ_LANE,
} aw_cpu_cut;

/* Threads that run as one vector. They are neighbours in one row, and of one warp. */
typedef struct aw_cpu_chunk {
    unsigned index[3], thread, warp, lane; /* of the first */
    unsigned mask;                         /* a bit for each that there is */
    unsigned next_row;                     /* the number of the first chunk after this row */
} aw_cpu_chunk;

typedef struct aw_cpu_threads aw_cpu_threads;

/* The threads of a block of a kernel that is split into regions. */
struct aw_cpu_threads {
    /* For each thread, what it brings to a cut and takes from it. Index 1 has lanes 32 to 63. */
    unsigned masks[2][AW_CPU_THREAD_SLOTS], values[AW_CPU_THREAD_SLOTS];
    unsigned sources[AW_CPU_THREAD_SLOTS], results[2][AW_CPU_THREAD_SLOTS];
    /* For each warp, the lanes that have not ended, and those that `schedule` has chosen. */
    unsigned long long live[AW_CPU_MAX_WARPS], chosen[AW_CPU_MAX_WARPS];
    /* For each divergent cut, the lanes of each warp that have come to it, and whether any has. */
    unsigned long long (*arrived)[AW_CPU_MAX_WARPS];
    unsigned char *is_pending;
    const aw_cpu_chunk *chunks;
    char *frames;
    unsigned chunk_count, first_chosen_chunk, end_chosen_chunk;
    /* Gives the divergent cut from which threads are to go on, or AW_CPU_NO_CUT. */
    int (*schedule)(aw_cpu_threads *threads);
    /* Does the work of a cut at which all live threads are. */
    void (*meet)(aw_cpu_threads *threads, aw_cpu_cut kind);
};

typedef struct aw_cpu_lowered_kernel {
    aw_cpu_kernel base; /* its `run` is NULL, which tells that the rest follows */
    /* It has one of these. The first is as aw_cpu_kernel's `run`. */
    void (*run_on_fibers)(aw_cpu_block *block, unsigned x, unsigned y, unsigned z);
    void (*run_regions)(aw_cpu_block *block, aw_cpu_threads *threads);
    const unsigned char *cuts; /* an aw_cpu_cut for each divergent one, in the order of running */
    unsigned cut_count, chunk_threads;
    unsigned frame_bytes, frame_stride; /* the stride is 0 if all chunks can use one frame */
    unsigned static_shared_bytes, max_block_threads;
    unsigned may_wait_for_blocks;
    unsigned notes_ends; /* whether it ever changes `live` */
    /* NULL, or a faster form whose chunks run along y. Their indices have x and y exchanged. */
    const struct aw_cpu_lowered_kernel *transposed;
} aw_cpu_lowered_kernel;

#endif
