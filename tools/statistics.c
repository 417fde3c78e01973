#include "statistics.h"

#include <math.h>
#include <stdlib.h>

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile(double *values, size_t count, double fraction) {
    if (!count) return NAN;
    qsort(values, count, sizeof *values, by_value);
    double place = fraction * (double)(count - 1), weight = place - floor(place);
    double below = values[(size_t)place];
    return weight > 0 ? (1 - weight) * below + weight * values[(size_t)place + 1] : below;
}
