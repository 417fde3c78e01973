/* The kernel language. The checks are in language.cu. */
#include "conformance/language.h"
#include "conformance/conformance.h"

#include <unistd.h>

static int first_failed_line(const char *name, const aw_shape *shape) {
    aw_kernel *kernel = kernel_in(module_of(&language_recipe), name);
    int *failed_line = upload(&(int){0}, sizeof(int));
    OK(aw_launch(stream, kernel, shape, AW_ARGS(failed_line)));
    return *(int *)download(failed_line, sizeof(int));
}

static void passes(const char *name, const aw_shape *shape) {
    int line = first_failed_line(name, shape);
    if (line) FAIL("language.cu:%d: the check fails", line);
}

#define KERNEL_TEST(name, blocks, threads) \
    TEST(kernel_##name) { passes(#name, AW_SHAPE(.grid = {blocks}, .block = {threads})); }

KERNEL_TEST(early_exit, 5, 256)
KERNEL_TEST(shuffles, 3, 256)
KERNEL_TEST(votes, 3, 256)
KERNEL_TEST(warp_reductions, 2, 128)
KERNEL_TEST(packed_integers, 1, 1)
KERNEL_TEST(memory_forms, 1, 1)
KERNEL_TEST(short_warp, 3, 40)
KERNEL_TEST(atomics, 4, 128)
KERNEL_TEST(types, 1, 1)
KERNEL_TEST(integers, 1, 1)
KERNEL_TEST(maths, 1, 1)
KERNEL_TEST(half_conversions, 256, 256)
KERNEL_TEST(bfloat16_conversions, 256, 256)
KERNEL_TEST(half_arithmetic, 1, 1)

TEST(kernel_barriers) {
    passes("barriers", AW_SHAPE(.grid = {3}, .block = {1}));
    passes("barriers", AW_SHAPE(.grid = {7, 2}, .block = {5, 7, 3}));
    passes("barriers", AW_SHAPE(.grid = {3}, .block = {1024}));
}

TEST(kernel_dynamic_shared) {
    passes("dynamic_shared", AW_SHAPE(.grid = {9}, .block = {128}, .shared_bytes = 1024));
}

TEST(kernel_checks_can_fail) {
    assert_true(first_failed_line("always_fails", AW_SHAPE(.grid = {1}, .block = {1})) > 0);
}

TEST(kernel_printf_is_out_by_the_next_wait) {
    module_of(&language_recipe);
    FILE *capture = tmpfile();
    assert_non_null(capture);
    fflush(stdout);
    int original = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    first_failed_line("prints", AW_SHAPE(.grid = {1}, .block = {1}));
    fflush(stdout);
    dup2(original, STDOUT_FILENO);
    close(original);
    char line[64] = "";
    rewind(capture);
    assert_non_null(fgets(line, sizeof line, capture));
    fclose(capture);
    assert_string_equal(line, "printed 42 2.5\n");
}
