// The steps of conjugate gradients and of refinement that are not products or solves. Each vector
// decides its own course on the device, so when the host looks makes no difference to it.
#define AW_NO_LOCK_STEP // nothing volatile here is shared

#include "cholesky/iterate/block_rows.cuh"
#include "cholesky/safeguards.cuh"

// The grid's first axis shares out the rows.
template <class Work> __device__ void for_my_rows(const iteration_frame &frame, Work work) {
    int64_t share = (frame.row_count + gridDim.x - 1) / gridDim.x, first = blockIdx.x * share;
    int64_t end = first + share < frame.row_count ? first + share : frame.row_count;
    for (int64_t i = first + threadIdx.x; i < end; i += blockDim.x)
        work(frame.rows ? frame.rows[i].row : int(i));
}

// Adds up a value from every thread that works on vector v, and has one of them finish. Whichever
// block is last does that, always in the same order, when no other still reads the progress.
template <class Finish>
__device__ void add_up(const iteration_frame &frame, int64_t v, double value, Finish finish) {
    progress &mine = frame.batch.progress[v];
    value = sum_across(value, blockDim.x);
    if (gridDim.x > 1) {
        volatile double *sums = frame.partial_sums + v * gridDim.x;
        bool is_last = false;
        if (threadIdx.x == 0) {
            sums[blockIdx.x] = value;
            __threadfence();
            is_last = atomicInc(&mine.arrivals, gridDim.x - 1) == gridDim.x - 1;
            __threadfence();
        }
        if (!__syncthreads_or(is_last)) return;
        value = 0;
        for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) value += sums[i];
        value = sum_across(value, blockDim.x);
    }
    if (threadIdx.x == 0) finish(mine, value);
}

__device__ bool is_finite(double value) { return fabs(value) <= 1.7976931348623157e308; }
__device__ bool is_positive(double value) { return value > 0 && is_finite(value); }

// Starts from x = 0, where the residual is b.
template <class V>
__global__ void begin(iteration_frame frame, vector_set given, vector_set bs, vector_set rs,
                      vector_set xs) {
    for_running_vectors(frame.batch, [&](int64_t v) {
        const V *from = vector_in<V>(given, frame.batch, v);
        V *b = vector_in<V>(bs, frame.batch, v), *r = vector_in<V>(rs, frame.batch, v);
        V *x = vector_in<V>(xs, frame.batch, v);
        double sum = 0;
        for_my_rows(frame, [&](int row) {
            sum += fabs(double(b[row] = r[row] = from[row]));
            x[row] = 0;
        });
        add_up(frame, v, sum, [&](progress &mine, double size) {
            mine.state = size == 0 ? CONVERGED : is_finite(size) ? RUNNING : BAD_RHS;
            mine.scale = 1 / fmax(size, 1e-300);
            mine.residual = size == 0 ? 0 : size / size;
            mine.aim = frame.aim;
            mine.is_best = true;
        });
    });
}

// Leaves the maxima for the inner product that follows to judge by. `bounds` is |A| |x| + |b|.
template <class V>
__global__ void find_maxima(iteration_frame frame, vector_set rs, vector_set bounds) {
    __shared__ uint64_t of_block[MAXIMUM_COUNT];
    for (int64_t v = blockIdx.y; v < frame.batch.total; v += gridDim.y) {
        const V *r = vector_in<V>(rs, frame.batch, v),
                *bound = vector_in<V>(bounds, frame.batch, v);
        int64_t first = v / frame.batch.count * frame.matrix_rows;
        double own[MAXIMUM_COUNT] = {};
        for_my_rows(frame, [&](int row) {
            double weight = frame.scales ? frame.scales[first + row] : 1;
            double diagonal = fabs(frame.diagonal[first + row]) / weight / weight;
            double above = fabs(double(r[row])), below = bound[row];
            if (!is_finite(above)) above = INFINITY;
            own[MAX_RESIDUAL] = fmax(own[MAX_RESIDUAL], above);
            own[MAX_BOUND] = fmax(own[MAX_BOUND], below);
            if (above > 0) own[MAX_ROW_ERROR] = fmax(own[MAX_ROW_ERROR], above / below);
            if (!is_positive(diagonal)) return;
            own[MAX_SCALED_RESIDUAL] = fmax(own[MAX_SCALED_RESIDUAL], above / diagonal);
            own[MAX_SCALED_BOUND] = fmax(own[MAX_SCALED_BOUND], below / diagonal);
        });
        for (int i = threadIdx.x; i < MAXIMUM_COUNT; i += blockDim.x) of_block[i] = 0;
        __syncthreads();
#pragma unroll
        for (int i = 0; i < MAXIMUM_COUNT; i++)
            raise_to(&of_block[i], __double_as_longlong(own[i]));
        __syncthreads();
        for (int i = threadIdx.x; i < MAXIMUM_COUNT; i += blockDim.x)
            raise_to(&frame.batch.progress[v].maxima[i], of_block[i]);
    }
}

struct backward_errors {
    double whole, worst_row;
};

__device__ backward_errors take_maxima(progress &mine) {
    double found[MAXIMUM_COUNT];
    for (int i = 0; i < MAXIMUM_COUNT; i++) {
        found[i] = __longlong_as_double(*(volatile uint64_t *)&mine.maxima[i]);
        mine.maxima[i] = 0;
    }
    if (found[MAX_RESIDUAL] == 0) return {0, 0};
    // A bound that has overflowed is still at least the largest float.
    double bound = is_finite(found[MAX_BOUND]) ? found[MAX_BOUND] : FLT_MAX;
    return {fmax(found[MAX_RESIDUAL] / bound, found[MAX_SCALED_RESIDUAL] / found[MAX_SCALED_BOUND]),
            found[MAX_ROW_ERROR]};
}

// Rounding parts the residual that conjugate gradients carry from the true one. If that misses the
// tolerance they start again from it, for as long as that helps. Then the backward error decides,
// unless it is small only because x has run off along a null vector.
__device__ void judge_descent(const iteration_frame &frame, progress &mine, double residual) {
    mine.backward_error = take_maxima(mine).whole;
    if (residual <= frame.aim) {
        mine.state = CONVERGED;
    } else if (mine.state == UNCONFIRMED) {
        bool is_at_floor = mine.backward_error <= frame.tolerance && residual <= sqrt(frame.aim);
        mine.state = !(residual < mine.residual / 2) ? (is_at_floor ? CONVERGED : STAGNATED)
                     : mine.iterations == frame.most_iterations ? OUT_OF_ITERATIONS
                                                                : RUNNING;
        mine.aim = fmin(frame.aim, residual / 4);
        mine.r_dot_z = 0;
    }
    mine.residual = residual;
}

// As in LAPACK's xPORFS, it goes on while the worst row gains. The error need not fall at every
// step, so above the floor that rounding sets it takes two idle ones in a row to give up.
__device__ void judge_refinement(const iteration_frame &frame, progress &mine, double residual,
                                 double floor) {
    backward_errors now = take_maxima(mine);
    mine.iterations = mine.solves++;
    bool is_first = mine.iterations == 0, is_at_floor = now.whole <= floor;
    bool has_gained = is_first || now.worst_row < mine.row_error / 2 ||
                      (!is_at_floor && now.whole < 0.9 * mine.backward_error);
    mine.idle_steps = has_gained ? 0 : mine.idle_steps + 1;
    mine.row_error = is_first ? now.worst_row : fmin(mine.row_error, now.worst_row);
    mine.is_best = is_first || now.whole < mine.backward_error || (is_at_floor && has_gained) ||
                   residual <= frame.aim;
    if (mine.is_best) {
        mine.residual = residual;
        mine.backward_error = now.whole;
    }
    bool is_stuck = now.worst_row <= floor || now.whole <= frame.sufficient ||
                    mine.idle_steps >= (is_at_floor ? 1 : 2);
    bool is_spent = mine.iterations == frame.most_iterations;
    mine.state = residual <= frame.aim                    ? CONVERGED
                 : !is_finite(residual)                   ? BAD_FACTOR
                 : !is_stuck && !is_spent                 ? RUNNING
                 : mine.backward_error <= frame.tolerance ? CONVERGED
                 : is_stuck                               ? STAGNATED
                                                          : OUT_OF_ITERATIONS;
}

template <class V>
__device__ void use_product(const iteration_frame &frame, int purpose, progress &mine, double sum) {
    switch (purpose) {
    case SIZE_OF_B: mine.b_squared = sum; break;
    case ALIGNMENT:
        if (!is_positive(sum)) mine.state = BAD_PRECONDITIONER;
        mine.beta = mine.r_dot_z != 0 ? sum / mine.r_dot_z : 0;
        mine.r_dot_z = sum;
        break;
    case CURVATURE:
        if (!is_positive(sum)) mine.state = BAD_MATRIX;
        mine.alpha = mine.r_dot_z / sum;
        break;
    case RESIDUAL_OF_DESCENT: judge_descent(frame, mine, sqrt(sum / mine.b_squared)); break;
    case RESIDUAL_OF_REFINEMENT:
        judge_refinement(frame, mine, sqrt(sum / mine.b_squared),
                         2 * (sizeof(V) == sizeof(double) ? DBL_EPSILON : FLT_EPSILON));
        break;
    }
}

template <class V>
__global__ void inner_product(iteration_frame frame, vector_set lefts, vector_set rights,
                              int purpose) {
    for (int64_t v = blockIdx.y; v < frame.batch.total; v += gridDim.y) {
        int state = frame.batch.progress[v].state;
        bool is_settled = state == CONVERGED || state == BAD_RHS;
        if (purpose == RESIDUAL_OF_DESCENT ? is_settled : state != RUNNING) continue;
        const V *left = vector_in<V>(lefts, frame.batch, v);
        const V *right = vector_in<V>(rights, frame.batch, v);
        double scale = frame.batch.progress[v].scale, sum = 0;
        for_my_rows(frame, [&](int row) { sum += (scale * left[row]) * (scale * right[row]); });
        add_up(frame, v, sum,
               [&](progress &mine, double total) { use_product<V>(frame, purpose, mine, total); });
    }
}

// p = z + beta p
template <class V> __global__ void turn(iteration_frame frame, vector_set zs, vector_set ps) {
    for_running_vectors(frame.batch, [&](int64_t v) {
        const V *z = vector_in<V>(zs, frame.batch, v);
        V *p = vector_in<V>(ps, frame.batch, v), beta = V(frame.batch.progress[v].beta);
        for_my_rows(frame, [&](int row) { p[row] = beta != 0 ? z[row] + beta * p[row] : z[row]; });
    });
}

// x += alpha p and r -= alpha q, where q is A p.
template <class V>
__global__ void descend(iteration_frame frame, vector_set ps, vector_set qs, vector_set xs,
                        vector_set rs) {
    for_running_vectors(frame.batch, [&](int64_t v) {
        const V *p = vector_in<V>(ps, frame.batch, v), *q = vector_in<V>(qs, frame.batch, v);
        V *x = vector_in<V>(xs, frame.batch, v), *r = vector_in<V>(rs, frame.batch, v);
        V alpha = V(frame.batch.progress[v].alpha);
        double scale = frame.batch.progress[v].scale, sum = 0;
        for_my_rows(frame, [&](int row) {
            x[row] += alpha * p[row];
            double scaled = scale * (r[row] -= alpha * q[row]);
            sum += scaled * scaled;
        });
        add_up(frame, v, sum, [&](progress &mine, double total) {
            if (++mine.iterations == frame.most_iterations) mine.state = OUT_OF_ITERATIONS;
            if (sqrt(total / mine.b_squared) <= mine.aim) mine.state = UNCONFIRMED;
        });
    });
}

template <class V>
__global__ void correct(iteration_frame frame, vector_set corrections, vector_set xs) {
    for_running_vectors(frame.batch, [&](int64_t v) {
        const V *correction = vector_in<V>(corrections, frame.batch, v);
        V *x = vector_in<V>(xs, frame.batch, v);
        for_my_rows(frame, [&](int row) { x[row] += correction[row]; });
    });
}

// A graph cannot give an error, so it leaves no number that could pass for an answer.
template <class V>
__global__ void spoil_misses(iteration_frame frame, const diagnosis *diagnoses, vector_set xs) {
    for (int64_t v = blockIdx.y; v < frame.batch.total; v += gridDim.y) {
        bool is_sound = diagnoses[v / frame.batch.count].defect == DEFECT_NONE;
        if (is_sound && frame.batch.progress[v].state == CONVERGED) continue;
        V *x = vector_in<V>(xs, frame.batch, v);
        for_my_rows(frame, [&](int row) { x[row] = NAN; });
    }
}

// With no progress, it copies every vector.
template <class V>
__global__ void copy_best(iteration_frame frame, vector_set sources, vector_set targets) {
    for (int64_t v = blockIdx.y; v < frame.batch.total; v += gridDim.y) {
        if (frame.batch.progress && !frame.batch.progress[v].is_best) continue;
        const V *from = vector_in<V>(sources, frame.batch, v);
        V *to = vector_in<V>(targets, frame.batch, v);
        for_my_rows(frame, [&](int row) { to[row] = from[row]; });
    }
}
