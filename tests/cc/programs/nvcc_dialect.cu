// What nvcc takes and Clang refuses, until the driver has mended it.
// flags: -O2
#include "each_thread.h"

struct counter {
    int value = 7;
};

template <class T, int N> struct cells {
    T at[N];
    __device__ cells() { __trap(); }
    __device__ ~cells() { __trap(); }
};

__shared__ counter of_file[128];

template <class T> __device__ T pass_on(T value, int t) {
    __shared__ alignas(16) cells<T, 128> row, rows[2]; // neither is constructed
    row.at[t] = value;
    rows[1].at[t] = (T)((size_t)&row % 16);
    __syncthreads();
    return [=] { return row.at[t ^ 1] + rows[1].at[t ^ 1]; }();
}

__global__ void shared_forms(int *out, int zero) {
    __device__ __shared__ int plain[128];
    static __shared__ counter one;
    __shared__ __device__ counter many[128];
    int t = this_thread();
    if (t == zero) one.value = 1000;
    plain[t] = t;
    many[t].value = 2 * t;
    of_file[t].value = 3 * t;
    int passed = pass_on(4 * t, t);
    out[t] = one.value + plain[t ^ 1] + many[t ^ 1].value + of_file[t ^ 1].value + passed;
}

#define READ_LANE(to) asm volatile("mov.u32 %0, %laneid;" : "=r"(to))

__global__ void lone_percents(int *out, int zero) {
    unsigned lane, mask, is_odd;
    READ_LANE(lane);
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(mask));
    asm("{ .reg .pred %p; setp.ne.u32 %p, %1, 0;"
        "selp.u32 %0, 100, 0, %p; }"
        : "=r"(is_odd)
        : "r"(lane % 2));
    out[this_thread()] = lane + __popc(mask) + is_odd + zero;
}

__global__ void squares(int *out, int count) {
    for (int i = this_thread(); i < count; i += blockDim.x) out[i] = (unsigned)i * i;
}

// The host's product overflows, as in programs that g++ has always compiled as they meant.
static void check_wrapped_squares() {
    const int count = 70000;
    int *on_device, *got = new int[count];
    CHECK(cudaMalloc(&on_device, count * sizeof(int)) == cudaSuccess);
    squares<<<1, 128>>>(on_device, count);
    CHECK(cudaMemcpy(got, on_device, count * sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess);
    for (int i = 0; i < count; i++) CHECK(got[i] == i * i);
    delete[] got;
}

int main() {
    EACH_THREAD(shared_forms, 128, 1000 + 10 * (t ^ 1));
    EACH_THREAD(lone_percents, 128, 2 * (t % 32) + t % 2 * 100);
    check_wrapped_squares();
}
