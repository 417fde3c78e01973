/* The object behind the handle, and the table of a numeric phase. */
#ifndef CHOLESKY_SOLVER_H
#define CHOLESKY_SOLVER_H

#include "base/arena.h"
#include "cholesky/plan.h"
#include "runtime/runtime.h"

static inline size_t real_bytes(bool is_double) {
    return is_double ? sizeof(double) : sizeof(float);
}

/* As kernels' names spell it. */
static inline const char *real_name(bool is_double) { return is_double ? "double" : "float"; }

/* Factors for all the members, plan.factor_size elements apart: the solver's own or a copy. */
typedef struct factors {
    void *values;
    bool is_double;
} factors;

/* With the defaults filled in. They are float only if the factors are. */
typedef struct vectors {
    const void *b;
    void *x;
    bool is_double;
    int64_t count, leading, stride;
} vectors;

/* Phases from `first` up to `end`. */
typedef struct phase_span {
    int32_t first, end;
} phase_span;

typedef struct sweep_span {
    int64_t from_cut, to_cut;
    bool forward, backward;
} sweep_span;

/* The arguments have been checked. Nothing after `prepare` allocates or waits. */
typedef struct engine {
    cost_model (*costs)(const aw_device_info *device, const aw_cholesky_options *options);

    /* The device memory that it needs: for its tables, and as scratch for each member. */
    void (*measure)(const aw_cholesky *solver, size_t *table_bytes, size_t *scratch_bytes);
    /* Fills solver->tables, and sets solver->engine_state and solver->guards.tables. It keeps
     * nothing if it fails. */
    aw_status (*prepare)(aw_cholesky *solver);
    void (*release)(aw_cholesky *solver);

    /* Fills the solver's own factors, with zeros where A has nothing, and its diagonal. */
    aw_status (*load)(aw_stream *stream, aw_cholesky *solver, const void *values,
                      const aw_values_options *options);
    aw_status (*eliminate)(aw_stream *stream, aw_cholesky *solver, factors of, phase_span phases);
    /* Copies b to x, and then goes forward, backward or both, for up to options.right_sides. */
    aw_status (*solve)(aw_stream *stream, aw_cholesky *solver, factors of, phase_span phases,
                       bool forward, bool backward, vectors rhs);
    /* The loops over safeguards.cuh. */
    aw_status (*for_items)(aw_stream *stream, aw_cholesky *solver, const item_job *job);
    aw_status (*inspect)(aw_stream *stream, aw_cholesky *solver, const inspection *job);
} engine;

extern const engine gpu_engine, cpu_engine;

/* Something that is made on first use and kept, such as a map or the vectors of an iteration. */
typedef struct auxiliary {
    struct auxiliary *next;
    const void *kind; /* the address of any static object */
    int64_t variant;
    bool depends_on_members; /* it is dropped when their count changes */
    void *memory;            /* the device's, or NULL */
    size_t bytes;
    void (*free_host)(struct auxiliary *self); /* NULL, or it frees what the rest of it points to */
} auxiliary;

enum { NOT_LOADED = -1 };

struct aw_cholesky {
    aw_device *device;
    aw_cholesky_options options; /* with the defaults filled in, and no pointers */
    aw_cholesky_info info;
    pattern pattern;
    plan plan;
    bool has_double_values; /* and vectors */

    const engine *engine;
    bool is_prepared;
    void *engine_state;
    void *tables;
    size_t table_bytes, engine_table_bytes, scratch_bytes; /* the guards' tables come last */
    safeguards guards;

    /* One allocation, for info.members. Each part has the members one after another. */
    void *memory;
    factors factors;
    double *diagonal; /* of A as it was loaded, damped, in the caller's order */
    void *scratch;    /* the engine's */

    auxiliary *auxiliaries;
    size_t held_bytes;

    int64_t cut;        /* as of the work that has been queued */
    int64_t likely_cut; /* the same, had every captured call run */
    bool has_passed_check;
};

/* Checks for the public functions, which name `caller` in their errors. */

/* The handles are there, and are of one device. */
aw_status solver_ready(aw_stream *stream, const aw_cholesky *solver, const char *caller);
aw_status solver_check_cut(const aw_cholesky *solver, int64_t cut, const char *caller);
/* The solver is factored exactly or at least up to `cut`, or must be when the graph is launched. */
aw_status solver_is_at(const aw_stream *stream, aw_cholesky *solver, int64_t cut,
                       const char *caller);
aw_status solver_is_past(const aw_stream *stream, aw_cholesky *solver, int64_t cut,
                         const char *caller);
/* For work that suits any cut, but must know which. */
aw_status solver_find_cut(const aw_stream *stream, aw_cholesky *solver, int64_t *cut,
                          const char *caller);
aw_status solver_move_to(const aw_stream *stream, aw_cholesky *solver, int64_t cut);

aw_status solver_read_values(const aw_stream *stream, const aw_cholesky *solver, const void *values,
                             const aw_values_options *given, aw_values_options *options,
                             const char *caller);
aw_status solver_check_values(const aw_stream *stream, const aw_cholesky *solver, const char *name,
                              const void *values, int64_t stride, const char *caller);
/* rhs->x does not overlap the matrix. */
aw_status solver_check_apart(const aw_cholesky *solver, const void *values,
                             const aw_values_options *options, const vectors *rhs,
                             const char *output_name, const char *caller);
/* A solve may work in place, and a product may not. */
typedef enum vector_use { FOR_SOLVE, FOR_PRODUCT } vector_use;
aw_status solver_read_vectors(const aw_stream *stream, const aw_cholesky *solver,
                              const aw_vectors *shape, const void *b, void *x, vector_use use,
                              vectors *rhs, const char *caller);

static inline phase_span phases_between(const aw_cholesky *solver, int64_t from, int64_t to) {
    return (phase_span){solver->plan.stage_phases[from], solver->plan.stage_phases[to]};
}

/* The engine's solve, for any count of vectors. */
aw_status solver_solve(aw_stream *stream, aw_cholesky *solver, factors of, phase_span phases,
                       bool forward, bool backward, vectors rhs);

/* The same with the solver's own factors, whose scaling it undoes. */
aw_status solver_sweep(aw_stream *stream, aw_cholesky *solver, sweep_span way, vectors rhs);

auxiliary *auxiliary_find(const aw_cholesky *solver, const void *kind, int64_t variant);

/* Makes a zeroed object of `host_bytes` that begins with an `auxiliary`, with `device_bytes` of
 * memory that count against the limit. The solver owns it, until auxiliary_drop. */
aw_status auxiliary_add(aw_cholesky *solver, const void *kind, int64_t variant, size_t host_bytes,
                        size_t device_bytes, auxiliary **added);
void auxiliary_drop(aw_cholesky *solver, auxiliary *dropped);

/* Copies from the host on a stream of its own, and waits. */
aw_status solver_upload(aw_cholesky *solver, void *to, const void *from, size_t bytes);

#endif
