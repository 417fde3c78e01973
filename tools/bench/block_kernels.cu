// Kernels as textbooks write them. block_loops.c has the same work in loops.
enum { TILE = 16, BLOCK = 256, RADIUS = 3, SIDE = 32 };

__global__ void axpy(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] += 0.5f * in[i];
}

__global__ void product(const float *in, float *out, int n) {
    __shared__ float a[TILE][TILE], b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a[y][x] = in[row * n + start + x];
        b[y][x] = in[n * n + (start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a[y][k] * b[k][x];
        __syncthreads();
    }
    out[row * n + column] = sum;
}

__global__ void tree_sum(const float *in, float *out, int n) {
    __shared__ float sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) sums[t] += sums[t + step];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = sums[0];
}

__global__ void shuffle_sum(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = i < n ? in[i] : 0;
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step, 32);
    if (threadIdx.x % 32 == 0) out[i / 32] = sum;
}

__global__ void stencil(const float *in, float *out, int n) {
    __shared__ float near[BLOCK + 2 * RADIUS];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    near[t + RADIUS] = in[i];
    if (t < RADIUS) {
        near[t] = i >= RADIUS ? in[i - RADIUS] : 0;
        near[t + RADIUS + BLOCK] = i + BLOCK < n ? in[i + BLOCK] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) sum += near[t + k];
    out[i] = sum;
}

__global__ void scan(const float *in, float *out, int) {
    __shared__ float sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = in[i];
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        float before = t >= step ? sums[t - step] : 0;
        __syncthreads();
        sums[t] += before;
        __syncthreads();
    }
    out[i] = sums[t];
}

__global__ void transpose(const float *in, float *out, int n) {
    __shared__ float tile[SIDE][SIDE + 1];
    int left = blockIdx.x * SIDE, top = blockIdx.y * SIDE, x = threadIdx.x;
    for (int y = threadIdx.y; y < SIDE; y += blockDim.y) tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < SIDE; y += blockDim.y) out[(left + y) * n + top + x] = tile[x][y];
}

__global__ void histogram(const float *in, float *out, int n) {
    __shared__ int counts[BLOCK];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[(int)(in[i] * BLOCK)], 1);
    __syncthreads();
    out[blockIdx.x * BLOCK + threadIdx.x] = counts[threadIdx.x];
}

__global__ void bitonic_sort(const float *in, float *out, int) {
    __shared__ float keys[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    keys[t] = in[i];
    __syncthreads();
    for (int size = 2; size <= blockDim.x; size *= 2)
        for (int step = size / 2; step > 0; step /= 2) {
            int partner = t ^ step;
            if (partner > t) {
                float low = keys[t], high = keys[partner];
                if ((low > high) == ((t & size) == 0)) keys[t] = high, keys[partner] = low;
            }
            __syncthreads();
        }
    out[i] = keys[t];
}

__global__ void n_body(const float *in, float *out, int n) {
    __shared__ float4 tile[BLOCK];
    const float4 *bodies = (const float4 *)in;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 own = bodies[i], pull = {0, 0, 0, 0};
    for (int start = 0; start < n; start += BLOCK) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < BLOCK; k++) {
            float x = tile[k].x - own.x, y = tile[k].y - own.y, z = tile[k].z - own.z;
            float square = x * x + y * y + z * z + 0.01f;
            float strength = tile[k].w / (square * sqrtf(square));
            pull.x += x * strength, pull.y += y * strength, pull.z += z * strength;
        }
        __syncthreads();
    }
    ((float4 *)out)[i] = pull;
}

// A row of n for each block.
__global__ void softmax(const float *in, float *out, int n) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    in += blockIdx.x * n, out += blockIdx.x * n;
    float most = -1e30f, sum = 0;
    for (int i = t; i < n; i += blockDim.x) most = fmaxf(most, in[i]);
    partial[t] = most;
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) partial[t] = fmaxf(partial[t], partial[t + step]);
        __syncthreads();
    }
    most = partial[0];
    __syncthreads();
    for (int i = t; i < n; i += blockDim.x) sum += out[i] = expf(in[i] - most);
    partial[t] = sum;
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) partial[t] += partial[t + step];
        __syncthreads();
    }
    for (int i = t; i < n; i += blockDim.x) out[i] /= partial[0];
}
