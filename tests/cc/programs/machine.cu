// What each kind of device does in a way of its own: calls, stacks, layouts, warps and the heap.
#include "check.h"

#include <cstdarg>

template <typename T> static T *mapped(size_t count) {
    T *items;
    CHECK(cudaMallocHost(&items, count * sizeof(T)) == cudaSuccess);
    for (size_t i = 0; i < count; i++) items[i] = T();
    return items;
}

static void finish() {
    CHECK(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
}

struct Wide {
    char tag;
    __int128 value;
    short items[5];
};

__device__ Wide wide_variable = {'v', __int128(3) << 70, {1, 2, 3, 4, 5}};

__noinline__ __device__ Wide changed(Wide own, int i) {
    own.items[i] += 100;
    return own;
}

__global__ void take_structs(char before, Wide given, bool flag, double after, Wide *out) {
    given.items[threadIdx.x] += before + flag + int(after);
    out[threadIdx.x] = changed(given, threadIdx.x);
    out[2 + threadIdx.x] = threadIdx.x ? wide_variable : given;
    out[2 + threadIdx.x].value += given.value;
}

static void structs_have_the_hosts_layout_and_are_copied() {
    Wide *out = mapped<Wide>(4);
    take_structs<<<1, 2>>>(1, {'g', __int128(5) << 70, {10, 20, 30, 40, 50}}, true, 2.0, out);
    finish();
    CHECK(out[0].items[0] == 114 && out[0].items[1] == 20 && out[0].value == __int128(5) << 70);
    CHECK(out[1].items[0] == 10 && out[1].items[1] == 124 && out[1].tag == 'g');
    CHECK(out[2].items[0] == 14 && out[2].value == __int128(10) << 70);
    CHECK(out[3].tag == 'v' && out[3].items[4] == 5 && out[3].value == __int128(8) << 70);
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};

struct Square : Shape {
    int side;
    __device__ explicit Square(int length) : side(length) {}
    __device__ int area() const override { return side * side; }
};

struct Strip : Square {
    __device__ explicit Strip(int length) : Square(length) {}
    __device__ int area() const override { return side + int(threadIdx.x); }
};

// Its copy constructor makes it be returned through a hidden pointer.
struct Counted {
    int value;
    __device__ explicit Counted(int given) : value(given) {}
    __device__ Counted(const Counted &other) : value(other.value) {}
};

__noinline__ __device__ Counted doubled(int x) { return Counted(2 * x); }
__noinline__ __device__ Counted negated(int x) { return Counted(-x); }
__device__ Counted (*operations[2])(int) = {doubled, negated};

__noinline__ __device__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__noinline__ __device__ double sum_of_pairs(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = 0;
    while (count--) {
        sum += va_arg(list, int);
        sum += va_arg(list, double);
    }
    va_end(list);
    return sum;
}

__global__ void call(int *out) {
    int i = threadIdx.x;
    Shape *shape = i % 2 ? new Strip(i) : new Square(i);
    out[4 * i] = shape->area();
    delete shape;
    out[4 * i + 1] = operations[i % 2](i).value;
    out[4 * i + 2] = fibonacci(i % 8);
    out[4 * i + 3] = int(sum_of_pairs(2, i, 0.5, 10, 1.5));
}

static void lanes_call_different_functions() {
    constexpr int THREADS = 70, FIBONACCI[] = {0, 1, 1, 2, 3, 5, 8, 13};
    int *out = mapped<int>(4 * THREADS);
    call<<<1, THREADS>>>(out);
    finish();
    for (int i = 0; i < THREADS; i++) {
        CHECK(out[4 * i] == (i % 2 ? 2 * i : i * i) && out[4 * i + 1] == (i % 2 ? -i : 2 * i));
        CHECK(out[4 * i + 2] == FIBONACCI[i % 8] && out[4 * i + 3] == i + 12);
    }
}

__device__ void leave_if(bool condition) {
    if (condition) asm volatile("exit;");
}

__global__ void work_by_warps(unsigned (*out)[6]) {
    extern __shared__ volatile unsigned sums[];
    const unsigned i = threadIdx.x, warp = i / 32, lane = i % 32;
    out[i][0] = __shfl_xor_sync(~0u, i, 17);
    out[i][1] = __ballot_sync(~0u, lane < warp);
    out[i][2] = __syncthreads_count(i % 3 == 0) + 1000 * __syncthreads_count(i < 5);
    if (warp % 2) out[i][3] = __any_sync(~0u, i == 40) + 2 * __all_sync(~0u, i >= 64);
    sums[i] = i;
    for (unsigned step = 16; step; step /= 2)
        if (lane < step) sums[i] += sums[i + step];
    __syncwarp();
    out[i][4] = sums[32 * warp];
    leave_if(lane % 2);
    out[i][5] = 1;
}

static void warps_have_32_lanes_in_a_block_of_1024() {
    auto *out = reinterpret_cast<unsigned(*)[6]>(mapped<unsigned>(6 * 1024));
    work_by_warps<<<1, 1024, 1024 * sizeof(unsigned)>>>(out);
    finish();
    for (unsigned i = 0; i < 1024; i++) {
        const unsigned warp = i / 32;
        CHECK(out[i][0] == (i ^ 17) && out[i][1] == (1u << warp) - 1 && out[i][2] == 5342);
        CHECK(out[i][3] == (warp % 2 == 0 ? 0 : warp == 1 ? 1 : 2));
        CHECK(out[i][4] == 1024 * warp + 496 && out[i][5] == 1 - i % 2);
    }
}

struct Totals {
    float single;
    double wide;
    unsigned bits;
};

// Blocks hand each other memory through the heap.
__global__ void use_the_heap(Totals *totals, int *faults) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned round = 0; round < 3; round++) {
        const unsigned count = 1 + (i + round) % 20;
        auto *own = static_cast<volatile unsigned *>(malloc(count * sizeof(unsigned)));
        for (unsigned k = 0; k < count; k++) own[k] = i;
        __syncthreads();
        for (unsigned k = 0; k < count; k++)
            if (own[k] != i || size_t(own) % 16) atomicAdd(faults, 1);
        free(const_cast<unsigned *>(own));
    }
    atomicAdd(&totals->single, 0.5f);
    atomicAdd(&totals->wide, 0.25);
    atomicOr(&totals->bits, 1u << i % 32);
}

static void the_heap_and_atomics_are_shared_by_blocks() {
    Totals *totals, seen;
    CHECK(cudaMalloc(&totals, sizeof *totals) == cudaSuccess);
    CHECK(cudaMemset(totals, 0, sizeof *totals) == cudaSuccess);
    int *faults = mapped<int>(1);
    use_the_heap<<<4, 40>>>(totals, faults);
    finish();
    CHECK(cudaMemcpy(&seen, totals, sizeof seen, cudaMemcpyDeviceToHost) == cudaSuccess);
    CHECK(*faults == 0 && seen.single == 80 && seen.wide == 40 && seen.bits == ~0u);
}

__global__ void compute(const float *in, float *out, int *whole) {
    out[0] = in[0] * 0.5f;
    out[1] = in[1] * in[1] - 1;
    out[2] = 1 / in[2];
    out[3] = rsqrtf(in[0]);
    whole[0] = int(in[3]);
    whole[1] = unsigned(-in[3]);
    whole[2] = int(in[4]);
}

static void arithmetic_is_as_nvcc_has_it() {
    float *in = mapped<float>(5), *out = mapped<float>(4);
    int *whole = mapped<int>(3);
    in[0] = 0x1p-140f, in[1] = 1 + 0x1p-12f, in[2] = 3, in[3] = 1e20f, in[4] = NAN;
    compute<<<1, 1>>>(in, out, whole);
    finish();
    CHECK(out[0] == 0x1p-141f && out[1] == 0x1p-11f + 0x1p-24f && out[2] == 1.0f / 3);
    CHECK(fabsf(out[3] / 0x1p70f - 1) < 1e-6f);
    CHECK(whole[0] == 2147483647 && whole[1] == 0 && whole[2] == 0);
}

int main() {
    structs_have_the_hosts_layout_and_are_copied();
    lanes_call_different_functions();
    warps_have_32_lanes_in_a_block_of_1024();
    the_heap_and_atomics_are_shared_by_blocks();
    arithmetic_is_as_nvcc_has_it();
}
