// Values into the factor. S is the factor's type, and T the values'.
#include "cholesky/gpu/tasks.cuh"

// A thread for each value, and then for each row.
template <class S, class T>
__global__ void load_values(value_tables tables, damped_values given, factor_memory memory,
                            double *diagonals) {
    int64_t step = gridDim.x * int64_t(blockDim.x);
    for (int64_t member = blockIdx.y; member < memory.members; member += gridDim.y) {
        const T *values = (const T *)given.values + member * given.stride;
        S *factor = (S *)memory.factor + member * memory.factor_size;
        int64_t i = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
        for (; i < tables.value_count; i += step) {
            int64_t place = tables.places[i];
            T value = values[i];
            if (place >= 0) factor[place] = value;
        }
        for (int64_t row = i - tables.value_count; row < tables.rows; row += step) {
            int64_t source = tables.diagonal_values[row];
            double element = source < 0 ? 0 : values[source];
            element = element * (1 + given.relative_damping) + given.damping;
            if (given.added_diagonal)
                element += ((const T *)given.added_diagonal)[member * tables.rows + row];
            factor[tables.diagonal_places[row]] = diagonals[member * tables.rows + row] = element;
        }
    }
}
