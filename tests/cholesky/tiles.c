/* The operations on tiles of both engines, each by itself against plain loops. The operands are
 * small integers, so that products are exact in any order. */
#include "cholesky/cpu/arithmetic/arithmetic.h"
#include "cholesky/gpu/tasks.cuh"
#include "cholesky/trial.h"
#include "compile/catalogue.h"

extern const char tile_probe_cu[];

static double *integers(int64_t count, uint64_t seed) {
    double *values = fixture_memory(count, sizeof *values);
    for (int64_t i = 0; i < count; i++) values[i] = (double)draw(&seed, 9) - 4;
    return values;
}

static double *less_product(const double *c, const double *a, const double *b, int64_t leading,
                            int64_t rows, int64_t columns, int64_t depth) {
    double *result = copy_reals(c, leading * leading);
    for (int64_t k = 0; k < depth; k++)
        for (int64_t j = 0; j < columns; j++)
            for (int64_t i = 0; i < rows; i++)
                result[i + j * leading] -= a[i + k * leading] * b[j + k * leading];
    return result;
}

/* The first `width` columns of a well-conditioned L of order n, and in `a`, of L L'. */
static double *known_factor(int64_t n, int64_t width, double **a) {
    double *l = integers(n * n, (uint64_t)width);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++)
            if (i <= j || j >= width) l[i + j * n] = i == j && j < width ? 64 : 0;
    *a = less_product(fixture_memory(n * n, sizeof *l), l, l, n, n, width, width);
    for (int64_t i = 0; i < n * n; i++) (*a)[i] = -(*a)[i];
    return l;
}

static aw_module *probes(void) {
    const aw_compile_options *const *solver = library_modules;
    while (!strstr((*solver)->name, "cholesky_factor.cu")) solver++;
    aw_module *module;
    OK(aw_module_compile(
        device,
        AW_COMPILE_OPTIONS(.source = tile_probe_cu, .headers = (*solver)->headers,
                           .kernels = AW_NAMES("subtract_slabs<float>", "subtract_slabs<double>",
                                               "factor_panel<float>", "factor_panel<double>")),
        &module));
    return module;
}

TEST(tile_in_registers_loses_the_product_of_two_slabs) {
    aw_module *module = probes();
    for (int i = 0; i < 8; i++) {
        bool is_float = i % 2;
        int rows = (int[]){64, 64, 36, 4}[i / 2], depth = (int[]){16, 5, 16, 1}[i / 2];
        double *a = integers(TILE * 16, 1), *b = integers(TILE * 16, 2),
               *c = integers(TILE * TILE, 3);
        void *on_device[] = {upload_reals(stream, is_float, c, TILE * TILE),
                             upload_reals(stream, is_float, a, TILE * 16),
                             upload_reals(stream, is_float, b, TILE * 16)};
        aw_kernel *kernel;
        OK(aw_module_kernel(module, is_float ? "subtract_slabs<float>" : "subtract_slabs<double>",
                            &kernel));
        OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {THREADS}),
                     AW_ARGS(on_device[0], on_device[1], on_device[2], rows, depth)));
        assert_true(relative_difference(download_reals(stream, is_float, on_device[0], TILE * TILE),
                                        less_product(c, a, b, TILE, rows, rows, depth),
                                        TILE * TILE) == 0);
    }
    aw_module_destroy(module);
}

TEST(tile_corner_factors_and_divides_or_gives_nan) {
    enum { ROWS = 9, COUNT = ROWS * 4 };
    aw_module *module = probes();
    for (int i = 0; i < 4; i++) {
        bool is_float = i % 2, is_spoilt = i / 2;
        double *a, *l = known_factor(ROWS, 4, &a);
        if (is_spoilt) a[2 + 2 * ROWS] = -1;
        void *from = upload_reals(stream, is_float, a, COUNT),
             *to = upload_reals(stream, is_float, a, COUNT);
        aw_kernel *kernel;
        OK(aw_module_kernel(module, is_float ? "factor_panel<float>" : "factor_panel<double>",
                            &kernel));
        OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {ROWS}), AW_ARGS(from, to)));
        const double *got = download_reals(stream, is_float, to, COUNT);
        assert_true(relative_difference(got, l, is_spoilt ? 2 * ROWS : COUNT) <
                    (is_float ? 1e-6 : 1e-15));
        assert_int_equal(!!isnan(got[2 + 2 * ROWS]), is_spoilt);
    }
    aw_module_destroy(module);
}

static void *narrowed(const double *values, scalar type, int64_t count) {
    void *copy = fixture_memory(count, scalars[type].bytes);
    for (int64_t i = 0; i < count; i++) set_scalar(copy, type, i, values[i]);
    return copy;
}

static double difference(const void *got, scalar type, const double *wanted, int64_t n,
                         bool is_lower) {
    double worst = 0;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = is_lower ? j : 0; i < n; i++) {
            double off = fabs(scalar_at(got, type, i + j * n) - wanted[i + j * n]);
            if (!(off <= worst)) worst = isnan(off) ? INFINITY : off;
        }
    return worst;
}

TEST(tile_arithmetic_of_the_cpu_is_right_at_ragged_sizes) {
    enum { N = 131 };
    uint64_t seed = first_seed;
    for (int i = 0; i < 12 * SCALAR_COUNT * ((int)best_instruction_set() + 1); i++, end_trials()) {
        scalar type = (scalar)(i % SCALAR_COUNT);
        const arithmetic *math = arithmetic_for((instruction_set)(i / SCALAR_COUNT / 12), type);
        int32_t rows = 1 + (int32_t)draw(&seed, N), width = 1 + (int32_t)draw(&seed, N);
        int32_t depth = 1 + (int32_t)draw(&seed, N);
        double *a = integers(N * N, 1), *b = integers(N * N, 2), *c = integers(N * N, 3);
        void *got = narrowed(c, type, N * N);
        math->subtract_product(&(product){got, narrowed(a, type, N * N), narrowed(b, type, N * N),
                                          N, N, rows, width, depth, false, false, NULL});
        assert_true(difference(got, type, less_product(c, a, b, N, rows, width, depth), N, false) ==
                    0);

        double *l = known_factor(N, width, &a);
        got = narrowed(a, type, N * N);
        math->factor(got, N, width, NULL);
        math->divide((char *)got + (size_t)width * scalars[type].bytes, got, N, N - width, width,
                     false);
        assert_true(difference(got, type, l, N, true) == 0);
    }
}
