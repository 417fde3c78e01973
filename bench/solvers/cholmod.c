/* SuiteSparse's CHOLMOD with its defaults. Its threads are those of its BLAS. */
#include "../harness.h"

#include <string.h>
#include <suitesparse/cholmod.h>

static const problem *current;
static cholmod_common common;
static cholmod_sparse a;
static cholmod_factor *factor;
static cholmod_dense *b, *x;

static void check(void) {
    if (common.status != CHOLMOD_OK) die("CHOLMOD: status %d", common.status);
}

bool solver_set(const char *setting) {
    (void)setting;
    return false;
}

void solver_open(FILE *description) {
    int version[3];
    cholmod_version(version);
    fprintf(description, "CHOLMOD %d.%d.%d on the CPU", version[0], version[1], version[2]);
}

void solver_upload(const problem *given) {
    if (given->is_indefinite) die("this peer is set up only for positive definite matrices");
    if (given->batch > 1) die("CHOLMOD has no batches");
    current = given;
    size_t rows = (size_t)given->a.rows;
    cholmod_start(&common);
    /* The lower triangle by rows is the upper triangle by columns. */
    a = (cholmod_sparse){.nrow = rows,
                         .ncol = rows,
                         .nzmax = (size_t)given->a.nonzeros,
                         .p = given->a.starts,
                         .i = given->a.columns,
                         .x = given->values,
                         .stype = 1,
                         .itype = CHOLMOD_INT,
                         .xtype = CHOLMOD_REAL,
                         .dtype = CHOLMOD_DOUBLE,
                         .sorted = 1,
                         .packed = 1};
    b = cholmod_zeros(rows, (size_t)given->right_hand_sides, CHOLMOD_REAL, &common);
    check();
    memcpy(b->x, given->b, given->vector_bytes);
}

void solver_analyze(void) {
    factor = cholmod_analyze(&a, &common);
    check();
}

void solver_factor(void) {
    cholmod_factorize(&a, factor, &common);
    check();
}

void solver_solve(void) {
    cholmod_free_dense(&x, &common);
    x = cholmod_solve(CHOLMOD_A, factor, b, &common);
    check();
}

void solver_finish(void) {
    memcpy(current->x, x->x, current->vector_bytes);
    cholmod_free_dense(&x, &common);
    cholmod_free_dense(&b, &common);
    cholmod_free_factor(&factor, &common);
    cholmod_finish(&common);
}
