/* Between the CPU backend and a compiled module. The prelude includes this too, so it uses built-in
 * types only. Bundles hold code compiled against it: add at the ends, and change nothing. */
#ifndef AW_CPU_KERNEL_ABI_H
#define AW_CPU_KERNEL_ABI_H

typedef struct aw_cpu_votes {
    unsigned arrived, in_favour;
} aw_cpu_votes;

/* What one lane brings to a warp operation, and takes from it. */
typedef struct aw_cpu_exchange {
    unsigned long long mask;   /* the lanes to wait for; then those that took part */
    unsigned long long value;  /* this lane's; then that of lane `source` */
    unsigned long long ballot; /* the lanes that brought a value other than 0 */
    unsigned source;
    /* With 0, every live lane of the mask must come. Otherwise lanes meet only at the same site,
     * and go on without the rest once nothing else can run, as lanes in lock-step would. */
    unsigned site;
} aw_cpu_exchange;

typedef struct aw_cpu_block aw_cpu_block;

/* The block that a host thread is running. `thread` is a thread's linear index in it. */
struct aw_cpu_block {
    unsigned grid[3], size[3], index[3];
    void *const *args;
    void *dynamic_shared; /* never moves, for a given host thread */
    aw_cpu_votes (*barrier)(aw_cpu_block *block, unsigned thread, int vote);
    void (*exchange)(aw_cpu_block *block, unsigned thread, aw_cpu_exchange *lane);
    void (*trap)(aw_cpu_block *block, unsigned thread, const char *why); /* does not return */
    void (*exit)(aw_cpu_block *block, unsigned thread);                  /* does not return */
    void (*yield)(aw_cpu_block *block, unsigned thread); /* lets the block's other threads run */
    unsigned long long (*nanoseconds)(void);
    unsigned dynamic_shared_bytes, multiprocessor;
};

typedef struct aw_cpu_kernel {
    /* Runs threads one after another from (x, y, z) to the end of the block. If one of them waits,
     * another call takes over the rest, and this one returns when that thread is done. */
    void (*run)(aw_cpu_block *block, unsigned x, unsigned y, unsigned z);
    unsigned arg_count;
    const unsigned *arg_sizes;
} aw_cpu_kernel;

/* The arg_count of an entry for a name that proved to be no kernel's. */
#define AW_CPU_NO_KERNEL (~0u)

typedef struct aw_cpu_global {
    const volatile void *address;
    unsigned long long bytes;
} aw_cpu_global;

#endif
