// The device's side of the matrix test. problem.h explains the tables.

__device__ inline uint64_t bits_of(double value) { return __double_as_longlong(value); }
__device__ inline uint64_t bits_of(float value) { return __float_as_uint(value); }
__device__ inline uint64_t bits_of(int32_t value) { return uint32_t(value); }

// Every operand is a normal number that fits its format, so narrowing a double only moves bits.
template <class Bits> __device__ Bits encode(int32_t whole, int exponent, int exponent_bits) {
    if (exponent_bits == 0) return Bits(whole);
    int sign_position = 8 * sizeof(Bits) - 1, fraction_bits = sign_position - exponent_bits;
    int bias = (1 << (exponent_bits - 1)) - 1;
    uint64_t magnitude = bits_of(double(whole < 0 ? -whole : whole));
    magnitude += uint64_t(exponent + bias - 1023) << 52;
    return Bits(uint64_t(whole < 0) << sign_position | magnitude >> (52 - fraction_bits));
}

// Writes out an operand. The grid has one line for each y.
template <class Bits>
__global__ void expand(Bits *operand, size_t k, int exponent_bits, const int32_t *pool,
                       const uint32_t *offsets, const int32_t *line_exponents,
                       const int32_t *depth_exponents) {
    size_t line = blockIdx.y;
    for (size_t p = threadIdx.x; p < k; p += blockDim.x)
        operand[line * k + p] = encode<Bits>(
            pool[offsets[line] + p], line_exponents[line] + depth_exponents[p], exponent_bits);
}

// Writes out a full-entropy operand: every bit random but the exponent's higher ones, which keep
// the values between 1/8 and 2. Lines past the nth repeat the first ones.
template <class Bits>
__global__ void scatter(Bits *operand, size_t n, size_t k, int exponent_bits, uint64_t seed) {
    int fraction_bits = 8 * sizeof(Bits) - 1 - exponent_bits;
    uint64_t bias = (1 << (exponent_bits - 1)) - 1, exponents = (2 * bias + 1) << fraction_bits;
    size_t line = blockIdx.y;
    for (size_t p = threadIdx.x; p < k; p += blockDim.x) {
        uint64_t bits = seed + (line % n * k + p) * 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        bits ^= bits >> 31;
        uint64_t exponent = bias - (bits >> fraction_bits & 3);
        operand[line * k + p] = Bits((bits & ~exponents) | exponent << fraction_bits);
    }
}

// Stands for any value that no cell could rightly hold. It is far larger than those that can. A
// float adds its bits to it, so that a change shows even on a chip whose every answer is rounded.
constexpr int64_t NOT_WHOLE = 0x5851f42d4c957f2d;

// The way back is checked too, because a tiny wrong value would otherwise round to zero.
__device__ inline int64_t whole_of(float value, int exponent) {
    float unscaled = value * __uint_as_float(uint32_t(127 - exponent) << 23);
    int32_t whole = fabsf(unscaled) < 16777216.0f ? int32_t(unscaled) : 0;
    float again = float(whole) * __uint_as_float(uint32_t(127 + exponent) << 23);
    return again == value ? whole : NOT_WHOLE + int64_t(bits_of(value));
}

__device__ inline int64_t whole_of(double value, int exponent) {
    double unscaled = value * __longlong_as_double(int64_t(1023 - exponent) << 52);
    int64_t whole = fabs(unscaled) < 9007199254740992.0 ? int64_t(unscaled) : 0;
    double again = double(whole) * __longlong_as_double(int64_t(1023 + exponent) << 52);
    return again == value ? whole : NOT_WHOLE;
}

__device__ inline int64_t whole_of(int32_t value, int) { return value; }

template <class T> struct alignas(16) packet {
    static constexpr int size = 16 / sizeof(T);
    T values[size];
};

// Adds each row's weighted cells to its sum. A thread takes a packet of rows across a band of
// columns, so a warp reads consecutive memory and no thread needs another's values.
//
// An exact cell counts as its whole number, and any other as its bits. Weights and sums belong to
// the lines as they were before the pass shifted them.
template <class T, bool IsExact>
__global__ void
sum_rows(const packet<T> *__restrict__ result, size_t n, const int32_t *__restrict__ row_exponents,
         const int32_t *__restrict__ column_exponents, const uint64_t *__restrict__ weights,
         unsigned long long *sums, size_t row_shift, size_t column_shift) {
    constexpr int rows = packet<T>::size, batch = 4;
    size_t index = size_t(blockIdx.x) * blockDim.x + threadIdx.x, packets = n / rows;
    size_t band = n / gridDim.y, start = blockIdx.y * band;
    int exponents[rows];
    uint64_t partial[rows] = {};
    for (int r = 0; r < rows; r++) exponents[r] = row_exponents[index * rows + r];

    for (size_t column = start; column < start + band; column += batch) {
        packet<T> loaded[batch]; // all in flight together
#pragma unroll
        for (int c = 0; c < batch; c++) loaded[c] = result[(column + c) * packets + index];
#pragma unroll
        for (int c = 0; c < batch; c++) {
            uint64_t weight = weights[(column + c + column_shift) & (n - 1)];
            int exponent = column_exponents[column + c];
#pragma unroll
            for (int r = 0; r < rows; r++) {
                T value = loaded[c].values[r];
                partial[r] +=
                    weight * (IsExact ? whole_of(value, exponents[r] + exponent) : bits_of(value));
            }
        }
    }
    for (int r = 0; r < rows; r++)
        atomicAdd(&sums[(index * rows + r + row_shift) & (n - 1)], (unsigned long long)partial[r]);
}

// For each cell of one row, its bits and then its whole number.
template <class T>
__global__ void read_row(const T *result, size_t n, size_t row, const int32_t *row_exponents,
                         const int32_t *column_exponents, uint64_t *cells) {
    for (size_t column = threadIdx.x; column < n; column += blockDim.x) {
        T value = result[column * n + row];
        cells[2 * column] = bits_of(value);
        cells[2 * column + 1] = whole_of(value, row_exponents[row] + column_exponents[column]);
    }
}

__global__ void flip(uint8_t *bytes, size_t bit) { bytes[bit / 8] ^= 1 << bit % 8; }
