#include "cholesky/gpu/kernels.h"

#include "cholesky/gpu/tasks.cuh"

extern const char cholesky_factor_cu[], cholesky_solve_cu[], cholesky_values_cu[];
extern const char cholesky_safeguards_cu[], safeguards_cuh[], blocks_h[];
extern const char layout_cuh[], tasks_cuh[], handover_cuh[], tile_cuh[];

static const aw_header headers[] = {{"cholesky/layout.cuh", layout_cuh},
                                    {"cholesky/safeguards.cuh", safeguards_cuh},
                                    {"anywarp/blocks.h", blocks_h},
                                    {"tasks.cuh", tasks_cuh},
                                    {"handover.cuh", handover_cuh},
                                    {"tile.cuh", tile_cuh},
                                    {0}};

#define RECIPE(stem, ...)                                                                    \
    {                                                                                        \
        .struct_size = sizeof(aw_compile_options), .source = stem##_cu, .name = #stem ".cu", \
        .headers = headers, .kernels = AW_NAMES(__VA_ARGS__)                                 \
    }

/* S is the factor's type, and T that of the values and vectors. */
#define FACTOR(S) \
    RECIPE(cholesky_factor, "factor_tiles<" S ">", "factor_leaves<" S ">", "carry_blocks<" S ">")
#define SOLVE(S, T)                                                                               \
    RECIPE(cholesky_solve, "forward_tiles<" S ", " T ">", "backward_tiles<" S ", " T ">",         \
           "begin_solve<" T ">", "forward_leaves<" S ", " T ">", "backward_leaves<" S ", " T ">", \
           "carry_rows<" T ">")
#define VALUES(S, T) RECIPE(cholesky_values, "load_values<" S ", " T ">")

const aw_compile_options cholesky_factor_recipe = FACTOR("double"),
                         cholesky_solve_recipe = SOLVE("double", "double"),
                         cholesky_values_recipe = VALUES("double", "double"),
                         cholesky_float_factor_recipe = FACTOR("float"),
                         cholesky_float_solve_recipe = SOLVE("float", "float"),
                         cholesky_float_values_recipe = VALUES("float", "float"),
                         cholesky_mixed_solve_recipe = SOLVE("float", "double"),
                         cholesky_mixed_values_recipe = VALUES("float", "double");

const aw_compile_options cholesky_safeguards_recipe =
    RECIPE(cholesky_safeguards, "do_items", "inspect_items", "sum_up_findings");

static const struct {
    const aw_compile_options *factor, *solve, *values;
} recipes[] = {
    [AW_PRECISION_DOUBLE] = {&cholesky_factor_recipe, &cholesky_solve_recipe,
                             &cholesky_values_recipe},
    [AW_PRECISION_FLOAT] = {&cholesky_float_factor_recipe, &cholesky_float_solve_recipe,
                            &cholesky_float_values_recipe},
    [AW_PRECISION_MIXED] = {&cholesky_float_factor_recipe, &cholesky_mixed_solve_recipe,
                            &cholesky_mixed_values_recipe},
};

/* `places` is in the order of the recipe's list, and ends in NULL as that does. */
static aw_status find_all(aw_device *device, const aw_compile_options *recipe,
                          aw_kernel **const places[]) {
    for (size_t i = 0; places[i]; i++)
        TRY(builtin_kernel(device, recipe, recipe->kernels[i], places[i]));
    return AW_OK;
}

/* Too many blocks do no harm, as the last ones find no task left. */
static aw_status count_blocks(aw_device *device, worker *self) {
    size_t each = 4;
    if (aw_device_supports(device, AW_FEATURE_OCCUPANCY) == AW_OK)
        TRY(aw_kernel_occupancy(self->kernel, THREADS, 0, &each));
    self->blocks = MAX(1, each) * (size_t)aw_device_describe(device)->multiprocessors;
    return AW_OK;
}

aw_status kernel_set_load(aw_device *device, aw_precision precision, kernel_set *self) {
    TRY(find_all(device, recipes[precision].factor,
                 (aw_kernel * *[]){&self->factor_tiles.kernel, &self->factor_leaves,
                                   &self->carry_blocks, NULL}));
    TRY(find_all(device, recipes[precision].solve,
                 (aw_kernel * *[]){&self->forward_tiles.kernel, &self->backward_tiles.kernel,
                                   &self->begin_solve, &self->forward_leaves,
                                   &self->backward_leaves, &self->carry_rows, NULL}));
    TRY(find_all(device, recipes[precision].values, (aw_kernel * *[]){&self->load_values, NULL}));
    TRY(find_all(
        device, &cholesky_safeguards_recipe,
        (aw_kernel * *[]){&self->do_items, &self->inspect_items, &self->sum_up_findings, NULL}));
    TRY(count_blocks(device, &self->factor_tiles));
    TRY(count_blocks(device, &self->forward_tiles));
    return count_blocks(device, &self->backward_tiles);
}
