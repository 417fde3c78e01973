/* anywarp bench: each case is timed through anywarp and through the vendor's own call, in turns.
 * To add a group, write a bench_group in a file of its own, and list it in command.c. */
#ifndef TOOLS_BENCH_BENCH_H
#define TOOLS_BENCH_BENCH_H

#include <anywarp/anywarp.h>

#include "base/status.h"
#include "cli.h"

/* A group runs in a worker process, so that a crash or a lost device costs only its own rows. */
typedef struct bench {
    aw_device *device;
    const aw_device_info *info;
    aw_stream *stream;
    double seconds;       /* to spend on each case */
    const char *argument; /* for a job that a group starts; else empty */
    FILE *channel;
} bench;

/* What it allocates on the device is freed for it. */
typedef aw_status bench_group(bench *self);
bench_group bench_launch, bench_gemm, bench_module, bench_burn, bench_saxpy;
bench_group bench_threads, bench_graph, bench_pool, bench_copy;
bench_group bench_dense, bench_batched;
bench_group bench_sparse;
bench_group bench_geam;
bench_group bench_blocks;
bench_group bench_module_load_ours, bench_module_load_peer;

static inline const char *by_vendor(const bench *self, const char *nvidia, const char *amd) {
    return self->info->backend == AW_BACKEND_CUDA ? nvidia : amd;
}

/* Does the work `count` times, and gives the seconds that all of it took. */
typedef aw_status bench_run(void *context, size_t count, double *seconds);

typedef struct bench_case {
    const char *name, *peer_name;
    bench_run *ours, *peer; /* the peer is NULL where there is nothing to compare with */
    void *context;
    double flops, bytes; /* in one piece of work. With either the row shows rates; without, times */
    double turn_seconds; /* how long each side works at a stretch; with 0, */
    size_t turn_count;   /* this many pieces */
    bool watches_sensors; /* worth it only with turns of half a second or more */
    json_t *extra; /* NULL, or more fields for the row, such as a "note"; read after the timing */
} bench_case;

/* Times the case and reports its row. */
aw_status bench_compare(bench *self, const bench_case *timed);

/* Reports that a case failed for the reason in aw_last_error(), so that the group can go on. */
void bench_report_failure(bench *self, const char *case_name);

/* Hands an object to whoever started this worker, and releases it. */
void bench_send(bench *self, json_t *object);

/* Runs a group or a job in a fresh process, and calls `receive` for each object that it sends. */
typedef void bench_receiver(void *context, json_t *object);
aw_status bench_spawn(const char *job, const char *device, double seconds, const char *argument,
                      bench_receiver *receive, void *context);

/* NULL if there is none of that name. */
bench_group *bench_find_job(const char *name);

void bench_print_heading(void);
void bench_print_row(json_t *row);

/* The kernels "empty" and "saxpy". */
extern const aw_compile_options bench_kernels_module;

#endif
