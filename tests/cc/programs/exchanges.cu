// Lanes that pass values through plain memory, and count on their warp to stay in step.
#include "each_thread.h"

__global__ void transposes_twice(int *out, int zero) {
    __shared__ int tiles[2][32][32];
    int lane = threadIdx.x % 32, sum = 0;
    auto &tile = tiles[threadIdx.x / 32];
    for (int i = 0; i < 32; i++) tile[i][lane] = 100 * i + lane + zero;
    for (int i = 0; i < 32; i++) sum += tile[lane][i];
    for (int i = 0; i < 32; i++) tile[i][lane] = lane + zero;
    for (int i = 0; i < 32; i++) sum += tile[lane][i];
    out[threadIdx.x] = sum;
}

__global__ void first_lane_reads_all(int *out, int zero) {
    for (int i = threadIdx.x; i < 32 + zero; i += blockDim.x) out[i] = i + 1;
    if (threadIdx.x) return;
    int sum = 0;
    for (int i = 1; i < 32; i++) sum += out[i];
    out[0] = sum;
}

__global__ void reads_a_neighbour(int *out, int zero) {
    __shared__ int words[64];
    words[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = words[threadIdx.x ^ (31 + zero)];
}

int main() {
    EACH_THREAD(transposes_twice, 64, 3200 * (t % 32) + 2 * 496);
    EACH_THREAD(first_lane_reads_all, 32, t ? t + 1 : 527);
    EACH_THREAD(reads_a_neighbour, 64, t ^ 31);
}
