#include "support/sparse_problem.h"

#include <inttypes.h>
#include <math.h>

double *reference_permute(int64_t n, const double *a, const int64_t *order) {
    double *permuted = fixture_memory(n * n, sizeof *permuted);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++) permuted[i + j * n] = a[order[i] + order[j] * n];
    return permuted;
}

double *reference_factor(int64_t n, const double *a, int64_t columns) {
    double *l = copy_reals(a, n * n);
    int64_t *below = fixture_memory(n, sizeof *below);
    for (int64_t k = 0; k < columns; k++) {
        double *column = l + k * n;
        if (!(fabs(column[k]) > 0)) FAIL("the reference's pivot %" PRId64 " is %g", k, column[k]);
        double sign = copysign(1, column[k]), root = sqrt(fabs(column[k]));
        column[k] = sign * root;
        memset(column, 0, (size_t)k * sizeof *column);
        int64_t count = 0;
        for (int64_t i = k + 1; i < n; i++) {
            column[i] /= root;
            if (column[i] != 0) below[count++] = i;
        }
        for (int64_t j = 0; j < count; j++) {
            double *target = l + below[j] * n, scale = sign * column[below[j]];
            for (int64_t i = j; i < count; i++) target[below[i]] -= column[below[i]] * scale;
        }
    }
    for (int64_t j = columns; j < n; j++)
        for (int64_t i = 0; i < j; i++) l[i + j * n] = i < columns ? 0 : l[j + i * n];
    return l;
}

void reference_forward(int64_t n, const double *l, int64_t first, int64_t end, double *x) {
    for (int64_t k = first; k < end; k++) {
        double solved = x[k] /= l[k + k * n];
        if (solved == 0) continue;
        for (int64_t i = k + 1; i < n; i++) x[i] -= l[i + k * n] * solved;
    }
}

void reference_backward(int64_t n, const double *l, int64_t first, int64_t end, double *x) {
    for (int64_t k = end - 1; k >= first; k--) {
        double sum = l[k + k * n] < 0 ? -x[k] : x[k];
        for (int64_t i = k + 1; i < n; i++) sum -= l[i + k * n] * x[i];
        x[k] = sum / l[k + k * n];
    }
}

double *reference_solve(int64_t n, const double *l, const double *b) {
    double *x = copy_reals(b, n);
    reference_forward(n, l, 0, n, x);
    reference_backward(n, l, 0, n, x);
    return x;
}

double *reference_inverse(int64_t n, const double *l) {
    double *inverse = fixture_memory(n * n, sizeof *inverse);
    for (int64_t j = 0; j < n; j++) {
        double *column = inverse + j * n;
        column[j] = 1;
        reference_forward(n, l, j, n, column);
        reference_backward(n, l, j, n, column);
        for (int64_t i = 0; i < j; i++) column[i] = inverse[j + i * n];
    }
    return inverse;
}

double *reference_multiply(int64_t n, const double *a, const double *x) {
    double *y = fixture_memory(n, sizeof *y);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++) y[i] += a[i + j * n] * x[j];
    return y;
}

double relative_difference(const double *got, const double *wanted, int64_t count) {
    double difference = 0, size = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!isfinite(got[i] - wanted[i])) return INFINITY;
        difference = fmax(difference, fabs(got[i] - wanted[i]));
        size = fmax(size, fabs(wanted[i]));
    }
    return difference > 0 ? difference / size : 0;
}
