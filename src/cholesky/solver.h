/* The object behind the handle: a factor of an analysis, its workspace, and their memory. */
#ifndef CHOLESKY_SOLVER_H
#define CHOLESKY_SOLVER_H

#include "cholesky/engine.h"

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
    symbolic *analysis;
    numeric factor;
    solve_workspace workspace;

    void *memory; /* of the factor and of the first workspace; NULL until it is reserved */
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
aw_status solver_check_cuts(const aw_cholesky *solver, int64_t from, int64_t to,
                            const char *caller);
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

/* The engine's solve with the solver's factor or a copy of it, for any count of vectors. */
aw_status solver_solve(aw_stream *stream, const aw_cholesky *solver, const numeric *factor,
                       sweep_span way, vectors rhs);

/* The same with the solver's own factor, whose scaling it undoes. */
aw_status solver_sweep(aw_stream *stream, aw_cholesky *solver, sweep_span way, vectors rhs);

/* Takes that step for `count` items of each member. */
aw_status solver_for_items(aw_stream *stream, const aw_cholesky *solver, item_job job,
                           item_step step, int64_t count);

/* check.c. The check with no wait, which leaves its verdicts in the diagnoses. */
aw_status solver_queue_check(aw_stream *stream, aw_cholesky *solver, int64_t cut, inspection job,
                             const char *caller);

/* iterate/refine.c. Refines against the solver's own copy of an indefinite matrix. */
aw_status solver_solve_refined(aw_stream *stream, aw_cholesky *solver, vectors rhs,
                               const char *caller);

auxiliary *auxiliary_find(const aw_cholesky *solver, const void *kind, int64_t variant);

/* An array in an auxiliary's device memory. */
typedef struct device_array {
    void *pointer; /* the address of the pointer that is set to it. NULL ends a list. */
    int64_t count;
    size_t item_bytes;
    const void *contents; /* the host's, or NULL to leave it as it comes */
} device_array;
#define DEVICE_ARRAYS(...) ((const device_array[]){__VA_ARGS__, {0}})
#define DEVICE_ARRAY(pointer, count, contents) \
    { (void *)&(pointer), count, sizeof *(pointer), contents }

/* `made` begins an object of `bytes`, and has its kind and variant. The arrays get memory that
 * counts against the limit, and then the solver keeps a copy of the object. */
aw_status auxiliary_add(aw_cholesky *solver, auxiliary *made, size_t bytes,
                        const device_array *arrays, auxiliary **added);

/* Widens the workspace, if that can be done and is worth it. */
void solver_make_room(aw_cholesky *solver, int64_t right_hand_sides);

#endif
