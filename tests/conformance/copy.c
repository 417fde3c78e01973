/* Pitched and large copies, other devices, registered memory and native streams. */
#include "conformance/conformance.h"

#include "base/os/os.h"

typedef struct layout {
    size_t offset, pitch, rows;
} layout;

static size_t place_in(layout in, size_t y, size_t z) {
    return in.offset + (z * in.rows + y) * in.pitch;
}

static size_t up_to(size_t limit, uint64_t *seed) { return next_random(seed) % (limit + 1); }

static layout random_layout(size_t width, size_t height, uint64_t *seed) {
    layout made = {.offset = up_to(5, seed)};
    made.pitch = width + up_to(1, seed) * up_to(40, seed);
    made.rows = height + up_to(2, seed);
    return made;
}

/* In device, pinned or ordinary memory. */
static unsigned char *placed(int where, const void *bytes, size_t size) {
    if (where == 0) return upload(bytes, size);
    return memcpy(where == 1 ? memory_of_kind(AW_MEMORY_PINNED, size) : host_memory(size), bytes,
                  size);
}

TEST(copy_boxes_between_every_pair_of_kinds) {
    NEEDS(aw_device_supports(device, AW_FEATURE_PITCHED_COPIES));
    uint64_t seed = 3;
    for (int trial = 0; trial < 54; trial++) {
        size_t width = 1 + up_to(70, &seed), height = 1 + up_to(6, &seed);
        size_t depth = trial % 2 ? 1 : 1 + up_to(4, &seed);
        layout in = random_layout(width, height, &seed), out = random_layout(width, height, &seed);
        /* The source ends with its last row, and has no padding after that. */
        size_t in_bytes = place_in(in, height - 1, depth - 1) + width;
        size_t out_bytes = place_in(out, 0, depth) + 9;
        unsigned char *source = random_bytes(in_bytes, seed), *wanted = random_bytes(out_bytes, 1);
        unsigned char *from = placed(trial % 3, source, in_bytes) + in.offset;
        unsigned char *whole = placed(trial / 3 % 3, wanted, out_bytes), *to = whole + out.offset;
        OK(depth == 1 ? aw_copy_2d(stream, to, out.pitch, from, in.pitch, width, height)
                      : aw_copy_3d(stream, to, out.pitch, out.rows, from, in.pitch, in.rows, width,
                                   height, depth));
        for (size_t z = 0; z < depth; z++)
            for (size_t y = 0; y < height; y++)
                memcpy(wanted + place_in(out, y, z), source + place_in(in, y, z), width);
        assert_memory_equal(download(whole, out_bytes), wanted, out_bytes);
    }
}

TEST(copy_box_source_can_be_reused_when_the_call_returns) {
    NEEDS(aw_device_supports(device, AW_FEATURE_PITCHED_COPIES));
    enum { WIDTH = 1000, PITCH = 1024, HEIGHT = 1024, BYTES = PITCH * HEIGHT };
    unsigned char *source = random_bytes(BYTES, 6), *to = memory_of_kind(AW_MEMORY_DEVICE, BYTES);
    OK(aw_copy_2d_async(stream, to, PITCH, source, PITCH, WIDTH, HEIGHT));
    memset(source, 0, BYTES);
    assert_memory_equal(download(to + BYTES - PITCH, WIDTH), random_bytes(BYTES, 6) + BYTES - PITCH,
                        WIDTH);
}

TEST(copy_boxes_are_checked) {
    char *image, host[3 * 300] = "";
    size_t pitch;
    OK(aw_alloc_pitched(device, 300, 2, &pitch, &image));
    assert_int_equal(pitch, 512);
    OK(aw_copy_2d(stream, NULL, 0, NULL, 0, 0, 5));
#define REFUSED(words, call) FAILS(AW_ERROR_INVALID_ARGUMENT, words, call)
    REFUSED("from_pitch", aw_copy_2d(stream, image, pitch, host, 299, 300, 2));
    REFUSED("destination", aw_copy_2d(stream, image, pitch, host, 300, 300, 3));
    REFUSED("to_rows", aw_copy_3d(stream, image, pitch, 1, host, 300, 2, 300, 2, 1));
    REFUSED("larger than any", aw_copy_2d(stream, image, SIZE_MAX / 2, host, 300, 300, 3));
    OK(aw_free(device, image));
    FAILS(AW_ERROR_OUT_OF_MEMORY, "bytes", aw_alloc_pitched(device, SIZE_MAX, 2, &pitch, &image));
}

typedef struct round_trip {
    const unsigned char *source;
    unsigned char *memory, *back;
    size_t bytes;
    aw_status status;
} round_trip;

static void *go_and_return(void *argument) {
    round_trip *trip = argument;
    aw_stream *own;
    trip->status = aw_stream_create(device, NULL, &own);
    if (!trip->status) trip->status = aw_copy_async(own, trip->memory, trip->source, trip->bytes);
    if (!trip->status) trip->status = aw_copy(own, trip->back, trip->memory, trip->bytes);
    aw_stream_destroy(own);
    return NULL;
}

TEST(copy_of_much_ordinary_memory_alone_and_from_threads) {
    const size_t sizes[] = {4 << 20, (9 << 20) + 1, (70 << 20) - 3};
    const unsigned char *source = random_bytes(sizes[2] + 8, 4);
    round_trip trips[COUNT_OF(sizes)];
    os_thread threads[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        trips[i] = (round_trip){source + i, memory_of_kind(AW_MEMORY_DEVICE, sizes[i]),
                                host_memory(sizes[i] + 1), sizes[i], AW_OK};
        go_and_return(&trips[i]);
        assert_int_equal(memcmp(trips[i].back, trips[i].source++, sizes[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_int_equal(os_thread_start(go_and_return, &trips[i], &threads[i]), 0);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) os_thread_join(threads[i]);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_int_equal(trips[i].status, AW_OK);
        assert_int_equal(memcmp(trips[i].back, trips[i].source, sizes[i]), 0);
        assert_int_equal(trips[i].back[sizes[i]], 0);
    }
}

static void check_copies_with(aw_device *other) {
    enum { BYTES = (33 << 20) + 7 };
    const unsigned char *source = random_bytes(BYTES, 5);
    unsigned char *near = upload(source, BYTES), *far;
    aw_stream *theirs;
    OK(aw_stream_create(other, NULL, &theirs));
    OK(aw_alloc(other, AW_MEMORY_DEVICE, BYTES, &far));
    aw_status connected = aw_device_connect(device, other);
    if (connected != AW_ERROR_UNSUPPORTED) OK(connected);
    OK(aw_copy(stream, far, near, BYTES));
    OK(aw_copy(theirs, near, far + 1, BYTES - 1));
    assert_int_equal(memcmp(download(near, BYTES - 1), source + 1, BYTES - 1), 0);
    OK(aw_copy_2d(stream, near, 2, far, 1000, 2, 2));
    assert_memory_equal(download(near + 2, 2), source + 1000, 2);
    OK(aw_free(other, far));
    aw_stream_destroy(theirs);
}

TEST(copy_between_devices_of_any_backends) {
    if (!aw_device_at(1)) skip_because("there is only one device");
    for (size_t i = 0; aw_device_at(i); i++) {
        if (aw_device_at(i) == info) continue;
        aw_device *other;
        OK(aw_device_open(aw_device_at(i)->id, &other));
        check_copies_with(other);
        aw_device_close(other);
    }
}

TEST(copy_and_kernels_use_registered_memory) {
    NEEDS(aw_device_supports(device, AW_FEATURE_HOST_REGISTRATION));
    aw_kernel *kernel = kernel_of("__global__ void bump(int *x) { x[threadIdx.x] += 5; }", "bump");
    enum { COUNT = 5000 };
    int *own = (int *)host_memory(sizeof(int[COUNT + 1])) + 1, *mapped;
    for (int i = 0; i < COUNT; i++) own[i] = i;
    OK(aw_host_register(device, own, sizeof(int[COUNT]), &mapped));
    OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {3}), AW_ARGS(mapped + 4000)));
    const int *copy = download(upload(own, sizeof(int[COUNT])), sizeof(int[COUNT]));
    for (int i = 0; i < COUNT; i++) assert_int_equal(copy[i], i >= 4000 && i < 4003 ? i + 5 : i);
    assert_memory_equal(own, copy, sizeof(int[COUNT]));

    aw_memory_info found = {.struct_size = sizeof found};
    assert_true(aw_memory_find(own + 9, &found) && found.is_registered);
    assert_ptr_equal(found.for_kernels, mapped + 9);

    REFUSED("already", aw_host_register(device, own - 1, 8, NULL));
    REFUSED("live memory", aw_free(device, own));
    REFUSED("registered", aw_host_unregister(device, own + 1));
    OK(aw_host_unregister(device, own));
    REFUSED("registered", aw_host_unregister(device, own));
}

TEST(copy_on_a_wrapped_stream_is_in_the_native_streams_order) {
    aw_stream *wrapped;
    if (info->backend == AW_BACKEND_CPU) {
        assert_null(aw_stream_native(stream));
        FAILS(AW_ERROR_UNSUPPORTED, "CPU", aw_stream_wrap(device, NULL, &wrapped));
        return;
    }
    char *memory = upload("-", 1), *seen = memory_of_kind(AW_MEMORY_PINNED, 1);
    OK(aw_stream_wrap(device, aw_stream_native(stream), &wrapped));
    hold_stream(stream);
    OK(aw_fill_async(stream, memory, "a", 1, 1));
    OK(aw_copy_async(wrapped, seen, memory, 1));
    aw_stream_destroy(wrapped);
    release_streams();
    OK(aw_stream_wait(stream));
    assert_int_equal(*seen, 'a');

    OK(aw_stream_wrap(device, NULL, &wrapped));
    OK(aw_fill(wrapped, memory, "b", 1, 1));
    aw_stream_destroy(wrapped);
    assert_int_equal(*(char *)download(memory, 1), 'b');
}

static void dawdle(void *unused) { (void)unused, os_sleep(0.02); }

TEST(copy_from_ordinary_memory_reads_it_before_it_returns_on_a_busy_stream) {
    NEEDS(aw_device_supports(device, AW_FEATURE_PITCHED_COPIES));
    NEEDS(aw_device_supports(device, AW_FEATURE_HOST_FUNCTIONS));
    for (size_t side = 8; side <= 2048; side *= 16)
        for (int is_pitched = 0; is_pitched < 2; is_pitched++) {
            size_t bytes = side * side;
            unsigned char *from = random_bytes(bytes, 4), *to = upload(host_memory(bytes), bytes);
            OK(aw_stream_call(stream, dawdle, NULL));
            OK(is_pitched ? aw_copy_2d_async(stream, to, side, from, side, side / 2, side)
                          : aw_copy_async(stream, to, from, bytes));
            memset(from, 0, bytes);
            size_t last_row = bytes - side;
            assert_memory_equal(download(to + last_row, side / 2),
                                random_bytes(bytes, 4) + last_row, side / 2);
        }
}
