/* cuSPARSE's conversions, solves and sparse results, beside the same work on dense matrices. */
#include "matrices.h"

#include <cusparse.h>
#include <stdint.h>

#ifdef SINGLE
#define NNZ cusparseSnnz
#define ILU_SIZE cusparseScsrilu02_bufferSize
#define ILU_ANALYSIS cusparseScsrilu02_analysis
#define ILU cusparseScsrilu02
#else
#define NNZ cusparseDnnz
#define ILU_SIZE cusparseDcsrilu02_bufferSize
#define ILU_ANALYSIS cusparseDcsrilu02_analysis
#define ILU cusparseDcsrilu02
#endif
#define PLAIN CUSPARSE_OPERATION_NON_TRANSPOSE
#define NARROW CUSPARSE_INDEX_32I

enum { M = 7, N = 5 };
static cusparseHandle_t sparse;
static const real zero = 0, two = 2, three = 3;
static size_t bytes;

static void *room(size_t wanted) {
    void *device;
    OK(cudaMalloc(&device, wanted + 1));
    return device;
}

static cusparseDnMatDescr_t dense(real *device, int rows, int columns, cusparseOrder_t order) {
    cusparseDnMatDescr_t made;
    OK(cusparseCreateDnMat(&made, rows, columns, LD, device, REAL, order));
    return made;
}

static matrix thinned(matrix a) {
    for (int i = 0; i < CELLS; i++)
        if (i % LD != i / LD && (i % 3 == 0 || i % LD == 2)) a.cells[i] = 0;
    return a;
}

typedef struct compressed {
    cusparseSpMatDescr_t described;
    int *offsets, *indices, count;
    real *values;
} compressed;

static compressed compress(matrix a, int rows, int columns, cusparseFormat_t format, int base) {
    compressed c = {NULL, room(4 * CELLS), room(4 * CELLS), 0, room(sizeof a)};
    cusparseIndexBase_t from = (cusparseIndexBase_t)base;
    cusparseDnMatDescr_t given = dense(UPLOAD(a), rows, columns, CUSPARSE_ORDER_COL);
    OK(format == CUSPARSE_FORMAT_COO
           ? cusparseCreateCoo(&c.described, rows, columns, 0, NULL, NULL, NULL, NARROW, from, REAL)
           : (format == CUSPARSE_FORMAT_CSR ? cusparseCreateCsr : cusparseCreateCsc)(
                 &c.described, rows, columns, 0, c.offsets, NULL, NULL, NARROW, NARROW, from,
                 REAL));
    const cusparseDenseToSparseAlg_t how = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
    OK(cusparseDenseToSparse_bufferSize(sparse, given, c.described, how, &bytes));
    void *work = room(bytes);
    int64_t size[3];
    OK(cusparseDenseToSparse_analysis(sparse, given, c.described, how, work));
    OK(cusparseSpMatGetSize(c.described, size, size + 1, size + 2));
    for (int i = 0; i < rows * columns; i++) c.count += AT(a, i % rows, i / rows) != 0;
    EXPECT(size[2], c.count);
    OK((format == CUSPARSE_FORMAT_COO ? cusparseCooSetPointers
        : format == CUSPARSE_FORMAT_CSR
            ? cusparseCsrSetPointers
            : cusparseCscSetPointers)(c.described, c.offsets, c.indices, c.values));
    OK(cusparseDenseToSparse_convert(sparse, given, c.described, how, work));
    OK(cusparseDestroyDnMat(given));
    return c;
}

/* It goes out by rows, and is destroyed. */
static void expect_sparse(const char *what, cusparseSpMatDescr_t got, matrix a, int rows,
                          int columns) {
    matrix wanted = any_matrix();
    real *device = UPLOAD(wanted);
    cusparseDnMatDescr_t to = dense(device, rows, columns, CUSPARSE_ORDER_ROW);
    OK(cusparseSparseToDense_bufferSize(sparse, got, to, CUSPARSE_SPARSETODENSE_ALG_DEFAULT,
                                        &bytes));
    OK(cusparseSparseToDense(sparse, got, to, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, room(bytes)));
    for (int i = 0; i < rows * columns; i++)
        AT(wanted, i / rows, i % rows) = AT(a, i % rows, i / rows);
    EXPECT_CELLS(what, device, wanted);
    OK(cusparseDestroyDnMat(to));
    OK(cusparseDestroySpMat(got));
}

static void conversions(cusparseMatDescr_t kind) {
    matrix a = thinned(any_matrix());
    for (int format = CUSPARSE_FORMAT_CSR; format <= CUSPARSE_FORMAT_COO; format++)
        expect_sparse("there and back",
                      compress(a, M, N, (cusparseFormat_t)format, format % 2).described, a, M, N);

    compressed rows = compress(a, M, N, CUSPARSE_FORMAT_CSR, 1);
    compressed columns = compress(any_matrix(), M, N, CUSPARSE_FORMAT_CSC, 1);
    OK(cusparseDestroySpMat(rows.described));
    OK(cusparseDestroySpMat(columns.described));
#define CSR_TO_CSC                                                                                \
    sparse, M, N, rows.count, rows.values, rows.offsets, rows.indices, columns.values,            \
        columns.offsets, columns.indices, REAL, CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ONE, \
        CUSPARSE_CSR2CSC_ALG1
    OK(cusparseCsr2cscEx2_bufferSize(CSR_TO_CSC, &bytes));
    OK(cusparseCsr2cscEx2(CSR_TO_CSC, room(bytes)));
    OK(cusparseCreateCsc(&columns.described, M, N, rows.count, columns.offsets, columns.indices,
                         columns.values, NARROW, NARROW, CUSPARSE_INDEX_BASE_ONE, REAL));
    expect_sparse("csr2csc", columns.described, a, M, N);

    int total, counts[N], *device = room(sizeof counts);
    OK(NNZ(sparse, CUSPARSE_DIRECTION_COLUMN, M, N, kind, UPLOAD(a), LD, device, &total));
    OK(cudaMemcpy(counts, device, sizeof counts, cudaMemcpyDeviceToHost));
    EXPECT(total, rows.count);
    for (int i = 0; i < M * N; i++) counts[i / M] -= AT(a, i % M, i / M) != 0;
    for (int i = 0; i < N; i++) OK(counts[i]);
}

static void sorts_and_vectors(cusparseMatDescr_t kind) {
    int offsets[] = {0, 3, 3, 5}, indices[] = {4, 0, 2, 3, 1}, *order = room(sizeof indices);
    int *d_offsets = UPLOAD(offsets), *d_indices = UPLOAD(indices);
    OK(cusparseXcsrsort_bufferSizeExt(sparse, 3, N, N, d_offsets, d_indices, &bytes));
    OK(cusparseCreateIdentityPermutation(sparse, N, order));
    OK(cusparseXcsrsort(sparse, 3, N, N, kind, d_offsets, d_indices, order, room(bytes)));
    OK(cudaMemcpy(indices, d_indices, sizeof indices, cudaMemcpyDeviceToHost));
    for (int i = 0; i < N; i++) OK(indices[i] - 2 * i % N);

    const int moved[] = {1, 2, 0, 4, 3};
    matrix y = any_matrix(), x = any_matrix();
    real *dx = UPLOAD(x), *dy = UPLOAD(y);
    cusparseSpVecDescr_t some;
    cusparseDnVecDescr_t all;
    OK(cusparseCreateSpVec(&some, M, N - 1, order, dx, NARROW, CUSPARSE_INDEX_BASE_ZERO, REAL));
    OK(cusparseCreateDnVec(&all, M, dy, REAL));
    OK(cusparseGather(sparse, all, some));
    OK(cusparseAxpby(sparse, &two, some, &three, all));
    for (int i = 0; i < N - 1; i++) x.cells[i] = y.cells[moved[i]];
    for (int i = 0; i < M; i++) y.cells[i] *= i < N && i != 3 ? 5 : 3;
    EXPECT_CELLS("gather", dx, x);
    EXPECT_CELLS("axpby", dy, y);
    OK(cusparseScatter(sparse, some, all));
    for (int i = 0; i < N - 1; i++) y.cells[moved[i]] = x.cells[i];
    EXPECT_CELLS("scatter", dy, y);
    OK(cusparseDestroySpVec(some));
    OK(cusparseDestroyDnVec(all));
}

/* The matrix holds both triangles, and each solve must ignore the other. */
static void solves(int is_upper, int flips, int is_unit) {
    matrix lower = thinned(any_triangle()), x = any_matrix();
    matrix both = with_lower(M, lower, any_matrix());
    compressed a = compress(is_upper ? transposed(both) : both, M, M,
                            is_unit ? CUSPARSE_FORMAT_COO : CUSPARSE_FORMAT_CSR, flips);
    cusparseFillMode_t fill = (cusparseFillMode_t)is_upper, told;
    cusparseDiagType_t diagonal = (cusparseDiagType_t)is_unit;
    OK(cusparseSpMatSetAttribute(a.described, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    OK(cusparseSpMatSetAttribute(a.described, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                 sizeof diagonal));
    OK(cusparseSpMatGetAttribute(a.described, CUSPARSE_SPMAT_FILL_MODE, &told, sizeof told));
    EXPECT(told, fill);
    for (int i = 0; i < M && is_unit; i++) AT(lower, i, i) = 1;
    matrix b = product(M, N, M, 0.5, is_upper != flips ? transposed(lower) : lower, x, 0, x);
    real *db = UPLOAD(b), *dx = UPLOAD(b);
    cusparseOperation_t op = (cusparseOperation_t)flips;

    cusparseDnVecDescr_t side, answer;
    cusparseSpSVDescr_t one;
    OK(cusparseCreateDnVec(&side, M, db, REAL));
    OK(cusparseCreateDnVec(&answer, M, dx, REAL));
    OK(cusparseSpSV_createDescr(&one));
#define ONE sparse, op, &two, a.described, side, answer, REAL, CUSPARSE_SPSV_ALG_DEFAULT, one
    OK(cusparseSpSV_bufferSize(ONE, &bytes));
    OK(cusparseSpSV_analysis(ONE, room(bytes)));
    OK(cusparseSpSV_solve(ONE));
    for (int i = 0; i < M; i++) b.cells[i] = x.cells[i];
    EXPECT_CELLS("SpSV", dx, b);

    cusparseDnMatDescr_t sides = dense(db, M, N, CUSPARSE_ORDER_COL);
    cusparseDnMatDescr_t answers = dense(dx, M, N, CUSPARSE_ORDER_COL);
    cusparseSpSMDescr_t many;
    OK(cusparseSpSM_createDescr(&many));
#define MANY \
    sparse, op, PLAIN, &two, a.described, sides, answers, REAL, CUSPARSE_SPSM_ALG_DEFAULT, many
    OK(cusparseSpSM_bufferSize(MANY, &bytes));
    OK(cusparseSpSM_analysis(MANY, room(bytes)));
    OK(cusparseSpSM_solve(sparse, op, PLAIN, &two, a.described, sides, answers, REAL,
                          CUSPARSE_SPSM_ALG_DEFAULT, many));
    EXPECT_CELLS("SpSM", dx, x);
    OK(cusparseSpSV_destroyDescr(one) | cusparseSpSM_destroyDescr(many));
    OK(cusparseDestroyDnVec(side) | cusparseDestroyDnVec(answer));
    OK(cusparseDestroyDnMat(sides) | cusparseDestroyDnMat(answers));
    OK(cusparseDestroySpMat(a.described));
}

/* Each row depends on the one WIDTH before it, so there are three wide levels. */
static void wide_levels(void) {
    enum { WIDTH = 5000, ROWS = 3 * WIDTH };
    static int64_t offsets[ROWS + 1], indices[2 * ROWS];
    static real values[2 * ROWS], x[ROWS];
    for (int64_t row = 0, k = 0; row < ROWS; offsets[++row] = k) {
        if (row >= WIDTH) indices[k] = row - WIDTH, values[k++] = -2;
        indices[k] = row, values[k++] = 2, x[row] = 1;
    }
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t both;
    cusparseSpSVDescr_t solver;
    real *dx = UPLOAD(x);
    OK(cusparseCreateCsr(&a, ROWS, ROWS, offsets[ROWS], UPLOAD(offsets), UPLOAD(indices),
                         UPLOAD(values), CUSPARSE_INDEX_64I, CUSPARSE_INDEX_64I,
                         CUSPARSE_INDEX_BASE_ZERO, REAL));
    OK(cusparseCreateDnVec(&both, ROWS, dx, REAL));
    OK(cusparseSpSV_createDescr(&solver));
#define IN_PLACE sparse, PLAIN, &two, a, both, both, REAL, CUSPARSE_SPSV_ALG_DEFAULT, solver
    OK(cusparseSpSV_bufferSize(IN_PLACE, &bytes));
    OK(cusparseSpSV_analysis(IN_PLACE, room(bytes)));
    OK(cusparseSpSV_solve(IN_PLACE));
    OK(cudaMemcpy(x, dx, sizeof x, cudaMemcpyDeviceToHost));
    for (int row = 0; row < ROWS; row++) OK((int)x[row] - (row / WIDTH + 1));
    OK(cusparseSpSV_destroyDescr(solver) | cusparseDestroyDnVec(both) | cusparseDestroySpMat(a));
}

static void products(void) {
    matrix a = thinned(any_matrix()), b = thinned(any_matrix()), c = thinned(any_matrix());
    compressed sampled = compress(c, M, N, CUSPARSE_FORMAT_CSR, 0);
    cusparseDnMatDescr_t left = dense(UPLOAD(a), LD, M, CUSPARSE_ORDER_ROW);
    cusparseDnMatDescr_t right = dense(UPLOAD(b), LD, N, CUSPARSE_ORDER_COL);
#define SAMPLED                                                                                \
    sparse, CUSPARSE_OPERATION_TRANSPOSE, PLAIN, &two, left, right, &three, sampled.described, \
        REAL, CUSPARSE_SDDMM_ALG_DEFAULT
    OK(cusparseSDDMM_bufferSize(SAMPLED, &bytes));
    void *work = room(bytes);
    OK(cusparseSDDMM_preprocess(SAMPLED, work));
    OK(cusparseSDDMM(SAMPLED, work));
    matrix wanted = product(M, N, LD, 2, a, b, 3, c);
    for (int i = 0; i < CELLS; i++) wanted.cells[i] *= c.cells[i] != 0;
    expect_sparse("SDDMM", sampled.described, wanted, M, N);
    OK(cusparseDestroyDnMat(left) | cusparseDestroyDnMat(right));

    cusparseSpMatDescr_t first = compress(a, M, LD, CUSPARSE_FORMAT_CSR, 0).described, result;
    cusparseSpMatDescr_t second = compress(b, LD, N, CUSPARSE_FORMAT_CSR, 0).described;
    cusparseSpGEMMDescr_t state;
    OK(cusparseCreateCsr(&result, M, N, 0, sampled.offsets, NULL, NULL, NARROW, NARROW,
                         CUSPARSE_INDEX_BASE_ZERO, REAL));
    OK(cusparseSpGEMM_createDescr(&state));
#define BOTH \
    sparse, PLAIN, PLAIN, &two, first, second, &zero, result, REAL, CUSPARSE_SPGEMM_DEFAULT, state
    OK(cusparseSpGEMM_workEstimation(BOTH, &bytes, NULL));
    OK(cusparseSpGEMM_workEstimation(BOTH, &bytes, room(bytes)));
    OK(cusparseSpGEMM_compute(BOTH, &bytes, NULL));
    OK(cusparseSpGEMM_compute(BOTH, &bytes, room(bytes)));
    OK(cusparseCsrSetPointers(result, sampled.offsets, sampled.indices, sampled.values));
    OK(cusparseSpGEMM_copy(BOTH));
    expect_sparse("SpGEMM", result, product(M, N, LD, 2, a, b, 0, c), M, N);
    OK(cusparseSpGEMM_destroyDescr(state) | cusparseDestroySpMat(first) |
       cusparseDestroySpMat(second));
}

/* Eliminating the first column would fill (1, 2) and (2, 1), which the pattern lacks. */
static void incomplete_factors(cusparseMatDescr_t kind, real last) {
    matrix a = {{2, 4, 6, [LD] = 1, 5, 0, [2 * LD] = 3, 0, last}};
    matrix wanted = {{2, 2, 3, [LD] = 1, 3, 0, [2 * LD] = 3, 0, last - 9}};
    compressed c = compress(a, 3, 3, CUSPARSE_FORMAT_CSR, 0);
    csrilu02Info_t info;
    int size, row;
    OK(cusparseCreateCsrilu02Info(&info));
    OK(ILU_SIZE(sparse, 3, c.count, kind, c.values, c.offsets, c.indices, info, &size));
    void *work = room((size_t)size);
    OK(ILU_ANALYSIS(sparse, 3, c.count, kind, c.values, c.offsets, c.indices, info,
                    CUSPARSE_SOLVE_POLICY_USE_LEVEL, work));
    OK(cusparseXcsrilu02_zeroPivot(sparse, info, &row));
    OK(ILU(sparse, 3, c.count, kind, c.values, c.offsets, c.indices, info,
           CUSPARSE_SOLVE_POLICY_USE_LEVEL, work));
    EXPECT(cusparseXcsrilu02_zeroPivot(sparse, info, &row),
           last == 9 ? CUSPARSE_STATUS_ZERO_PIVOT : CUSPARSE_STATUS_SUCCESS);
    EXPECT(row, last == 9 ? 2 : -1);
    expect_sparse("ILU", c.described, wanted, 3, 3);
    OK(cusparseDestroyCsrilu02Info(info));
}

int main(void) {
    cusparseMatDescr_t kind;
    OK(cusparseCreate(&sparse));
    OK(cusparseCreateMatDescr(&kind));
    OK(cusparseSetMatType(kind, CUSPARSE_MATRIX_TYPE_GENERAL));
    conversions(kind);
    sorts_and_vectors(kind);
    for (int i = 0; i < 8; i++) solves(i & 1, i >> 1 & 1, i >> 2);
    wide_levels();
    products();
    incomplete_factors(kind, 1);
    incomplete_factors(kind, 9);
    OK(cusparseSetMatIndexBase(kind, CUSPARSE_INDEX_BASE_ONE));
    OK(cusparseSetMatFillMode(kind, CUSPARSE_FILL_MODE_UPPER));
    OK(cusparseSetMatDiagType(kind, CUSPARSE_DIAG_TYPE_UNIT));
    EXPECT(cusparseGetMatType(kind), CUSPARSE_MATRIX_TYPE_GENERAL);
    EXPECT(cusparseGetMatIndexBase(kind), CUSPARSE_INDEX_BASE_ONE);
    EXPECT(cusparseGetMatFillMode(kind), CUSPARSE_FILL_MODE_UPPER);
    EXPECT(cusparseGetMatDiagType(kind), CUSPARSE_DIAG_TYPE_UNIT);
    OK(cusparseDestroyMatDescr(kind));
    OK(cusparseDestroy(sparse));
    OK(cudaDeviceReset());
}
