#include "bench/samples.h"

#include "statistics.h"

#include <math.h>

void samples_add(samples *self, double value) {
    if (!isnan(value) && self->count < MAX_SAMPLES) self->values[self->count++] = value;
}

double samples_median(samples *self) { return median(self->values, self->count); }

double samples_spread(samples *self) {
    double upper = quantile(self->values, self->count, 0.75);
    return (upper - quantile(self->values, self->count, 0.25)) / samples_median(self);
}

double samples_mean(const samples *self) {
    double sum = 0;
    for (size_t i = 0; i < self->count; i++) sum += self->values[i];
    return self->count ? sum / (double)self->count : NAN;
}
