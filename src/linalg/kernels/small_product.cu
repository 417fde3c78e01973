// Products of small matrices. A block copies several members' operands to shared memory, with
// neighbouring threads on neighbouring elements, so memory sees only long runs. A thread then
// computes a few cells of one row.
#include "linalg/kernels/batch.cuh"

// One member's operand as stored. An odd pitch keeps a walk along a row off any one bank.
template <class T, int Rows, int Columns, bool IsWalkedAlongRows> struct staged {
    static constexpr int pitch = IsWalkedAlongRows ? Rows | 1 : Rows, elements = Rows * Columns;
    T cells[pitch * Columns];
};

// The loads of both operands are all in flight before the first is stored.
template <class T, int Rows, int Columns, int Members, int Threads> struct in_flight {
    static constexpr int elements = Rows * Columns;
    static constexpr int steps = (Members * elements + Threads - 1) / Threads;
    T values[steps];

    __device__ in_flight(const batch<const T> &from, int64_t first, int present) {
#pragma unroll
        for (int step = 0; step < steps; step++) {
            unsigned index = step * Threads + threadIdx.x, cell = index % elements;
            if (index < unsigned(present * elements))
                values[step] =
                    from[first + index / elements][cell % Rows + cell / Rows * from.leading];
        }
    }

    template <class Staged> __device__ void store(Staged *to, int present) const {
#pragma unroll
        for (int step = 0; step < steps; step++) {
            unsigned index = step * Threads + threadIdx.x, cell = index % elements;
            if (index < unsigned(present * elements))
                to[index / elements].cells[cell % Rows + cell / Rows * Staged::pitch] =
                    values[step];
        }
    }
};

// A member has M x Strips threads, and a thread every Strips-th column of its row.
template <class T, int M, int N, int K, bool TransA, bool TransB, int Strips, int Members>
__global__ void __launch_bounds__(M *Strips *Members)
    small_product(batch<const T> a, batch<const T> b, batch<T> c, int64_t first, int64_t count,
                  double alpha, double beta, int part) {
    constexpr int threads = M * Strips * Members, cells = (N + Strips - 1) / Strips;
    constexpr int a_rows = TransA ? K : M, a_columns = TransA ? M : K;
    constexpr int b_rows = TransB ? N : K, b_columns = TransB ? K : N;
    __shared__ staged<T, a_rows, a_columns, TransA> a_staged[Members];
    __shared__ staged<T, b_rows, b_columns, !TransB> b_staged[Members];
    first += int64_t(blockIdx.x) * Members;
    int present = members_from(first, count, Members);
    in_flight<T, a_rows, a_columns, Members, threads> a_loads(a, first, present);
    in_flight<T, b_rows, b_columns, Members, threads> b_loads(b, first, present);
    a_loads.store(a_staged, present);
    b_loads.store(b_staged, present);
    __syncthreads();

    int i = threadIdx.x % M, strip = threadIdx.x / M % Strips, member = threadIdx.x / (M * Strips);
    if (member >= present) return;
    const auto &own_a = a_staged[member];
    const auto &own_b = b_staged[member];
    T sums[cells] = {};
#pragma unroll
    for (int p = 0; p < K; p++) {
        T left = own_a.cells[TransA ? p + i * own_a.pitch : i + p * own_a.pitch];
#pragma unroll
        for (int cell = 0; cell < cells; cell++) {
            int j = strip + cell * Strips;
            if (N % Strips == 0 || j < N)
                sums[cell] +=
                    left * own_b.cells[TransB ? j + p * own_b.pitch : p + j * own_b.pitch];
        }
    }
    T *row = c[first + member] + i;
#pragma unroll
    for (int cell = 0; cell < cells; cell++) {
        int j = strip + cell * Strips;
        if (j >= N || !is_in_part(part, i, j)) continue;
        T &out = row[j * c.leading];
        out = beta == 0 ? T(alpha) * sums[cell] : T(alpha) * sums[cell] + T(beta) * out;
    }
}
