/* The solver's three parts, and the table of an engine that works on them.
 *
 *     symbolic analysis    what follows from the pattern. Any number of factors share one.
 *     numeric factor       L for each member of a batch, in one precision
 *     solve workspace      room for some right-hand sides of each member
 */
#ifndef CHOLESKY_ENGINE_H
#define CHOLESKY_ENGINE_H

#include "base/arena.h"
#include "cholesky/gpu/kernels.h"
#include "cholesky/plan.h"
#include "runtime/runtime.h"

/* Nothing in it changes once it is prepared. */
typedef struct symbolic {
    aw_device *device;
    const struct engine *engine;
    atomic_size_t users;
    size_t threads;
    aw_matrix_kind kind;
    pattern pattern;
    plan plan;
    int64_t *order; /* as aw_cholesky_info has it */
    step_clock clock;

    os_mutex preparing;
    size_t table_bytes;
    void *tables;   /* the engine's, on the device; NULL until it is prepared */
    void *schedule; /* the engine's, on the host, in one allocation */
    row_tables row_tables;
} symbolic;

/* The options have had their defaults filled in. The caller is its first user. */
aw_status symbolic_create(aw_device *device, const aw_pattern *matrix,
                          const aw_cholesky_options *options, symbolic **created);
aw_status symbolic_prepare(symbolic *self);
void symbolic_release(symbolic *self);

/* It owns nothing, so queued work takes a copy. Each array has the members one after another. */
typedef struct numeric {
    const symbolic *analysis;
    const plan *plan;
    scalar factor_type, value_type; /* the second is of the vectors too */
    int64_t members;
    void *values;     /* plan->factor_size for each */
    double *diagonal; /* of A as it was loaded, damped, in the caller's order */
    void *scratch;    /* the engine's: contribution blocks, and the counters of its tasks */
    safeguards guards;
    kernel_set kernels; /* the GPU engine's */
} numeric;

/* Whether it is L S L'. It has its memory. */
static inline bool is_signed(const numeric *factor) { return factor->guards.rules != NULL; }

typedef struct solve_workspace {
    void *memory;
    int64_t capacity; /* right-hand sides of each member */
} solve_workspace;

/* So many, or more, are solved by matrix products. */
enum { MANY_RIGHT_SIDES = 4 };

/* Right-hand sides and their solutions, with the defaults filled in. */
typedef struct vectors {
    const void *b;
    void *x;
    int64_t count, leading, stride;
} vectors;

/* Phases from `first` up to `end`. */
typedef struct phase_span {
    int32_t first, end;
} phase_span;

static inline phase_span phases_between(const plan *self, int64_t from_cut, int64_t to_cut) {
    return (phase_span){self->stage_phases[from_cut], self->stage_phases[to_cut]};
}

typedef struct sweep_span {
    int64_t from_cut, to_cut;
    bool forward, backward;
} sweep_span;

/* The arguments have been checked. Nothing that takes a stream allocates or waits. */
typedef struct engine {
    cost_model (*costs)(const aw_device_info *device);
    size_t (*table_bytes)(const symbolic *analysis);
    size_t (*scratch_bytes)(const numeric *factor);
    size_t (*workspace_bytes)(const numeric *factor, int64_t capacity);
    /* Fills the tables, and sets the schedule and the row tables. */
    aw_status (*prepare)(symbolic *analysis);
    aw_status (*load_kernels)(numeric *factor);

    /* Fills the factor with A, with zeros where that has nothing, and sets its diagonal. */
    aw_status (*load)(aw_stream *stream, const numeric *factor, const void *values,
                      const aw_values_options *options);
    aw_status (*eliminate)(aw_stream *stream, const numeric *factor, phase_span phases);
    /* Copies b to x, and then goes forward, backward or both. Going backward begins with S. The
     * workspace has room for all. */
    aw_status (*solve)(aw_stream *stream, const numeric *factor, solve_workspace workspace,
                       sweep_span way, vectors rhs);
    /* The same by matrix products. A column's bits do not depend on the others, or their count. */
    aw_status (*solve_many)(aw_stream *stream, const numeric *factor, solve_workspace workspace,
                            sweep_span way, vectors rhs);
    /* The loops over items.cuh. */
    aw_status (*for_items)(aw_stream *stream, const numeric *factor, const item_job *job);
    aw_status (*inspect)(aw_stream *stream, const numeric *factor, const inspection *job);
} engine;

extern const engine gpu_engine, cpu_engine;

/* Copies from the host on a stream of its own, and waits. */
aw_status upload_table(aw_device *device, const void *to, const void *from, size_t bytes);

/* safeguards.c. The first points factor->guards into the arena, and the second fills its tables. */
void safeguards_lay_out(numeric *factor, uint64_t flags, arena *memory);
aw_status safeguards_prepare(numeric *factor);

#endif
