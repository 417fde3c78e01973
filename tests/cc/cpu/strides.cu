// The CPU's code guesses how addresses differ between neighbouring threads. Each of these runs on
// the device and on the host, with numbers for which the guesses hold and for which they do not.
#include "check.h"

#include <vector>

enum { WORDS = 4096 };

struct Table {
    int entries[8];
};

struct Triple {
    int x, y, z;
};

#define CASE(name)                                                                    \
    struct name {                                                                     \
        __host__ __device__ static int run(int i, int n, const int *in, Table table); \
    };                                                                                \
    __host__ __device__ int name::run(int i, int n, const int *in, Table table)

CASE(Rows) { return in[i / n] + 3 * in[i % n] + in[unsigned(i) / 48] + in[(i - 9) / n + 9]; }
CASE(Bits) { return in[i & n] + 3 * in[i ^ n] + 5 * in[i >> 5] + 7 * in[i & 31] + in[i | n]; }
CASE(Clamps) { return in[max(i - n, 0)] + 3 * in[min(i + n, 100)] + in[WORDS - 1 - i]; }
CASE(Wraps) {
    unsigned before = unsigned(i) - unsigned(n);
    return (before < 50 ? in[before] : -1) + in[(unsigned short)(i - n) % WORDS] +
           in[(unsigned char)(i + n)];
}
CASE(Records) {
    int4 four = ((const int4 *)in)[i];
    Triple three = ((const Triple *)in)[i + n];
    return four.x + 3 * four.y + 5 * four.w + three.x * three.z + in[2 * i + 1] +
           ((const char *)in)[i + n] + ((const short *)in)[2 * i] +
           int(((const long *)in)[i] >> 33);
}
CASE(ScatteredRecords) {
    const int at = in[i + n] % 500;
    const int4 four = ((const int4 *)in)[at];
    const uchar4 bytes = ((const uchar4 *)in)[at];
    const short2 halves = ((const short2 *)in)[at + 1];
    return four.x + 3 * four.y + 5 * four.z + 7 * four.w + bytes.x + 9 * bytes.y + bytes.z -
           bytes.w + 11 * halves.x - halves.y;
}
CASE(Neighbours) {
    const int2 falling = ((const int2 *)in)[400 + n - i];
    return in[i] + 3 * in[i + 1] + 5 * in[i + 2] + 7 * in[i + 3] + in[~i + 500] + falling.x -
           3 * falling.y + in[900 - 2 * i] + ((const char *)in)[500 - i];
}
CASE(Loops) {
    int sum = 0, k = 0;
    for (; k < n && in[i + k] % 5; k++) {
        if (in[k] % 3 == 0) continue;
        for (int j = i; j < 60; j += 7) sum += in[j] ^ k;
        if (sum % 11 == 1) return -sum;
    }
    return sum + in[k];
}
__host__ __device__ __attribute__((noinline)) int2 search(const int *in, int from, int n) {
    for (int k = from; k < from + n; k++)
        if (in[k] % 7 == n % 7) return {k, in[k]};
    return {-1, in[n]};
}
CASE(Calls) {
    const int2 own = search(in, i, n), common = search(in, n, 20);
    return own.x + 3 * own.y + common.x + (i % 3 ? search(in + i, 5, i % 9).y : 0);
}
CASE(OwnArrays) {
    int own[8];
    char bytes[12] = {};
    for (int k = 0; k < 8; k++) own[(k + n) % 8] = in[i + k];
    bytes[i % 12] = char(n);
    table.entries[i % 8] += own[n % 8];
    return own[in[i] % 8] + table.entries[n % 8] + bytes[n % 12];
}
CASE(Switches) {
    switch (in[i] % 6) {
    case 0: n += 3; // fall through
    case 1: goto inside;
    case 4: return table.entries[i % 8];
    }
    while (n < 90) {
        n += in[n] % 4;
    inside:
        n += 1 + i % 3;
    }
    return n;
}

// The barriers make the index, and the pointer to the result, wait in memory.
template <class Case> __global__ void run(int *out, int count, int n, const int *in, Table table) {
    int row = threadIdx.y + blockDim.y * blockIdx.x;
    for (int i = threadIdx.x + blockDim.x * row; i < count;
         i += blockDim.x * blockDim.y * gridDim.x) {
        int result = Case::run(i, n, in, table);
        __syncwarp(__activemask());
        if (i % 13) ((int2 *)out)[i] = make_int2(result, i);
    }
}

// A small kernel that has no rows gets wider chunks.
template <class Case>
__global__ void run_flat(int *out, int count, int n, const int *in, Table table) {
    int i = threadIdx.x + blockDim.x * blockIdx.x;
    if (i < count && i % 13) ((int2 *)out)[i] = make_int2(Case::run(i, n, in, table), i);
}

template <class Case> void check(const std::vector<int> &in, const int *device_in, int *out) {
    const Table table = {{3, 1, 4, 1, 5, 9, 2, 6}};
    const int count = 301;
    std::vector<int2> got(count + 16);
    for (dim3 size : {dim3(64), dim3(21, 3), dim3(1, 5), dim3(171)})
        for (int n : {1, 7, 16, 31, 64, 100}) {
            CHECK(cudaMemset(out, 0, got.size() * sizeof(int2)) == cudaSuccess);
            (2 * size.x < count ? run<Case> : run_flat<Case>)<<<2, size>>>(out, count, n, device_in,
                                                                           table);
            CHECK(cudaMemcpy(got.data(), out, got.size() * sizeof(int2), cudaMemcpyDefault) == 0);
            for (int i = 0; i < int(got.size()); i++) {
                const bool is_written = i < count && i % 13;
                if (got[i].x == (is_written ? Case::run(i, n, in.data(), table) : 0) &&
                    got[i].y == (is_written ? i : 0))
                    continue;
                fprintf(stderr, "%s: %d is wrong, with n = %d and rows of %u\n",
                        __PRETTY_FUNCTION__, i, n, size.x);
                exit(1);
            }
        }
}

template <class... Cases> void check_all() {
    std::vector<int> in(WORDS);
    unsigned state = 1;
    for (int &word : in) word = (state = state * 1664525 + 1013904223) >> 18;
    int *device_in, *out;
    CHECK(cudaMalloc(&device_in, WORDS * sizeof(int)) == cudaSuccess);
    CHECK(cudaMalloc(&out, WORDS * sizeof(int)) == cudaSuccess);
    CHECK(cudaMemcpy(device_in, in.data(), WORDS * sizeof(int), cudaMemcpyDefault) == cudaSuccess);
    (check<Cases>(in, device_in, out), ...);
}

int main() {
    check_all<Rows, Bits, Clamps, Wraps, Records, ScatteredRecords, Neighbours, Loops, Calls,
              OwnArrays, Switches>();
}
