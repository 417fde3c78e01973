/* Batches that take the vendor two calls. The conformance suite's are too much for the mocks. */
#include "hip/harness.h"

#include "runtime/runtime.h"

enum { MEMBERS = 65537, DEPTH = 25, ROWS = 33, SIDES = 9 };

static float *filled(aw_stream *stream, size_t count, float value) {
    float *numbers;
    OK(aw_alloc(aw_stream_device(stream), AW_MEMORY_MANAGED, count * sizeof value, &numbers));
    for (size_t i = 0; i < count; i++) numbers[i] = value;
    return numbers;
}

static float **listed(aw_stream *stream, float *first, size_t stride) {
    float **list;
    OK(aw_alloc(aw_stream_device(stream), AW_MEMORY_MANAGED, MEMBERS * sizeof *list, &list));
    for (size_t i = 0; i < MEMBERS; i++) list[i] = first + i * stride;
    return list;
}

/* A member that was passed over, or done twice, has another value. */
static void expect_all(aw_stream *stream, const float *numbers, size_t count, float value) {
    OK(aw_stream_wait(stream));
    for (size_t i = 0; i < count; i++)
        if (numbers[i] != value)
            FAIL("cell %zu is %g, not %g", i, (double)numbers[i], (double)value);
}

HIP_TEST(batches_of_products_reach_each_member_once) {
    aw_stream *stream = stream_on("hip:1");
    float *ones = filled(stream, DEPTH, 1), *c = filled(stream, MEMBERS, 0);
    OK(aw_sgemm_strided(stream, AW_NO_TRANS, AW_NO_TRANS, 1, 1, DEPTH, 1, ones, 1, 0, ones, DEPTH,
                        0, 1, c, 1, 1, MEMBERS));
    expect_all(stream, c, MEMBERS, DEPTH);
    const float *const *all_ones = (const float *const *)listed(stream, ones, 0);
    OK(aw_sgemm_batched(stream, AW_NO_TRANS, AW_NO_TRANS, 1, 1, DEPTH, 1, all_ones, 1, all_ones,
                        DEPTH, 1, listed(stream, c, 1), 1, MEMBERS));
    expect_all(stream, c, MEMBERS, 2 * DEPTH);
    aw_stream_destroy(stream);
}

HIP_TEST(batches_of_solves_reach_each_member_once) {
    enum { cells = ROWS * SIDES };
    aw_stream *stream = stream_on("hip:1");
    aw_stream_device(stream)->lacks_compiler = true; /* or our own kernels would take it */
    float *identity = filled(stream, ROWS * ROWS, 0), *b = filled(stream, MEMBERS * cells, 3);
    OK(aw_strsm_strided(stream, AW_LEFT, AW_LOWER, AW_NO_TRANS, AW_UNIT, ROWS, SIDES, 2, identity,
                        ROWS, 0, b, ROWS, cells, MEMBERS, NULL));
    expect_all(stream, b, MEMBERS * cells, 6);
    aw_stream_destroy(stream);
}
