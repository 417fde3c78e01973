#include "conformance/conformance.h"

TEST(memory_copies_between_every_pair_of_kinds) {
    enum { bytes = (3 << 20) + 5, offset = 3 };
    const unsigned char *original = random_bytes(bytes, 1);
    const aw_memory_kind kinds[] = {AW_MEMORY_DEVICE, AW_MEMORY_PINNED, AW_MEMORY_MAPPED};
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(kinds); i++) {
        char *from = memory_of_kind(kinds[i / COUNT_OF(kinds)], bytes);
        char *to = memory_of_kind(kinds[i % COUNT_OF(kinds)], bytes);
        assert_int_equal((uintptr_t)from % 256, 0);
        OK(aw_copy_async(stream, from, original, bytes));
        OK(aw_copy_async(stream, to, from + offset, bytes - offset));
        assert_memory_equal(download(to, bytes - offset), original + offset, bytes - offset);
    }
    assert_memory_equal(download(original, bytes), original, bytes);
}

TEST(memory_is_found_from_any_place_inside_it) {
    aw_memory_info found = {.struct_size = sizeof found};
    for (aw_memory_kind kind = AW_MEMORY_DEVICE; kind <= AW_MEMORY_MAPPED; kind++) {
        char *start = memory_of_kind(kind, 100);
        assert_true(aw_memory_find(start + 99, &found));
        assert_true(found.device == device && !found.pool && !found.is_registered);
        assert_true(found.start == start && found.bytes == 100 && found.kind == kind);
        assert_ptr_equal(found.for_kernels, kind == AW_MEMORY_PINNED ? NULL : start + 99);
        assert_false(aw_memory_find(start + 100, &found));
    }
    assert_false(aw_memory_find(&found, &found));

    aw_memory_info shorter = {.struct_size = offsetof(aw_memory_info, bytes), .bytes = 7};
    assert_true(aw_memory_find(found.start, &shorter));
    assert_true(shorter.start == found.start && shorter.bytes == 7);
}

TEST(memory_source_can_be_reused_when_the_copy_returns) {
    enum { bytes = 1 << 20 };
    unsigned char *source = random_bytes(bytes, 2), *to = memory_of_kind(AW_MEMORY_DEVICE, bytes);
    OK(aw_copy_async(stream, to, source, bytes));
    memset(source, 0, bytes);
    assert_memory_equal(download(to, bytes), random_bytes(bytes, 2), bytes);
}

TEST(memory_fills_exactly_its_range) {
    const size_t counts[] = {1, 2, 7, 1000, 300001};
    const uint64_t value = 0x8877665544332211;
    for (size_t size = 1; size <= 8; size *= 2) {
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            size_t bytes = (counts[i] + 2) * size;
            unsigned char *wanted = random_bytes(bytes, i), *memory = upload(wanted, bytes);
            OK(aw_fill(stream, memory + size, &value, size, counts[i]));
            for (size_t j = 1; j <= counts[i]; j++) memcpy(wanted + j * size, &value, size);
            assert_memory_equal(download(memory, bytes), wanted, bytes);
        }
    }
}

static void check_shared_with_kernels(aw_memory_kind kind) {
    aw_kernel *kernel = kernel_of("__global__ void bump(int *x) { x[threadIdx.x] += 5; }", "bump");
    int *x = memory_of_kind(kind, 64 * sizeof *x);
    for (int i = 0; i < 64; i++) x[i] = i;
    OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {60}), AW_ARGS(x + 4)));
    OK(aw_stream_wait(stream));
    for (int i = 0; i < 64; i++) assert_int_equal(x[i], i < 4 ? i : i + 5);
}

TEST(memory_mapped_is_shared_with_kernels) {
    NEEDS(aw_device_supports(device, AW_FEATURE_MAPPED_MEMORY));
    check_shared_with_kernels(AW_MEMORY_MAPPED);
}

TEST(memory_managed_is_shared_with_kernels) {
    needs_exclusive_use("it uses managed memory");
    NEEDS(aw_device_supports(device, AW_FEATURE_MANAGED_MEMORY));
    check_shared_with_kernels(AW_MEMORY_MANAGED);
}

TEST(memory_of_no_bytes_is_null_and_usable) {
    void *pointer = &pointer;
    OK(aw_alloc(device, AW_MEMORY_DEVICE, 0, &pointer));
    assert_null(pointer);
    OK(aw_copy(stream, pointer, pointer, 0));
    OK(aw_fill(stream, pointer, "", 1, 0));
    OK(aw_free(device, pointer));
}

TEST(memory_running_out_leaves_the_device_usable) {
    void *pointer = &pointer;
    FAILS(AW_ERROR_OUT_OF_MEMORY, "bytes",
          aw_alloc(device, AW_MEMORY_DEVICE, 4 * info->memory_bytes, &pointer));
    assert_null(pointer);
    FAILS(AW_ERROR_OUT_OF_MEMORY, "bytes", aw_alloc(device, AW_MEMORY_PINNED, SIZE_MAX, &pointer));
    assert_memory_equal(download(upload("fine", 5), 5), "fine", 5);
}

TEST(memory_misuse_is_an_error) {
    char *memory, host[200];
    OK(aw_alloc(device, AW_MEMORY_DEVICE, 100, &memory));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "destination", aw_copy(stream, memory + 1, host, 100));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "source", aw_copy(stream, host, memory, 101));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "source", aw_copy(stream, memory, NULL, 1));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "overlap", aw_copy(stream, memory + 9, memory, 10));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "destination", aw_fill(stream, memory, "1234", 4, 26));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "aligned", aw_fill(stream, memory + 2, "1234", 4, 1));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "not 3", aw_fill(stream, memory, "123", 3, 1));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "live memory", aw_free(device, memory + 1));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "live memory", aw_free(device, host));
    OK(aw_free(device, memory));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "live memory", aw_free(device, memory));
}
