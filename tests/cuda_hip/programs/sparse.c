/* SpMV and SpMM, in each layout, beside the same products of a dense matrix. */
#include "matrices.h"

#include <cusparse.h>
#include <stdint.h>
#include <string.h>

enum { ROWS = 6, COLUMNS = 5, WIDTH = 3, ALPHA = 2, BETA = -3 };
#define PLAIN CUSPARSE_OPERATION_NON_TRANSPOSE
#define FLIPPED CUSPARSE_OPERATION_TRANSPOSE

static cusparseHandle_t sparse;
static const real scalars[] = {ALPHA, BETA}, *alpha = scalars, *beta = scalars + 1;
static matrix a, b[BATCH], c[BATCH];

typedef struct arrays {
    void *offsets, *rows, *indices, *values;
    int count;
} arrays;

static void *upload_indices(const int64_t wide[CELLS], bool is_wide) {
    int narrow[CELLS];
    for (int i = 0; i < CELLS; i++) narrow[i] = (int)wide[i];
    return is_wide ? upload(wide, CELLS * sizeof *wide) : UPLOAD(narrow);
}

static arrays compress(matrix dense, int rows, int columns, int base, bool is_wide) {
    int64_t offsets[CELLS] = {base}, rows_of[CELLS] = {0}, indices[CELLS] = {0};
    real values[CELLS] = {0};
    int count = 0;
    for (int row = 0; row < rows; offsets[++row] = count + base)
        for (int column = 0; column < columns; column++) {
            if (AT(dense, row, column) == 0) continue;
            rows_of[count] = row + base;
            indices[count] = column + base;
            values[count++] = AT(dense, row, column);
        }
    return (arrays){upload_indices(offsets, is_wide), upload_indices(rows_of, is_wide),
                    upload_indices(indices, is_wide), UPLOAD(values), count};
}

static void *room(size_t bytes) {
    void *work;
    OK(cudaMalloc(&work, bytes));
    return work;
}

static void times_vector(cusparseConstSpMatDescr_t described, matrix dense, bool flips,
                         bool preprocesses) {
    cusparseOperation_t op = flips ? FLIPPED : PLAIN;
    int m = flips ? COLUMNS : ROWS, k = flips ? ROWS : COLUMNS;
    cusparseConstDnVecDescr_t x;
    cusparseDnVecDescr_t y;
    void *out;
    size_t bytes = 0;
    OK(cusparseCreateConstDnVec(&x, k, UPLOAD(b[0]), REAL));
    OK(cusparseCreateDnVec(&y, m, UPLOAD(c[1]), REAL));
#define SPMV sparse, op, alpha, described, x, beta, y, REAL, CUSPARSE_SPMV_ALG_DEFAULT
    OK(cusparseSpMV_bufferSize(SPMV, &bytes));
    void *work = room(bytes);
    if (preprocesses) OK(cusparseSpMV_preprocess(SPMV, work));
    OK(cusparseDnVecSetValues(y, UPLOAD(c[0])));
    OK(cusparseSpMV(SPMV, work));
    OK(cusparseDnVecGetValues(y, &out));
    matrix wanted = product(m, 1, k, ALPHA, flips ? transposed(dense) : dense, b[0], BETA, c[0]);
    EXPECT_CELLS("SpMV", out, wanted);
    OK(cusparseDestroyDnVec(x));
    OK(cusparseDestroyDnVec(y));
}

/* The bits of `form` turn A over, turn B over, and store B and C by rows. */
static void times_matrices(cusparseConstSpMatDescr_t described, int form, int count) {
    bool flips_a = form & 1, flips_b = form & 2, is_by_rows = form & 4;
    int m = flips_a ? COLUMNS : ROWS, k = flips_a ? ROWS : COLUMNS;
    cusparseOrder_t order = is_by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
    cusparseDnMatDescr_t right, result;
    void *out;
    size_t bytes = 0;
    OK(cusparseCreateDnMat(&right, flips_b ? WIDTH : k, flips_b ? k : WIDTH, LD, UPLOAD(b), REAL,
                           order));
    OK(cusparseCreateDnMat(&result, m, WIDTH, LD, UPLOAD(b), REAL, order));
    OK(cusparseDnMatSetValues(result, UPLOAD(c)));
    OK(cusparseDnMatSetStridedBatch(right, count, CELLS));
    OK(cusparseDnMatSetStridedBatch(result, count, CELLS));
#define SPMM                                                                                     \
    sparse, flips_a ? FLIPPED : PLAIN, flips_b ? FLIPPED : PLAIN, alpha, described, right, beta, \
        result, REAL, CUSPARSE_SPMM_ALG_DEFAULT
    OK(cusparseSpMM_bufferSize(SPMM, &bytes));
    void *work = room(bytes);
    if (form == 0) OK(cusparseSpMM_preprocess(SPMM, work));
    OK(cusparseSpMM(SPMM, work));
    OK(cusparseDnMatGetValues(result, &out));
    matrix wanted[BATCH];
    for (int i = 0; i < BATCH; i++) {
        wanted[i] = product(i < count ? m : 0, WIDTH, k, ALPHA, flips_a ? transposed(a) : a,
                            flips_b != is_by_rows ? transposed(b[i]) : b[i], BETA,
                            is_by_rows ? transposed(c[i]) : c[i]);
        if (is_by_rows) wanted[i] = transposed(wanted[i]);
    }
    EXPECT_CELLS("SpMM", out, wanted);
    OK(cusparseDestroyDnMat(right));
    OK(cusparseDestroyDnMat(result));
}

static void each_layout(int base, bool is_wide) {
    cusparseIndexType_t type = is_wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
    cusparseIndexBase_t first = base ? CUSPARSE_INDEX_BASE_ONE : CUSPARSE_INDEX_BASE_ZERO;
    arrays by_rows = compress(a, ROWS, COLUMNS, base, is_wide);
    arrays by_columns = compress(transposed(a), COLUMNS, ROWS, base, is_wide);
    cusparseSpMatDescr_t each[3];
    OK(cusparseCreateCsr(&each[0], ROWS, COLUMNS, by_rows.count, by_rows.offsets, by_rows.indices,
                         by_rows.values, type, type, first, REAL));
    OK(cusparseCreateCsc(&each[1], ROWS, COLUMNS, by_columns.count, by_columns.offsets,
                         by_columns.indices, by_columns.values, type, type, first, REAL));
    OK(cusparseCreateCoo(&each[2], ROWS, COLUMNS, by_rows.count, by_rows.rows, by_rows.indices,
                         by_rows.values, type, first, REAL));
    for (int i = 0; i < 3; i++) {
        times_vector(each[i], a, false, false);
        times_vector(each[i], a, true, false);
        for (int form = 7; form >= 0; form--) times_matrices(each[i], form, 1);
    }
    OK(cusparseCsrSetStridedBatch(each[0], BATCH, 0, 0));
    OK(cusparseCooSetStridedBatch(each[2], BATCH, 0));
    times_matrices(each[0], 0, BATCH);
    times_matrices(each[2], 4, BATCH);
    for (int i = 0; i < 3; i++) OK(cusparseDestroySpMat(each[i]));
}

#define NARROW CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, REAL

static void changing_matrix(void) {
    matrix doubled = product(ROWS, COLUMNS, 0, 0, a, a, 2, a), upside_down = a;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        AT(upside_down, i % ROWS, i / ROWS) = AT(a, ROWS - 1 - i % ROWS, i / ROWS);
    arrays first = compress(a, ROWS, COLUMNS, 0, false);
    arrays other = compress(upside_down, ROWS, COLUMNS, 0, false);
    cusparseSpMatDescr_t described;
    int64_t rows = 0, columns = 0, count = 0;
    OK(cusparseCreateCsr(&described, ROWS, COLUMNS, first.count, first.offsets, first.indices,
                         first.values, NARROW));
    OK(cusparseSpMatGetSize(described, &rows, &columns, &count));
    EXPECT(rows == ROWS && columns == COLUMNS && count == first.count, 1);
    times_vector(described, a, false, false);
    OK(cusparseSpMatSetValues(described, compress(doubled, ROWS, COLUMNS, 0, false).values));
    times_vector(described, doubled, false, false);
    OK(cusparseCsrSetPointers(described, other.offsets, other.indices, other.values));
    times_vector(described, upside_down, false, false);

    OK(cudaMemcpy(other.offsets, first.offsets, CELLS * sizeof(int), cudaMemcpyDeviceToDevice));
    OK(cudaMemcpy(other.indices, first.indices, CELLS * sizeof(int), cudaMemcpyDeviceToDevice));
    OK(cudaMemcpy(other.values, first.values, CELLS * sizeof(real), cudaMemcpyDeviceToDevice));
    times_vector(described, a, false, false);
    times_vector(described, a, false, true);
    OK(cusparseDestroySpMat(described));
}

/* A graph outlives the descriptors that it was captured with. */
static void captured(cudaStream_t stream) {
    arrays kept = compress(a, ROWS, COLUMNS, 0, false);
    const cusparseOperation_t op = PLAIN;
    cusparseConstSpMatDescr_t described;
    cusparseConstDnVecDescr_t x;
    cusparseDnVecDescr_t y;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    size_t bytes = 0;
    real *out = UPLOAD(c[0]);
    OK(cusparseCreateConstCsr(&described, ROWS, COLUMNS, kept.count, kept.offsets, kept.indices,
                              kept.values, NARROW));
    OK(cusparseCreateConstDnVec(&x, COLUMNS, UPLOAD(b[0]), REAL));
    OK(cusparseCreateDnVec(&y, ROWS, out, REAL));
    OK(cusparseSpMV_bufferSize(SPMV, &bytes));
    void *work = room(bytes);
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cusparseSpMV(SPMV, work));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cusparseDestroySpMat(described));
    OK(cusparseDestroyDnVec(x));
    OK(cusparseDestroyDnVec(y));
    OK(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    matrix wanted = c[0];
    for (int run = 0; run < 2; run++) {
        OK(cudaGraphLaunch(runnable, stream));
        wanted = product(ROWS, 1, COLUMNS, ALPHA, a, b[0], BETA, wanted);
    }
    EXPECT_CELLS("captured", out, wanted);
    OK(cudaGraphExecDestroy(runnable));
    OK(cudaGraphDestroy(graph));
}

static void errors(void) {
    cusparseConstDnMatDescr_t described;
    cusparseStatus_t status =
        cusparseCreateConstDnMat(&described, 4, 4, 3, UPLOAD(a), REAL, CUSPARSE_ORDER_COL);
    EXPECT(strcmp(cusparseGetErrorName(status), "CUSPARSE_STATUS_INVALID_VALUE"), 0);
    EXPECT(strcmp(cusparseGetErrorString(status), "invalid value"), 0);
}

int main(void) {
    cudaStream_t stream, now;
    cusparsePointerMode_t mode;
    a = any_matrix();
    for (int i = 0; i < CELLS; i++)
        if (i % 3 == 0 || i % LD == 1) a.cells[i] = 0; /* one row is empty */
    for (int i = 0; i < BATCH; i++) b[i] = any_matrix(), c[i] = any_matrix();
    OK(cusparseCreate(&sparse));
    errors();
    each_layout(0, false);
    changing_matrix();

    OK(cudaStreamCreate(&stream));
    OK(cusparseSetStream(sparse, stream));
    OK(cusparseGetStream(sparse, &now));
    EXPECT(now == stream, 1);
    captured(stream);
    OK(cusparseSetPointerMode(sparse, CUSPARSE_POINTER_MODE_DEVICE));
    OK(cusparseGetPointerMode(sparse, &mode));
    EXPECT(mode, CUSPARSE_POINTER_MODE_DEVICE);
    alpha = UPLOAD(scalars), beta = alpha + 1;
    each_layout(1, true);
    OK(cusparseDestroy(sparse));
    OK(cudaStreamDestroy(stream));
    OK(cudaDeviceReset());
}
