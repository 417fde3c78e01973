/* cuSPARSE's triangular solves, and the incomplete factor that they are mostly used with.
 *
 * The analysis puts each row in a level after those of all the rows that it depends on. A wide
 * level is one launch with a thread for each row. Narrow ones are joined, and done in order. */
#include "patterns.h"

#include <string.h>

typedef struct step {
    int64_t count;
    bool is_in_order;
} step;

typedef struct plan {
    resource resource;
    int64_t *tables; /* on the device, and in the order of triangle_view's fields */
    int64_t rows, nonzeros, step_count;
    bool is_transposed, is_upper, is_in_a_graph;
    step steps[];
} plan;

struct cusparseSpSMDescr {
    plan *plan;
};

static void end_plan(resource *ended) { aw_free(ended->site->device, ((plan *)ended)->tables); }

static void drop_plan(cusparseSpSMDescr_t solver) {
    if (solver->plan && solver->plan->is_in_a_graph)
        resource_leave_to_graphs(&solver->plan->resource);
    else if (solver->plan)
        resource_destroy(solver->plan, "analysis");
    solver->plan = NULL;
}

static cudaError_t check_triangle(cusparseOperation_t op, cusparseConstSpMatDescr_t a,
                                  cudaDataType type) {
    DO(check_single(a, type));
    if (op > CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE || a->rows != a->columns)
        return refuse(cudaErrorInvalidValue, "there is no such operation, or A is not square");
    return cudaSuccess;
}

/* Fills the tables but for the order, and gives each row's level. The other triangle is ignored. */
static void keep_triangle(pattern p, sorted_rows sorted, bool is_upper, int64_t *offsets,
                          int64_t *columns, int64_t *places, int64_t *level_of) {
    int64_t kept = 0;
    for (int64_t row = 0; row < p.rows; offsets[++row] = kept)
        for (int64_t i = sorted.offsets[row]; i < sorted.offsets[row + 1]; i++) {
            int64_t column = p.column_of[sorted.order[i]];
            if (is_upper ? column < row : column > row) continue;
            columns[kept] = column;
            places[kept++] = sorted.order[i];
        }
    for (int64_t i = 0; i < p.rows; i++) {
        int64_t row = is_upper ? p.rows - 1 - i : i;
        for (int64_t k = offsets[row]; k < offsets[row + 1]; k++)
            if (columns[k] != row) level_of[row] = MAX(level_of[row], level_of[columns[k]] + 1);
    }
}

static void join_levels(plan *made, const int64_t *starts, int64_t least_width) {
    for (int64_t level = 0; starts[level] < made->rows; level++) {
        step next = {starts[level + 1] - starts[level], false};
        next.is_in_order = next.count < least_width;
        if (level && next.is_in_order && made->steps[made->step_count - 1].is_in_order)
            made->steps[made->step_count - 1].count += next.count;
        else
            made->steps[made->step_count++] = next;
    }
}

static cudaError_t analyse(host_work *work, cusparseOperation_t op, cusparseConstSpMatDescr_t a,
                           cudaDataType type, cusparseSpSMDescr_t solver) {
    enum { WIDE_ON_A_GPU = 4, WIDE_ON_THE_CPU = 4096 };
    pattern p;
    sorted_rows sorted, levels;
    int64_t *tables, *level_of;
    NEED(solver);
    DO(check_triangle(op, a, type));
    DO(read_pattern(work, view_of(a, 0), &p));
    if (op) p = flipped(p);
    int64_t n = p.rows, cells = 2 * n + 1 + 2 * p.count;
    DO(sort_rows(work, p, &sorted));
    DO(host_alloc(work, cells, &tables));
    DO(host_alloc(work, n, &level_of));
    keep_triangle(p, sorted, a->is_upper != (bool)op, tables + n, tables + 2 * n + 1,
                  tables + 2 * n + 1 + p.count, level_of);
    DO(sort_rows(work, (pattern){n, n, n, level_of, level_of}, &levels));
    memcpy(tables, levels.order, (size_t)n * sizeof *tables);

    site *home = site_of(aw_stream_device(work->call.stream));
    plan *made = calloc(1, sizeof *made + (size_t)n * sizeof(step));
    if (!made) return no_host_memory();
    *made = (plan){.rows = n, .nonzeros = p.count, .is_transposed = op, .is_upper = a->is_upper};
    join_levels(made, levels.offsets,
                home->info->backend == AW_BACKEND_CPU ? WIDE_ON_THE_CPU : WIDE_ON_A_GPU);
    resource_add(home, &made->resource, end_plan);
    drop_plan(solver);
    solver->plan = made;
    size_t bytes = (size_t)cells * sizeof *tables;
    aw_status status = aw_alloc(home->device, AW_MEMORY_DEVICE, bytes, &made->tables);
    if (status == AW_OK) status = aw_copy(work->call.stream, made->tables, tables, bytes);
    cudaError_t error = error_of(status);
    if (error) drop_plan(solver);
    return error;
}

static cudaError_t solve(cusparseHandle_t handle, cusparseOperation_t op_a,
                         cusparseOperation_t op_b, const void *alpha, cusparseConstSpMatDescr_t a,
                         cusparseConstDnMatDescr_t b, cusparseConstDnMatDescr_t c,
                         cudaDataType type, cusparseSpSMDescr_t solver) {
    library_call call;
    operand sides, x;
    NEED(solver);
    DO(check_triangle(op_a, a, type));
    DO(call_begin_with(handle, type, alpha, alpha, &call));
    DO(single_operand("the right-hand side", b, op_b, type, &sides));
    DO(single_operand("the result", c, CUSPARSE_OPERATION_NON_TRANSPOSE, type, &x));
    if (x.rows != a->rows || sides.rows != x.rows || sides.columns != x.columns)
        return refuse(cudaErrorInvalidValue, "the sizes of the operands and the result do not fit");
    plan *p = solver->plan;
    if (!p || p->resource.is_ended || p->resource.site->device != aw_stream_device(call.stream) ||
        p->rows != a->rows || p->nonzeros != a->nonzeros || p->is_transposed != (bool)op_a ||
        p->is_upper != a->is_upper)
        return refuse(cudaErrorInvalidValue, "there has been no analysis of this triangle");
    operand values = vector_operand("the matrix's values", a->values, type, a->nonzeros, 1);
    DO(check_in_place(x, sides));
    DO(check_operands(x, values));
    p->is_in_a_graph |= aw_stream_is_captured(call.stream);
    const int64_t *columns = p->tables + 2 * p->rows + 1;
    triangle_view triangle = {p->tables, p->tables + p->rows, columns, columns + p->nonzeros};
    for (int64_t i = 0, first = 0; i < p->step_count; first += p->steps[i++].count) {
        int64_t count = p->steps[i].count, run = p->steps[i].is_in_order ? count : 1;
        DO(launch_helper(call.stream, "substitute", count / run * x.columns,
                         AW_ARGS(triangle, first, count, run, x.columns, values.view,
                                 (int)a->has_unit_diagonal, call.alpha, sides.view, x.view)));
    }
    return cudaSuccess;
}

cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t *solver) {
    return sparse_result(give_copy(&(struct cusparseSpSMDescr){0}, sizeof **solver, solver));
}

cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t solver) {
    if (solver) drop_plan(solver);
    free(solver);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpSM_bufferSize(AW_SPSM_PARAMETERS_, size_t *bytes) {
    (void)op_b, (void)alpha, (void)b, (void)c, (void)algorithm, (void)solver;
    cudaError_t error = check_triangle(op_a, a, compute);
    return sparse_result(error ? error : give_token_size(handle, bytes));
}

cusparseStatus_t cusparseSpSM_analysis(AW_SPSM_PARAMETERS_, void *space) {
    (void)op_b, (void)alpha, (void)b, (void)c, (void)algorithm, (void)space;
    ON_THE_HOST(handle, analyse(&work, op_a, a, compute, solver));
}

cusparseStatus_t cusparseSpSM_solve(AW_SPSM_PARAMETERS_) {
    (void)algorithm;
    return sparse_result(solve(handle, op_a, op_b, alpha, a, b, c, compute, solver));
}

/* A vector's descriptor is that of a matrix of one column, and so is its solver. */
#define AS_MATRICES                                                                       \
    handle, op, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, (cusparseConstDnMatDescr_t)x, \
        (cusparseDnMatDescr_t)y, compute, (cusparseSpSMAlg_t)algorithm,                   \
        (cusparseSpSMDescr_t)solver

cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t *solver) {
    return cusparseSpSM_createDescr((cusparseSpSMDescr_t *)solver);
}

cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t solver) {
    return cusparseSpSM_destroyDescr((cusparseSpSMDescr_t)solver);
}

cusparseStatus_t cusparseSpSV_bufferSize(AW_SPSV_PARAMETERS_, size_t *bytes) {
    return cusparseSpSM_bufferSize(AS_MATRICES, bytes);
}

cusparseStatus_t cusparseSpSV_analysis(AW_SPSV_PARAMETERS_, void *space) {
    return cusparseSpSM_analysis(AS_MATRICES, space);
}

cusparseStatus_t cusparseSpSV_solve(AW_SPSV_PARAMETERS_) { return cusparseSpSM_solve(AS_MATRICES); }

struct csrilu02Info {
    int zero_pivot; /* the first one's row, counted from the matrix's base, or -1 */
};

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t *info) {
    return sparse_result(give_copy(&(struct csrilu02Info){-1}, sizeof **info, info));
}

cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info) {
    free(info);
    return CUSPARSE_STATUS_SUCCESS;
}

static cudaError_t tell_zero_pivot(host_work *work, csrilu02Info_t info, int *row) {
    NEED(info);
    return give_int(&work->call, row, info->zero_pivot);
}

cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
                                             int *row) {
    host_work work = {0};
    cudaError_t error = host_begin(handle, &work);
    cusparseStatus_t status = host_end(&work, error ? error : tell_zero_pivot(&work, info, row));
    return status || info->zero_pivot < 0 ? status : CUSPARSE_STATUS_ZERO_PIVOT;
}

/* Gaussian elimination by rows, which drops whatever falls outside the pattern. `place_of` holds
 * 1 + the place of each column of the row in hand, and `diagonal` the same of each row's pivot. */
static void eliminate(pattern p, sorted_rows rows, const int64_t *diagonal, int64_t *place_of,
                      double *values) {
    for (int64_t row = 0; row < p.rows; row++) {
        const int64_t *first = rows.order + rows.offsets[row];
        const int64_t *end = rows.order + rows.offsets[row + 1];
        for (const int64_t *k = first; k < end; k++) place_of[p.column_of[*k]] = *k + 1;
        for (const int64_t *k = first; k < end && p.column_of[*k] < row; k++) {
            int64_t above = p.column_of[*k];
            values[*k] /= diagonal[above] ? values[diagonal[above] - 1] : 0;
            for (int64_t i = rows.offsets[above]; i < rows.offsets[above + 1]; i++) {
                int64_t column = p.column_of[rows.order[i]];
                if (column > above && place_of[column])
                    values[place_of[column] - 1] -= values[*k] * values[rows.order[i]];
            }
        }
        for (const int64_t *k = first; k < end; k++) place_of[p.column_of[*k]] = 0;
    }
}

/* The analysis only looks for a pivot that the pattern lacks. */
static cudaError_t factor(host_work *work, sparse_view a, cusparseMatDescr_t kind,
                          csrilu02Info_t info, bool is_analysis) {
    pattern p;
    sorted_rows rows;
    int64_t *diagonal, *place_of;
    double *values = NULL;
    NEED(info);
    DO(take_base(kind, &a));
    DO(read_pattern(work, a, &p));
    DO(host_alloc(work, p.rows, &diagonal));
    for (int64_t k = 0; k < p.count; k++)
        if (p.row_of[k] == p.column_of[k]) diagonal[p.row_of[k]] = k + 1;
    if (!is_analysis) {
        DO(sort_rows(work, p, &rows));
        DO(host_alloc(work, p.rows, &place_of));
        DO(read_values(work, a.values, p.count, &values));
        eliminate(p, rows, diagonal, place_of, values);
        DO(write_values(work, a.values, values, p.count));
    }
    info->zero_pivot = -1;
    for (int64_t row = p.rows - 1; row >= 0; row--)
        if (!diagonal[row] || (values && values[diagonal[row] - 1] == 0))
            info->zero_pivot = (int)(row + a.offsets.base);
    return cudaSuccess;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define INCOMPLETE_LU(S, real, type)                                                               \
    cusparseStatus_t cusparse##S##csrilu02_bufferSize(AW_ILU_PARAMETERS_(real), int *bytes) {      \
        (void)n, (void)nonzeros, (void)kind, (void)values, (void)offsets, (void)indices;           \
        (void)info;                                                                                \
        size_t size = 0;                                                                           \
        cudaError_t error = give_token_size(handle, bytes ? &size : NULL);                         \
        if (bytes) *bytes = (int)size;                                                             \
        return sparse_result(error);                                                               \
    }                                                                                              \
    cusparseStatus_t cusparse##S##csrilu02_analysis(AW_ILU_PARAMETERS_(const real),                \
                                                    cusparseSolvePolicy_t policy, void *space) {   \
        (void)policy, (void)space;                                                                 \
        sparse_view a = csr_view(n, n, nonzeros, offsets, indices, values, type);                  \
        ON_THE_HOST(handle, factor(&work, a, kind, info, true));                                   \
    }                                                                                              \
    cusparseStatus_t cusparse##S##csrilu02(AW_ILU_PARAMETERS_(real), cusparseSolvePolicy_t policy, \
                                           void *space) {                                          \
        (void)policy, (void)space;                                                                 \
        sparse_view a = csr_view(n, n, nonzeros, offsets, indices, values, type);                  \
        ON_THE_HOST(handle, factor(&work, a, kind, info, false));                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

INCOMPLETE_LU(S, float, CUDA_R_32F)
INCOMPLETE_LU(D, double, CUDA_R_64F)
