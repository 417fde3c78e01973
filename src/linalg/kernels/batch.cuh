// A batch as the kernels see it; linalg/dense.h has the host's twin.
template <class T> struct batch {
    T *first;
    T *const *members;
    int64_t stride, leading, offset;

    __device__ T *operator[](int64_t index) const {
        return (members ? members[index] : first + index * stride) + offset;
    }
};

// How many of the members from `first` on exist, up to `most`.
__device__ inline int members_from(int64_t first, int64_t count, int most) {
    return count - first < most ? int(count - first) : most;
}

// Above zero, and finite.
template <class T> __device__ bool is_good_pivot(T pivot) {
    return pivot > 0 && pivot < T(INFINITY);
}

enum { WHOLE_MATRIX, LOWER_TRIANGLE, UPPER_TRIANGLE };

__device__ inline bool is_in_part(int part, int64_t i, int64_t j) {
    return part == LOWER_TRIANGLE ? i >= j : part != UPPER_TRIANGLE || i <= j;
}
