/* cuSPARSE's descriptions of matrices and vectors. */
#ifndef COMPAT_CUDA_HIP_DESCRIPTORS_H
#define COMPAT_CUDA_HIP_DESCRIPTORS_H

#include "handles.h"

typedef enum sparse_layout { CSR, CSC, COO } sparse_layout;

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
    bool is_wide, is_one_based;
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

void drop_made_matrices(cusparseSpMatDescr_t matrix);

#endif
