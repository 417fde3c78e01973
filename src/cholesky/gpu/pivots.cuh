// The arithmetic of A = L L', and of A = L S L' with the signs S on L's diagonal. Every pivot and
// every product of L with its transpose is made here.

// The signs of four columns, a byte each. For Cholesky it is a constant 0, and costs nothing.
typedef unsigned four_signs;

template <class T> __device__ __forceinline__ unsigned char sign_byte(T pivot) {
    return pivot < 0 ? 0x80 : 0;
}

// An update adds update_operand(L(i, k), signs, k) L(j, k) to element (i, j).
template <class T> __device__ __forceinline__ T update_operand(T element, four_signs signs, int k) {
    if constexpr (sizeof(T) == 8)
        return -__longlong_as_double(
            __double_as_longlong(element) ^
            (long long)((unsigned long long)(signs << (24 - 8 * k) & 0x80000000u) << 32));
    else
        return -__uint_as_float(__float_as_uint(element) ^ (signs << (24 - 8 * k) & 0x80000000u));
}

// A pivot_rule in the factor's type. With zeros, it replaces nothing.
template <class T> struct pivot_bounds { T low, high, replacement; };

template <class T, class Rule>
__device__ __forceinline__ pivot_bounds<T> bounds_of(const Rule *rules, int j, int count) {
    if (j >= count) return {};
    return {T(rules[j].low), T(rules[j].high), T(rules[j].replacement)};
}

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
    T inverses[N]; // of the magnitudes of L's diagonal
    four_signs signs = 0;
    unsigned replaced = 0; // a bit for each pivot

    __device__ __forceinline__ void eliminate(int j) {
#pragma unroll
        for (int i = j + 1; i < N; i++) {
            l[i][j] *= inverses[j];
#pragma unroll
            for (int k = j + 1; k <= i; k++) l[i][k] += update_operand(l[i][j], signs, j) * l[k][j];
        }
    }

    // Takes A, and leaves L below the diagonal.
    __device__ __forceinline__ void factor() {
#pragma unroll
        for (int j = 0; j < N; j++) {
            inverses[j] = inverse_root(l[j][j]);
            eliminate(j);
        }
    }

    // The same for L S L', which leaves L's diagonal too. Only `count` of the columns are pivots.
    __device__ __forceinline__ void factor_signed(const pivot_bounds<T> *bounds, int count) {
#pragma unroll
        for (int j = 0; j < N; j++) {
            bool is_replaced = (l[j][j] > bounds[j].low) & (l[j][j] < bounds[j].high);
            T pivot = is_replaced ? bounds[j].replacement : l[j][j];
            replaced |= unsigned(is_replaced) << j;
            signs |= four_signs(j < count ? sign_byte(pivot) : 0) << 8 * j;
            inverses[j] = inverse_root(T(fabs(pivot)));
            l[j][j] = pivot * inverses[j];
            eliminate(j);
        }
    }

    // Puts the pivot that was chosen into the corner's own row `row`, once that is divided.
    template <class Rule>
    __device__ __forceinline__ void settle_pivot(T (&x)[N], int row, Rule *rules) const {
#pragma unroll
        for (int j = 0; j < N; j++) x[j] = row == j ? l[j][j] : x[j];
        if (row >= 0 && row < N && replaced >> row & 1) rules[row].was_used = true;
    }

    // Turns a row of A into that row of L: x = x / (S L').
    __device__ __forceinline__ void divide(T (&x)[N]) const {
#pragma unroll
        for (int j = 0; j < N; j++) {
            x[j] *= inverses[j];
#pragma unroll
            for (int k = j + 1; k < N; k++) x[k] += update_operand(x[j], signs, j) * l[k][j];
        }
    }
};
