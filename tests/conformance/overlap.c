/* Operands may share an array, but an output may share no element with another operand. */
#include "conformance/dense.h"

#include <math.h>

#define REFUSED(words, call) FAILS(AW_ERROR_INVALID_ARGUMENT, words, call)

enum { CELLS = 256, TRIALS = 1500 };

typedef struct block {
    int64_t first, rows, columns, leading, stride, count;
} block;

static int64_t below(uint64_t *seed, int64_t limit) {
    return (int64_t)(next_random(seed) % (uint64_t)limit);
}

static block random_block(uint64_t *seed, int64_t rows, int64_t columns, int64_t count) {
    block made = {.rows = rows, .columns = columns, .count = count};
    made.first = below(seed, 40);
    made.leading = rows + below(seed, 12);
    made.stride = below(seed, 40);
    return made;
}

/* Adds 1 to each cell of the block; with a triangle's letter, to those of that triangle. */
static void count_cells(block x, int triangle, bool skips_diagonal, int uses[CELLS]) {
    for (int64_t member = 0; member < x.count; member++)
        for (int64_t j = 0; j < x.columns; j++)
            for (int64_t i = 0; i < x.rows; i++)
                if (i == j ? !skips_diagonal : triangle != (i > j ? 'U' : 'L'))
                    uses[x.first + member * x.stride + j * x.leading + i]++;
}

static bool is_forbidden(block written, block read, int triangle, bool skips_diagonal) {
    int writes[CELLS] = {0}, reads[CELLS] = {0};
    count_cells(written, 0, false, writes);
    count_cells(read, triangle, skips_diagonal, reads);
    for (int i = 0; i < CELLS; i++)
        if (writes[i] > 1 || (writes[i] && reads[i])) return true;
    return false;
}

static double *zeros(void) {
    return upload(host_memory(sizeof(double[CELLS])), sizeof(double[CELLS]));
}

static void expect(bool is_refused, aw_status status, int *refusals) {
    if (is_refused)
        REFUSED("overlap", status);
    else
        OK(status);
    *refusals += is_refused;
}

TEST(overlap_of_a_batch_and_its_triangles_goes_by_the_exact_elements) {
    needs_blas();
    double *x = zeros();
    uint64_t seed = 1;
    int refusals = 0;
    for (int i = 0; i < TRIALS; i++) {
        int64_t m = 1 + below(&seed, 4), n = 1 + below(&seed, 3), count = 1 + below(&seed, 3);
        block a = random_block(&seed, m, m, count), b = random_block(&seed, m, n, count);
        aw_triangle triangle = i % 2 ? AW_UPPER : AW_LOWER;
        bool is_unit = i / 2 % 2;
        expect(is_forbidden(b, a, (int)triangle, is_unit),
               aw_dtrsm_strided(stream, AW_LEFT, triangle, AW_NO_TRANS,
                                is_unit ? AW_UNIT : AW_NON_UNIT, m, n, 1, x + a.first, a.leading,
                                a.stride, x + b.first, b.leading, b.stride, count, NULL),
               &refusals);
    }
    assert_in_range(refusals, TRIALS / 10, TRIALS * 9 / 10);
}

TEST(overlap_of_a_pitched_copy_goes_by_the_exact_bytes) {
    NEEDS(aw_device_supports(device, AW_FEATURE_PITCHED_COPIES));
    char *x = (char *)zeros();
    uint64_t seed = 2;
    int refusals = 0;
    for (int i = 0; i < TRIALS; i++) {
        int64_t width = 1 + below(&seed, 4), height = 1 + below(&seed, 3), depth = 1 + i % 3;
        block to = random_block(&seed, width, height, depth);
        block from = random_block(&seed, width, height, depth);
        int64_t to_rows = height + below(&seed, 3), from_rows = height + below(&seed, 3);
        to.stride = to_rows * to.leading;
        from.stride = from_rows * from.leading;
        expect(is_forbidden(to, from, 0, false),
               aw_copy_3d_async(stream, x + to.first, (size_t)to.leading, (size_t)to_rows,
                                x + from.first, (size_t)from.leading, (size_t)from_rows,
                                (size_t)width, (size_t)height, (size_t)depth),
               &refusals);
    }
    assert_in_range(refusals, TRIALS / 10, TRIALS * 9 / 10);
}

TEST(overlap_is_refused_by_every_dense_routine) {
    needs_blas();
    double *x = zeros(), *apart = x + 100;
    double *const *list = upload((double *[]){x, x + 16, x + 32}, sizeof(double *[3]));
    const double *const *inputs = (const double *const *)list;
    REFUSED("overlap a", aw_dgemm(stream, 'N', 'N', 4, 4, 4, 1, x, 4, apart, 4, 0, x, 4));
    REFUSED("overlap b", aw_dgemm(stream, 'N', 'N', 4, 4, 4, 1, apart, 4, x, 4, 0, x + 15, 4));
    REFUSED("overlap a",
            aw_gemm(stream, AW_FORMAT_FP16, 'N', 'N', 2, 2, 2, 1, x + 1, 2, apart, 2, 0, x, 2));
    REFUSED("overlap x", aw_daxpy(stream, 4, 1, x, 1, x + 1, 1));
    REFUSED("overlap x", aw_daxpy(stream, 4, 1, x, 1, x, -1));
    REFUSED("overlap x", aw_dgemv(stream, 'N', 4, 4, 1, apart, 4, x, 1, 0, x, 1));
    REFUSED("overlap a", aw_dgemv(stream, 'N', 4, 4, 1, x, 4, apart, 1, 0, x + 3, 4));
    REFUSED("overlap a", aw_dgeam(stream, 'N', 'N', 4, 4, 1, x, 4, 1, apart, 4, x + 1, 4));
    REFUSED("overlap b", aw_dsymm(stream, 'L', 'L', 4, 4, 1, apart, 4, x, 4, 0, x, 4));
    REFUSED("overlap a", aw_dsyrk(stream, 'L', 'N', 4, 4, 1, x, 4, 0, x, 4));
    REFUSED("overlap a", aw_dpotrs(stream, 'L', 4, 1, x, 4, x + 12, 4));
    REFUSED("overlap y", aw_ddot_async(stream, 4, apart, 1, x, 1, x + 3));
    REFUSED("overlap a", aw_dpotrf_async(stream, 'L', 4, x, 4, (int32_t *)(x + 5)));
    REFUSED("overlap a", aw_dsyrk_batched(stream, 'L', 'N', 4, 4, 1, inputs, 4, 0, list + 1, 4, 2));
}

TEST(overlap_does_not_forbid_the_blocks_of_one_matrix) {
    needs_blas();
    /* A Cholesky factor by blocks, as LAPACK makes it, and then a row of it doubled in place. */
    double *a = upload((double[]){4, 2, 6, -1, 10, 9, -1, -1, 14}, sizeof(double[9]));
    OK(aw_dpotrf(stream, 'L', 1, a, 3, NULL));
    OK(aw_dtrsm(stream, 'R', 'L', 'T', 'N', 2, 1, 1, a, 3, a + 1, 3));
    OK(aw_dsyrk(stream, 'L', 'N', 2, 1, -1, a + 1, 3, 1, a + 4, 3));
    OK(aw_dpotrf(stream, 'L', 2, a + 4, 3, NULL));
    OK(aw_daxpy(stream, 3, 1, a + 2, 3, a + 2, 3));
    static const double wanted[] = {2, 1, 6, -1, 3, 4, -1, -1, 2};
    const double *got = download(a, sizeof wanted);
    for (int i = 0; i < 9; i++) assert_true(fabs(got[i] - wanted[i]) < 1e-13);
}
