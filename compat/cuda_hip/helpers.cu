// What CUDA's libraries do and anywarp's routines do not: take a scalar from the device with no
// wait, take an increment of 0, and take rows as coordinates.

#define EACH(i, count)                                                            \
    for (int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x; i < (count); \
         i += (int64_t)gridDim.x * blockDim.x)

// As in BLAS, a negative increment starts from the far end.
__device__ inline int64_t place(int64_t i, int n, int increment) {
    return (increment < 0 ? i + 1 - n : i) * increment;
}

template <class T>
__global__ void axpy(int n, T alpha, const T *alpha_at, const T *x, int incx, T *y, int incy) {
    if (alpha_at) alpha = *alpha_at;
    if (alpha == 0) return;
    EACH(i, n) y[place(i, n, incy)] += alpha * x[place(i, n, incx)];
}

template <class T> __global__ void scal(int n, const T *alpha_at, T *x, int incx) {
    const T alpha = *alpha_at;
    EACH(i, n) x[i * incx] = alpha == 0 ? 0 : alpha * x[i * incx];
}

template <class T> __global__ void copy(int n, const T *x, int incx, T *y, int incy) {
    EACH(i, n) y[place(i, n, incy)] = x[place(i, n, incx)];
}

// CSR's offsets, from the sorted rows of the nonzeros.
template <class Index>
__global__ void offsets(const Index *rows_of, int64_t nonzeros, int64_t rows, int64_t base,
                        Index *starts) {
    EACH(row, rows + 1) {
        int64_t low = 0, high = nonzeros;
        while (low < high) {
            int64_t middle = low + (high - low) / 2;
            if (rows_of[middle] - base < row)
                low = middle + 1;
            else
                high = middle;
        }
        starts[row] = (Index)(low + base);
    }
}

// Gives the number from 1 of a nonzero whose row is out of order or of range, if there is one. With
// nowhere to put that, it ends the device's work before a wrong product is made.
template <class Index>
__global__ void find_disorder(const Index *rows_of, int64_t nonzeros, int64_t rows, int64_t base,
                              int64_t *found) {
    EACH(i, nonzeros) {
        if (rows_of[i] >= (i ? rows_of[i - 1] : base) && rows_of[i] < rows + base) continue;
        if (!found) __trap();
        atomicMax((unsigned long long *)found, (unsigned long long)i + 1);
    }
}

#include "cuda_hip/views.cuh"

#include "cuda_hip/dense_helpers.cuh"
#include "cuda_hip/sparse_helpers.cuh"
