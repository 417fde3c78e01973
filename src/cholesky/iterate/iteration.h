/* What refinement and conjugate gradients share: work vectors, steps, and the verdict. */
#ifndef CHOLESKY_ITERATE_ITERATION_H
#define CHOLESKY_ITERATE_ITERATION_H

#include "cholesky/iterate/product.h"

typedef struct iteration iteration;

typedef struct method {
    int work_vectors; /* with b and r */
    int64_t most_iterations;
    bool goes_to_floor; /* by default it aims at no residual, and stops when it gains no more */
    bool is_direct;     /* it works on as many vectors at once as a solve would */
    /* Solves for some vectors of each member, and ends with iteration_look. */
    aw_status (*run)(iteration *self, vector_set b, vector_set x);
} method;

enum { MOST_WORK_VECTORS = 5 };

struct iteration {
    /* The public function fills these. */
    const method *method;
    const char *caller;
    aw_stream *stream;
    aw_cholesky *solver;
    const product *product;
    mapped_matrix matrix;
    const struct preconditioner *preconditioner;
    aw_iteration_options options;
    double aim, sufficient;

    iteration_frame frame;
    vector_set b, r, spare[MOST_WORK_VECTORS - 2];
    progress *seen; /* the host's copy */
};

aw_status iteration_read_options(iteration *self, const aw_iteration_options *given);

/* Runs the method on all the vectors, and fails if any of them missed the tolerance. In a
 * capture it only queues the method. */
aw_status iteration_run(iteration *self, vectors rhs, aw_iteration_report *reports);

/* Launches the kernel of that name in iteration_steps.cu. */
aw_status iteration_step(const iteration *self, const char *step, const aw_arg *args);
aw_status iteration_inner_product(const iteration *self, vector_set left, vector_set right,
                                  purpose why);

/* Keeps a copy of b, and sets x to zero and r to b. */
aw_status iteration_begin(const iteration *self, vector_set b, vector_set x);

/* Sets r to b - A x for these vectors, and has each judge by it. `spare` is overwritten. */
aw_status iteration_judge(const iteration *self, vector_batch which, vector_set x, vector_set spare,
                          purpose why);

/* Waits, and tells whether any vector is still running. */
aw_status iteration_look(iteration *self, bool *is_running);

vectors iteration_vectors(const iteration *self, vector_set from, vector_set to);

#endif
