/* cuSPARSE's descriptions of matrices and vectors. */
#ifndef COMPAT_CUDA_HIP_DESCRIPTORS_H
#define COMPAT_CUDA_HIP_DESCRIPTORS_H

#include "operands.h"

/* anywarp's matrices for a descriptor, one for each member of its batch. */
typedef struct made_matrices {
    resource resource;
    const void *offsets; /* that they were made with */
    bool is_analysed, is_in_a_graph;
    int count;
    aw_csr *members[];
} made_matrices;

struct cusparseSpMatDescr {
    sparse_layout layout;
    int64_t rows, columns, nonzeros;
    const void *offsets; /* for COO, each nonzero's row */
    const void *indices, *values;
    cudaDataType type;
    bool is_wide, is_one_based, is_upper, has_unit_diagonal;
    int count;
    int64_t offset_stride, value_stride;

    os_mutex lock;
    made_matrices *made; /* by the first product, and dropped when a pointer changes */
};

struct cusparseDnMatDescr {
    int64_t rows, columns, leading;
    void *values;
    cudaDataType type;
    bool is_by_rows;
    int count;
    int64_t stride;
};

struct cusparseDnVecDescr {
    struct cusparseDnMatDescr column;
};

struct cusparseMatDescr {
    cusparseMatrixType_t type;
    cusparseIndexBase_t base;
    cusparseFillMode_t fill;
    cusparseDiagType_t diagonal;
};

/* `descriptor` is the address of a handle, which gets a copy from malloc. */
cudaError_t give_copy(const void *described, size_t bytes, void *descriptor);
void drop_made_matrices(cusparseSpMatDescr_t matrix);

/* That it is of this type, and is no batch. */
cudaError_t check_single(cusparseConstSpMatDescr_t matrix, cudaDataType type);
sparse_view view_of(cusparseConstSpMatDescr_t a, int member);

/* For the routines that take a matrix's arrays, and its base apart from them. */
sparse_view csr_view(int rows, int columns, int nonzeros, const int *offsets, const int *indices,
                     const void *values, cudaDataType type);
cudaError_t take_base(cusparseMatDescr_t kind, sparse_view *matrix);

/* These give op(X), if it is of this type. The second refuses a batch. */
cudaError_t member_operand(const char *name, cusparseConstDnMatDescr_t x, int member,
                           cusparseOperation_t op, cudaDataType type, operand *made);
cudaError_t single_operand(const char *name, cusparseConstDnMatDescr_t x, cusparseOperation_t op,
                           cudaDataType type, operand *made);

/* For a routine that needs no work space. Some programs take a size of 0 for a failure. */
cudaError_t give_token_size(const void *handle, size_t *bytes);

/* Puts it where the pointer mode says. */
cudaError_t give_int(const library_call *call, int *result, int value);

#endif
