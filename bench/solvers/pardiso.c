/* MKL PARDISO's Cholesky, unrefined like the others, on MKL_NUM_THREADS threads. Its settings:
 *
 *   two-level  the two-level factorization, and not the classic one
 *   amd        order by minimum degree, and not by threaded nested dissection
 */
#include "../harness.h"

#include <mkl_pardiso.h>
#include <mkl_service.h>
#include <stdlib.h>
#include <string.h>

enum { POSITIVE_DEFINITE = 2 };
enum { ANALYZE = 11, FACTOR = 22, SOLVE = 33, RELEASE = -1 };
enum { NO_DEFAULTS = 0, ORDERING = 1, TWO_LEVEL = 23, ZERO_BASED = 34 }; /* places in iparm */
enum { MINIMUM_DEGREE = 0, THREADED_DISSECTION = 3 };

static bool two_level, use_amd;

static const problem *current;
static matrix upper;
static void *handle[64];
static MKL_INT iparm[64];

/* PARDISO takes the upper triangle by rows. */
static matrix transpose(const matrix *a, const double *values) {
    size_t rows = (size_t)a->rows, nonzeros = (size_t)a->nonzeros;
    matrix t = {a->rows, a->nonzeros, allocate(rows + 1, sizeof *t.starts),
                allocate(nonzeros, sizeof *t.columns), allocate(nonzeros, sizeof *t.values)};
    /* Each row's start begins at its end, and moves back as the row is filled. */
    for (size_t k = 0; k < nonzeros; k++) t.starts[a->columns[k]]++;
    for (size_t row = 0; row < rows; row++) t.starts[row + 1] += t.starts[row];
    for (int32_t row = a->rows - 1; row >= 0; row--)
        for (int32_t k = a->starts[row]; k < a->starts[row + 1]; k++) {
            int32_t place = --t.starts[a->columns[k]];
            t.columns[place] = row;
            t.values[place] = values[k];
        }
    return t;
}

static void run(MKL_INT phase) {
    const MKL_INT one = 1, type = POSITIVE_DEFINITE, quiet = 0;
    MKL_INT error = 0;
    pardiso(handle, &one, &one, &type, &phase, &upper.rows, upper.values, upper.starts,
            upper.columns, NULL, &current->right_hand_sides, iparm, &quiet, current->b, current->x,
            &error);
    if (error != 0) die("PARDISO: error %d in phase %d", error, phase);
}

bool solver_set(const char *setting) {
    if (strcmp(setting, "two-level") == 0)
        two_level = true;
    else if (strcmp(setting, "amd") == 0)
        use_amd = true;
    else
        return false;
    return true;
}

void solver_open(FILE *description) {
    MKLVersion version;
    mkl_get_version(&version);
    fprintf(description, "MKL PARDISO %d.%d on %d threads", version.MajorVersion,
            version.UpdateVersion, mkl_get_max_threads());
}

void solver_upload(const problem *given) {
    if (given->is_indefinite) die("this peer is set up only for positive definite matrices");
    if (given->batch > 1) die("PARDISO has no batches");
    current = given;
    upper = transpose(&given->a, given->values);
    memset(handle, 0, sizeof handle);
    memset(iparm, 0, sizeof iparm);
    iparm[NO_DEFAULTS] = iparm[ZERO_BASED] = 1;
    iparm[ORDERING] = use_amd ? MINIMUM_DEGREE : THREADED_DISSECTION;
    iparm[TWO_LEVEL] = two_level;
}

void solver_analyze(void) { run(ANALYZE); }
void solver_factor(void) { run(FACTOR); }
void solver_solve(void) { run(SOLVE); }

void solver_finish(void) {
    run(RELEASE);
    matrix_free(&upper);
}
