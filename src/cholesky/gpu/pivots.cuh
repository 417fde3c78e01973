// The arithmetic of A = L L'. Every pivot and every product of L with its transpose is made here.

// An update adds update_operand(L(i, k)) L(j, k) to element (i, j).
template <class T> __device__ __forceinline__ T update_operand(T element) { return -element; }

// The whole chain of pivots waits on this, so it has no branch for the numbers that are not good
// pivots anyway: zero, subnormal, negative or not finite. They give NaN, which the check finds.
template <class T> __device__ __forceinline__ T inverse_root(T pivot) { return rsqrt(pivot); }
#ifdef AW_CUDA
template <> __device__ __forceinline__ double inverse_root(double pivot) {
    double guess;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(pivot));
    double error = fma(pivot * guess, -guess, 1.0);
    return fma(fma(error, 0.375, 0.5), guess * error, guess);
}
#endif

// A few columns' square on the diagonal, in one thread's registers.
template <class T, int N> struct corner {
    T l[N][N];     // the lower triangle
    T inverses[N]; // of L's diagonal

    // Takes A, and leaves L below the diagonal.
    __device__ __forceinline__ void factor() {
#pragma unroll
        for (int j = 0; j < N; j++) {
            inverses[j] = inverse_root(l[j][j]);
#pragma unroll
            for (int i = j + 1; i < N; i++) {
                l[i][j] *= inverses[j];
#pragma unroll
                for (int k = j + 1; k <= i; k++) l[i][k] += update_operand(l[i][j]) * l[k][j];
            }
        }
    }

    // Turns a row of A into that row of L: x = x / L'.
    __device__ __forceinline__ void divide(T (&x)[N]) const {
#pragma unroll
        for (int j = 0; j < N; j++) {
            x[j] *= inverses[j];
#pragma unroll
            for (int k = j + 1; k < N; k++) x[k] += update_operand(x[j]) * l[k][j];
        }
    }
};
