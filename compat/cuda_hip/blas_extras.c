/* cuBLAS's routines that anywarp lacks, and that the helpers' kernels do. */
#include "operands.h"

enum { MOST_PARTIALS = 1 << 16, FAN_IN = 256 };

/* Each pass leaves 1/FAN_IN as many partial results, after those of the pass before. */
static cudaError_t reduce_into(const library_call *call, reduction kind, operand x,
                               partial_result *partials, void *result) {
    const partial_result *from = NULL;
    int64_t count = x.rows;
    do {
        int64_t width = MAX(1, MIN(count / FAN_IN, MOST_PARTIALS));
        DO(launch_helper(call->stream, "reduce", width,
                         AW_ARGS((int)kind, count, x.view, from, width, partials)));
        from = partials;
        partials += width;
        count = width;
    } while (count > 1);
    if (kind != SUM_OF_SIZES) return give_result(call, result, &from->place, sizeof(int));
    DO(blend(call->stream, 1, vector_operand("the sum", &from->value, CUDA_R_64F, 1, 1), 0,
             vector_operand("the result", partials, (cudaDataType)x.view.type, 1, 1)));
    return give_result(call, result, partials, element_bytes_of(x.view.type));
}

static cudaError_t reduce(cublasHandle_t handle, cudaDataType type, reduction kind, int n,
                          const void *x, int incx, void *result) {
    library_call call;
    partial_result *partials;
    operand vector = vector_operand("x", x, type, incx > 0 ? n : 0, incx);
    DO(call_begin(handle, &call));
    NEED(result);
    DO(check_operand(vector));
    size_t room = 2 * (size_t)MIN(vector.rows / FAN_IN, MOST_PARTIALS) + 2;
    DO(scratch_alloc(&call, room * sizeof *partials, &partials));
    return scratch_free(&call, partials, reduce_into(&call, kind, vector, partials, result));
}

static cudaError_t swap(cublasHandle_t handle, operand x, operand y) {
    library_call call;
    DO(call_begin(handle, &call));
    DO(check_in_place(x, y));
    DO(check_in_place(y, x));
    return launch_helper(call.stream, "exchange", x.rows, AW_ARGS((int)x.rows, x.view, y.view));
}

static cudaError_t rot(cublasHandle_t handle, operand x, operand y, const void *cosine,
                       const void *sine) {
    library_call call;
    DO(call_begin_with(handle, (cudaDataType)x.view.type, cosine, sine, &call));
    DO(check_operands(x, y));
    DO(check_operands(y, x));
    return launch_helper(call.stream, "rotate", x.rows,
                         AW_ARGS((int)x.rows, x.view, y.view, call.alpha, call.beta));
}

static cudaError_t multiply_elements(aw_stream *stream, double alpha, operand x, operand y,
                                     double beta, operand to) {
    DO(check_in_place(to, x));
    DO(check_operands(to, y));
    return launch_helper(stream, "combine", to.rows * to.columns,
                         AW_ARGS(to.rows, to.columns, alpha, x.view, y.view, beta, to.view));
}

static cudaError_t check_leading(int m, int leading) {
    return leading >= MAX(m, 1) ? cudaSuccess
                                : refuse(cudaErrorInvalidValue, "a leading dimension is too small");
}

static cudaError_t ger(cublasHandle_t handle, const void *alpha, operand x, operand y, operand a) {
    library_call call;
    DO(call_begin_with(handle, (cudaDataType)a.view.type, alpha, alpha, &call));
    DO(check_leading((int)a.rows, (int)a.view.column_step));
    if (!x.view.row_step || !y.view.row_step)
        return refuse(cudaErrorInvalidValue, "an increment is 0");
    return multiply_elements(call.stream, call.alpha, x, transposed(y), 1, a);
}

static cudaError_t dgmm(cublasHandle_t handle, cublasSideMode_t side, operand a, const void *x,
                        int incx, operand c) {
    library_call call;
    DO(call_begin(handle, &call));
    DO(check_leading((int)a.rows, (int)MIN(a.view.column_step, c.view.column_step)));
    if (side > CUBLAS_SIDE_RIGHT) return refuse(cudaErrorInvalidValue, "there is no such side");
    operand diagonal =
        vector_operand("x", x, (cudaDataType)a.view.type, side ? a.columns : a.rows, incx);
    return multiply_elements(call.stream, 1, a, side ? transposed(diagonal) : diagonal, 0, c);
}

/* A vector is a matrix of one row, whose leading dimension is the increment. */
static cudaError_t check_increments(int incx, int incy) {
    if (incx > 0 && incy > 0) return cudaSuccess;
    return refuse(incx && incy ? cudaErrorNotSupported : cudaErrorInvalidValue,
                  "this routine needs increments above 0");
}

/* op(A) x = b is x' op(A)' = b'. */
static cudaError_t trsv(cublasHandle_t handle, cudaDataType type, cublasFillMode_t fill,
                        cublasOperation_t trans, cublasDiagType_t diagonal, int n, const void *a,
                        int lda, void *x, int incx) {
    library_call call;
    DO(call_begin(handle, &call));
    DO(check_increments(incx, incx));
    aw_transpose flipped = (aw_transpose)letter_of(trans, "TNN");
    aw_triangle triangle = triangle_of(fill);
    aw_diagonal kind = diagonal_of(diagonal);
    return error_of(
        type == CUDA_R_64F
            ? aw_dtrsm(call.stream, AW_RIGHT, triangle, flipped, kind, 1, n, 1, a, lda, x, incx)
            : aw_strsm(call.stream, AW_RIGHT, triangle, flipped, kind, 1, n, 1, a, lda, x, incx));
}

static cudaError_t check_list(const char *name, const void *start, int64_t count, size_t bytes) {
    return check_region(name, matrices_at(start, bytes, count, 1, count, 1, 0));
}

static cudaError_t getrf(cublasHandle_t handle, const char *kernel, int n, const void *a, int lda,
                         int *pivots, int *infos, int count) {
    library_call call;
    DO(call_begin(handle, &call));
    if (n < 0 || count < 0) return refuse(cudaErrorInvalidValue, "n or the count is negative");
    DO(check_leading(n, lda));
    DO(check_list("a", a, count, sizeof(void *)));
    if (pivots) DO(check_list("pivots", pivots, (int64_t)n * count, sizeof *pivots));
    if (infos) DO(check_list("infos", infos, count, sizeof *infos));
    return launch_helper(call.stream, kernel, count,
                         AW_ARGS(count, n, a, (int64_t)lda, pivots, infos));
}

/* `info` is the host's, and gets minus the number of a bad argument. */
static cudaError_t getrs(cublasHandle_t handle, const char *kernel, cublasOperation_t trans, int n,
                         int sides, const void *a, int lda, const int *pivots, const void *b,
                         int ldb, int *info, int count) {
    library_call call;
    DO(call_begin(handle, &call));
    NEED(info);
    *info = trans > CUBLAS_OP_C ? -1
            : n < 0             ? -2
            : sides < 0         ? -3
            : lda < MAX(n, 1)   ? -5
            : ldb < MAX(n, 1)   ? -8
            : count < 0         ? -10
                                : 0;
    if (*info) return refuse(cudaErrorInvalidValue, "argument %d is not valid", -*info);
    DO(check_list("a", a, count, sizeof(void *)));
    DO(check_list("b", b, count, sizeof(void *)));
    if (pivots) DO(check_list("pivots", pivots, (int64_t)n * count, sizeof *pivots));
    return launch_helper(
        call.stream, kernel, (int64_t)count * sides,
        AW_ARGS(count, (int)trans, n, sides, a, (int64_t)lda, pivots, b, (int64_t)ldb));
}

#define STRIDED(x, type, n) vector_operand(#x, x, type, n, inc##x)
#define MATRIX(a, type) matrix_operand(#a, a, type, m, n, ld##a)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ROUTINES(S, Is, real, type)                                                                \
    cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const real *x, int incx,          \
                                   real *result) {                                                 \
        return blas_result(reduce(handle, type, SUM_OF_SIZES, n, x, incx, result));                \
    }                                                                                              \
    cublasStatus_t cublas##Is##amax(cublasHandle_t handle, int n, const real *x, int incx,         \
                                    int *result) {                                                 \
        return blas_result(reduce(handle, type, PLACE_OF_LARGEST, n, x, incx, result));            \
    }                                                                                              \
    cublasStatus_t cublas##Is##amin(cublasHandle_t handle, int n, const real *x, int incx,         \
                                    int *result) {                                                 \
        return blas_result(reduce(handle, type, PLACE_OF_SMALLEST, n, x, incx, result));           \
    }                                                                                              \
    cublasStatus_t cublas##S##swap(cublasHandle_t handle, int n, real *x, int incx, real *y,       \
                                   int incy) {                                                     \
        return blas_result(swap(handle, STRIDED(x, type, n), STRIDED(y, type, n)));                \
    }                                                                                              \
    cublasStatus_t cublas##S##rot(cublasHandle_t handle, int n, real *x, int incx, real *y,        \
                                  int incy, const real *cosine, const real *sine) {                \
        return blas_result(rot(handle, STRIDED(x, type, n), STRIDED(y, type, n), cosine, sine));   \
    }                                                                                              \
    cublasStatus_t cublas##S##ger(cublasHandle_t handle, int m, int n, const real *alpha,          \
                                  const real *x, int incx, const real *y, int incy, real *a,       \
                                  int lda) {                                                       \
        return blas_result(                                                                        \
            ger(handle, alpha, STRIDED(x, type, m), STRIDED(y, type, n), MATRIX(a, type)));        \
    }                                                                                              \
    cublasStatus_t cublas##S##symv(cublasHandle_t handle, cublasFillMode_t fill, int n,            \
                                   const real *alpha, const real *a, int lda, const real *x,       \
                                   int incx, const real *beta, real *y, int incy) {                \
        cudaError_t error = check_increments(incx, incy);                                          \
        return error ? blas_result(error)                                                          \
                     : cublas##S##symm(handle, CUBLAS_SIDE_RIGHT, fill, 1, n, alpha, a, lda, x,    \
                                       incx, beta, y, incy);                                       \
    }                                                                                              \
    cublasStatus_t cublas##S##trsv(cublasHandle_t handle, cublasFillMode_t fill,                   \
                                   cublasOperation_t trans, cublasDiagType_t diagonal, int n,      \
                                   const real *a, int lda, real *x, int incx) {                    \
        return blas_result(trsv(handle, type, fill, trans, diagonal, n, a, lda, x, incx));         \
    }                                                                                              \
    cublasStatus_t cublas##S##dgmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n,     \
                                   const real *a, int lda, const real *x, int incx, real *c,       \
                                   int ldc) {                                                      \
        return blas_result(dgmm(handle, side, MATRIX(a, type), x, incx, MATRIX(c, type)));         \
    }                                                                                              \
    cublasStatus_t cublas##S##getrfBatched(cublasHandle_t handle, int n, real *const a[], int lda, \
                                           int *pivots, int *infos, int count) {                   \
        return blas_result(getrf(handle, "getrf<" #real ">", n, a, lda, pivots, infos, count));    \
    }                                                                                              \
    cublasStatus_t cublas##S##getrsBatched(                                                        \
        cublasHandle_t handle, cublasOperation_t trans, int n, int nrhs, const real *const a[],    \
        int lda, const int *pivots, real *const b[], int ldb, int *info, int count) {              \
        return blas_result(getrs(handle, "getrs<" #real ">", trans, n, nrhs, a, lda, pivots, b,    \
                                 ldb, info, count));                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

ROUTINES(S, Is, float, CUDA_R_32F)
ROUTINES(D, Id, double, CUDA_R_64F)
