#include "conformance/conformance.h"

enum { MIB = 1 << 20 };

static aw_pool *new_pool(void) {
    NEEDS(aw_device_supports(device, AW_FEATURE_POOLS));
    aw_pool *pool;
    OK(aw_pool_create(device, NULL, &pool));
    return pool;
}

static size_t figure_of(aw_pool *pool, aw_pool_figure figure) {
    size_t bytes;
    OK(aw_pool_usage(pool, figure, &bytes));
    return bytes;
}

/* HIP 7 gives part of a freed block back, whatever the threshold. */
static void check_keeps(aw_pool *pool, size_t bytes) {
    bool keeps_part = !strncmp(aw_device_describe(device)->driver, "HIP 7", strlen("HIP 7"));
    assert_true(figure_of(pool, AW_POOL_RESERVED) >= (keeps_part ? 1 : bytes));
}

static void use_and_free(aw_pool *pool, size_t bytes) {
    void *memory;
    OK(aw_pool_alloc(pool, stream, bytes, &memory));
    OK(aw_fill_async(stream, memory, "x", 1, bytes));
    OK(aw_pool_free(pool, stream, memory));
}

TEST(pool_memory_is_reused_in_stream_order) {
    aw_pool *pool = new_pool();
    enum { ROUNDS = 200, COUNT = MIB / 4 };
    uint32_t *results = memory_of_kind(AW_MEMORY_PINNED, ROUNDS * sizeof *results);
    for (uint32_t i = 0; i < ROUNDS; i++) {
        uint32_t *values;
        OK(aw_pool_alloc(pool, stream, COUNT * sizeof *values, &values));
        assert_int_equal((uintptr_t)values % 256, 0);
        OK(aw_fill_async(stream, values, &i, sizeof i, COUNT));
        OK(aw_copy_async(stream, &results[i], &values[COUNT - 1], sizeof i));
        OK(aw_pool_free(pool, stream, values));
    }
    OK(aw_stream_wait(stream));
    for (uint32_t i = 0; i < ROUNDS; i++) assert_int_equal(results[i], i);
    assert_in_range(figure_of(pool, AW_POOL_PEAK_RESERVED), MIB, 64 * MIB);
    aw_pool_destroy(pool);
}

TEST(pool_memory_is_not_given_to_another_stream_too_early) {
    aw_pool *pool = new_pool();
    aw_stream *other;
    OK(aw_stream_create(device, NULL, &other));
    char *first, *second, *seen = memory_of_kind(AW_MEMORY_PINNED, 1);
    OK(aw_pool_alloc(pool, stream, MIB, &first));
    OK(aw_fill(stream, first, "a", 1, MIB));
    hold_stream(stream);
    OK(aw_copy_async(stream, seen, first, 1));
    OK(aw_pool_free(pool, stream, first));
    OK(aw_pool_alloc(pool, other, MIB, &second));
    OK(aw_fill_async(other, second, "b", 1, MIB));
    /* A driver may hand the memory on at once, and make the other stream wait. */
    if (info->backend == AW_BACKEND_CPU) OK(aw_stream_wait(other));
    release_streams();
    OK(aw_device_wait(device));
    assert_int_equal(*seen, 'a');
    aw_stream_destroy(other);
    aw_pool_destroy(pool); /* with `second` still in use */
}

TEST(pool_counts_keeps_and_trims) {
    aw_pool *pool = new_pool();
    void *memory;
    OK(aw_pool_alloc(pool, stream, 48 * MIB, &memory));
    OK(aw_stream_wait(stream));
    assert_in_range(figure_of(pool, AW_POOL_USED), 48 * MIB, figure_of(pool, AW_POOL_RESERVED));
    OK(aw_pool_trim(pool, 0));
    assert_true(figure_of(pool, AW_POOL_RESERVED) >= 48 * MIB);

    OK(aw_pool_free(pool, stream, memory));
    OK(aw_stream_wait(stream));
    assert_int_equal(figure_of(pool, AW_POOL_USED), 0);
    assert_true(figure_of(pool, AW_POOL_PEAK_USED) >= 48 * MIB);
    check_keeps(pool, 48 * MIB);
    OK(aw_pool_trim(pool, 0));
    assert_int_equal(figure_of(pool, AW_POOL_RESERVED), 0);
    assert_true(figure_of(pool, AW_POOL_PEAK_RESERVED) >= 48 * MIB);
    aw_pool_destroy(pool);
}

TEST(pool_releases_what_is_over_its_threshold) {
    aw_pool *pool = new_pool();
    OK(aw_pool_set_release_threshold(pool, 256 * MIB));
    use_and_free(pool, 48 * MIB);
    OK(aw_stream_wait(stream));
    check_keeps(pool, 48 * MIB);
    OK(aw_pool_set_release_threshold(pool, 0));
    use_and_free(pool, 48 * MIB);
    OK(aw_stream_wait(stream));
    assert_int_equal(figure_of(pool, AW_POOL_RESERVED), 0);
    aw_pool_destroy(pool);
}

TEST(pool_misuse_is_an_error) {
    aw_pool *pool = new_pool(), *other = new_pool();
    char *memory;
    OK(aw_pool_alloc(pool, stream, 0, &memory));
    assert_null(memory);
    OK(aw_pool_free(pool, stream, NULL));
    FAILS(AW_ERROR_OUT_OF_MEMORY, "bytes", aw_pool_alloc(pool, stream, SIZE_MAX, &memory));
    OK(aw_pool_alloc(pool, stream, 100, &memory));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "only 100", aw_fill(stream, memory, "x", 1, 101));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "live memory", aw_free(device, memory));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "this pool", aw_pool_free(other, stream, memory));
    OK(aw_pool_free(pool, stream, memory));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "this pool", aw_pool_free(pool, stream, memory));
    aw_pool_destroy(pool);
    aw_pool_destroy(other);
}
