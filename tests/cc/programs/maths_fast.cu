// Fast maths replaces some functions by their intrinsics, and leaves the others as they are.
// flags: --use_fast_math
#include "check.h"

__device__ int failed_line;
#define HOLDS(...) \
    if (!(__VA_ARGS__)) failed_line = __LINE__

__global__ void compare() {
    float x = 0.1f + threadIdx.x / 64.0f, sine, cosine;
    sincosf(x, &sine, &cosine);
    HOLDS(sinf(x) == __sinf(x) && cosf(x) == __cosf(x) && tanf(x) == __tanf(x));
    HOLDS(sine == __sinf(x) && cosine == __cosf(x) && tanhf(x) == __tanhf(x));
    HOLDS(expf(x) == __expf(x) && exp10f(x) == __exp10f(x) && powf(x, x) == __powf(x, x));
    HOLDS(logf(x) == __logf(x) && log2f(x) == __log2f(x) && log10f(x) == __log10f(x));
    HOLDS(fabs(sinf(x) - sin((double)x)) < 4e-7 && fabs(sqrtf(x) - sqrt((double)x)) < 3e-7);
    HOLDS(fabs(log1pf(x) - log1p((double)x)) < 1e-7 && fabs(erff(x) - erf((double)x)) < 2e-7);
    HOLDS(fabs(exp(log((double)x)) / x - 1) < 1e-15 && fmodf(16777215, 7 + 0 * x) == 0);
}

int main() {
    compare<<<1, 64>>>();
    int line = -1;
    CHECK(cudaMemcpyFromSymbol(&line, failed_line, sizeof line) == cudaSuccess);
    if (line) printf("the check on line %d fails\n", line);
    CHECK(line == 0);
}
