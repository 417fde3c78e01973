/* Directed rounding, and the functions that only CUDA has. The kernels are in maths.cu. */
#include "conformance/maths.h"
#include "conformance/conformance.h"

#include <inttypes.h>

extern const char maths_cu[];

static aw_kernel *maths_kernel(const char *name) {
    aw_compile_options options = {.struct_size = sizeof options,
                                  .name = "maths.cu",
                                  .source = maths_cu,
                                  .kernels = AW_NAMES("round_all", "rare_functions")};
    return kernel_in(module_of(&options), name);
}

TEST(maths_rounds_in_each_way) {
    unsigned count = is_interpreted() ? 256 : 16384;
    rounding_case *in = host_memory(count * sizeof *in);
    uint64_t seed = 1, wanted[ROUNDED_RESULTS];
    for (size_t i = 0; i < count; i++) in[i] = draw_rounding_case(&seed);
    void *operands = upload(in, count * sizeof *in);
    void *results = memory_of_kind(AW_MEMORY_DEVICE, count * sizeof wanted);
    int each = ROUNDED_RESULTS;
    OK(aw_launch(stream, maths_kernel("round_all"), AW_SHAPE(.grid = {count / 64}, .block = {64}),
                 AW_ARGS(operands, results, each)));
    const uint64_t *got = download(results, count * sizeof wanted);
    for (size_t i = 0; i < count; i++, got += ROUNDED_RESULTS) {
        round_on_host(&in[i], wanted);
        for (int k = 0; k < ROUNDED_RESULTS; k++)
            if (got[k] != wanted[k])
                FAIL("case %zu, operation %d, way %d: %" PRIx64 " is not %" PRIx64, i,
                     k / ROUNDING_WAYS, k % ROUNDING_WAYS, got[k], wanted[k]);
    }
}

TEST(maths_has_the_rare_functions) {
    int *failed_line = upload(&(int){0}, sizeof(int));
    double half = 0.5;
    OK(aw_launch(stream, maths_kernel("rare_functions"), AW_SHAPE(.grid = {1}, .block = {1}),
                 AW_ARGS(failed_line, half)));
    int line = *(int *)download(failed_line, sizeof(int));
    if (line) FAIL("maths.cu:%d: the check fails", line);
}
