/* QDLDL, on one thread, in the order that SuiteSparse's AMD gives, as OSQP and SCS use it. It has
 * no settings and takes no batch. Build it with `int` for QDLDL_int. */
#include "../harness.h"

#include <amd.h>
#include <qdldl.h>
#include <stdlib.h>

typedef struct columns {
    int *starts, *rows;
    double *values;
} columns;

static const problem *current;
static int *order, *places; /* the rows first to last, and where each value goes in `upper` */
static columns upper, factor;
static int *parents, *counts, *integer_work;
static double *d, *inverse_d, *work;
static QDLDL_bool *flag_work;

static columns make_columns(size_t count) {
    return (columns){allocate((size_t)current->a.rows + 1, sizeof(int)),
                     allocate(count + 1, sizeof(int)), allocate(count + 1, sizeof(double))};
}

static void permute(const matrix *a) {
    int *ranks = integer_work, *ends = counts;
    for (int k = 0; k < a->rows; k++) ranks[order[k]] = k;
    for (int is_filling = 0; is_filling < 2; is_filling++) {
        for (int row = 0; row < a->rows; row++)
            for (int k = a->starts[row]; k < a->starts[row + 1]; k++) {
                int i = ranks[row], j = ranks[a->columns[k]];
                places[k] = ends[i > j ? i : j]++;
                if (is_filling) upper.rows[places[k]] = i > j ? j : i;
            }
        for (int k = 0; k < a->rows && !is_filling; k++) {
            upper.starts[k + 1] = upper.starts[k] + ends[k];
            ends[k] = upper.starts[k];
        }
    }
}

bool solver_set(const char *setting) {
    (void)setting;
    return false;
}

void solver_open(FILE *description) { fputs("QDLDL with AMD on one thread", description); }

void solver_upload(const problem *given) {
    if (given->batch > 1) die("QDLDL takes no batch");
    current = given;
}

void solver_analyze(void) {
    const matrix *a = &current->a;
    size_t rows = (size_t)a->rows;
    order = allocate(rows, sizeof *order);
    places = allocate((size_t)a->nonzeros, sizeof *places);
    parents = allocate(rows, sizeof *parents);
    counts = allocate(rows, sizeof *counts);
    integer_work = allocate(3 * rows, sizeof *integer_work);
    flag_work = allocate(rows, sizeof *flag_work);
    d = allocate(3 * rows, sizeof *d);
    inverse_d = d + rows;
    work = inverse_d + rows;
    upper = make_columns((size_t)a->nonzeros);
    if (amd_order(a->rows, a->starts, a->columns, order, NULL, NULL) < 0) die("AMD failed");
    permute(a);
    int count = QDLDL_etree(a->rows, upper.starts, upper.rows, integer_work, counts, parents);
    if (count < 0) die("QDLDL: status %d from the analysis", count);
    factor = make_columns((size_t)count);
}

void solver_factor(void) {
    for (int k = 0; k < current->a.nonzeros; k++) upper.values[places[k]] = current->values[k];
    if (QDLDL_factor(current->a.rows, upper.starts, upper.rows, upper.values, factor.starts,
                     factor.rows, factor.values, d, inverse_d, counts, parents, flag_work,
                     integer_work, work) < 0)
        die("QDLDL: a pivot is zero");
}

void solver_solve(void) {
    int rows = current->a.rows;
    for (size_t first = 0; first < current->vector_bytes / sizeof(double); first += (size_t)rows) {
        for (int k = 0; k < rows; k++) work[k] = current->b[first + (size_t)order[k]];
        QDLDL_solve(rows, factor.starts, factor.rows, factor.values, inverse_d, work);
        for (int k = 0; k < rows; k++) current->x[first + (size_t)order[k]] = work[k];
    }
}

void solver_finish(void) {
    void *arrays[] = {order,         places,      parents,      counts,     integer_work,
                      flag_work,     d,           upper.starts, upper.rows, upper.values,
                      factor.starts, factor.rows, factor.values};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}
