/* Small matrices of whole numbers, whose products are exact on any device. A program that includes
 * this is built twice: for doubles, and with SINGLE for floats. */
#ifndef MATRICES_H
#define MATRICES_H

#include "expect.h"

#include <cuda_runtime.h>
#include <stdbool.h>

#ifdef SINGLE
typedef float real;
#define REAL CUDA_R_32F
#define COMPUTE CUBLAS_COMPUTE_32F
#define BLAS(name) cublasS##name
#define SOLVER(name) cusolverDnS##name
#else
typedef double real;
#define REAL CUDA_R_64F
#define COMPUTE CUBLAS_COMPUTE_64F
#define BLAS(name) cublasD##name
#define SOLVER(name) cusolverDnD##name
#endif

/* Every matrix has the same room, by columns. What its size leaves over must stay as it is. */
enum { LD = 8, CELLS = LD * LD, BATCH = 3 };
typedef struct matrix {
    real cells[CELLS];
} matrix;

#define AT(m, row, column) ((m).cells[(row) + LD * (column)])

static inline matrix any_matrix(void) {
    static unsigned seed = 1;
    matrix made;
    for (int i = 0; i < CELLS; i++) {
        seed = seed * 1664525 + 1013904223;
        made.cells[i] = (real)((int)(seed >> 16) % 9 - 4);
    }
    return made;
}

static inline matrix transposed(matrix a) {
    matrix made;
    for (int i = 0; i < CELLS; i++) AT(made, i / LD, i % LD) = a.cells[i];
    return made;
}

/* Lower, with powers of 2 on its diagonal, so that solving with it is exact too. */
static inline matrix any_triangle(void) {
    matrix made = any_matrix();
    for (int column = 0; column < LD; column++)
        for (int row = 0; row <= column; row++)
            AT(made, row, column) = (real)(row == column ? 1 << row % 3 : 0);
    return made;
}

static inline matrix product(int m, int n, int k, real alpha, matrix a, matrix b, real beta,
                             matrix c) {
    for (int column = 0; column < n; column++)
        for (int row = 0; row < m; row++) {
            AT(c, row, column) *= beta;
            for (int i = 0; i < k; i++)
                AT(c, row, column) += alpha * AT(a, row, i) * AT(b, i, column);
        }
    return c;
}

/* The first n rows and columns of `lower` up to the diagonal, and all else from `rest`. */
static inline matrix with_lower(int n, matrix lower, matrix rest) {
    for (int column = 0; column < n; column++)
        for (int row = column; row < n; row++) AT(rest, row, column) = AT(lower, row, column);
    return rest;
}

/* The reset at the end of main frees it. */
static inline void *upload(const void *from, size_t bytes) {
    void *device;
    OK(cudaMalloc(&device, bytes));
    OK(cudaMemcpy(device, from, bytes, cudaMemcpyHostToDevice));
    return device;
}

#define UPLOAD(object) upload(&(object), sizeof(object))

static inline real **members(real *first) {
    real *each[BATCH];
    for (int i = 0; i < BATCH; i++) each[i] = first + i * CELLS;
    return UPLOAD(each);
}

static inline void expect_cells(const char *what, const real *device, const matrix *wanted,
                                size_t bytes, int line) {
    long long digest = 0;
    for (size_t i = 0; i < bytes / sizeof *wanted; i++) {
        matrix got;
        OK(cudaMemcpy(&got, device + i * CELLS, sizeof got, cudaMemcpyDeviceToHost));
        for (int cell = 0; cell < CELLS; cell++) {
            require(got.cells[cell] == wanted[i].cells[cell], true, what, line);
            digest += (cell + 1) * (long long)got.cells[cell];
        }
    }
    show(digest, what);
}

/* `wanted` is a matrix, or an array of them. */
#define EXPECT_CELLS(what, device, wanted) \
    expect_cells(what, device, (const matrix *)&(wanted), sizeof(wanted), __LINE__)

#endif
