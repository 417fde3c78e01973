/* Several devices in one process. */
#include "hip/harness.h"
#include "hip/tour.h"

#include "base/os/os.h"

HIP_TEST(devices_describe_themselves) {
    static const char *const archs[] = {"gfx942", "gfx90a"};
    for (int i = 0; i < 2; i++) {
        aw_device *device;
        OK(aw_device_open(text_of("GPU-ddddddddddddddd%d", i), &device));
        const aw_device_info *info = aw_device_describe(device);
        assert_string_equal(info->id, text_of("hip:%d", i));
        assert_string_equal(info->arch, archs[i]);
        assert_string_equal(info->pci_address, text_of("dddd:c%d:00.0", i));
        assert_true(info->warp_size == 64 && info->multiprocessors == 3 && !info->integrated);
        assert_true(info->l2_cache_bytes == 4 << 20 && info->max_shared_bytes == 65536);
        assert_true(info->max_grid[0] == INT32_MAX && info->max_grid[2] == 65536);
        assert_true(info->clock_khz == 1700000 && info->memory_clock_khz == 1600000);
        assert_true(info->memory_bus_bits == 4096 && info->max_block_registers == 65536);
        assert_true(info->max_resident_threads == 2048 && info->compute_mode == 0);
        aw_device_close(device);
    }
}

typedef struct traveller {
    const char *id;
    int own_device; /* the host program's */
    const char *trouble;
} traveller;

static void *travel(void *argument) {
    traveller *self = argument;
    if (self->own_device) HIP(hipSetDevice)(self->own_device);
    for (const stop *at = tour; at->name && !self->trouble; at++) {
        int current = -1;
        if (tour_ask(at, self->id) == AW_ERROR_UNSUPPORTED) continue;
        /* A capture makes waiting for its device an error on every thread. */
        if (!strcmp(at->name, "graphs")) continue;
        aw_status status = tour_visit(at, self->id);
        HIP(hipGetDevice)(&current);
        if (status != AW_OK) fprintf(stderr, "%s\n", aw_last_error());
        if (status != AW_OK || current != self->own_device) self->trouble = at->name;
    }
    return NULL;
}

HIP_TEST(devices_serve_fresh_threads_and_leave_their_current_device_alone) {
    traveller travellers[] = {
        {"hip:0", 0, NULL}, {"hip:0", 1, NULL}, {"hip:1", 0, NULL}, {"hip:1", 1, NULL}};
    os_thread threads[COUNT_OF(travellers)];
    /* This loads the mock. ThreadSanitizer cannot see the loader's lock, were two threads to. */
    assert_int_equal(HIP(hipMockLiveObjects)(), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        HIP_OK(os_thread_start(travel, &travellers[i], &threads[i]));
    for (size_t i = 0; i < COUNT_OF(threads); i++) os_thread_join(threads[i]);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        if (travellers[i].trouble) FAIL("thread %zu failed at %s", i, travellers[i].trouble);
    assert_int_equal(HIP(hipMockLiveObjects)(), 0);
}

static void dawdle(void *unused) { (void)unused, os_sleep(0.02); }

HIP_TEST(devices_copy_to_each_other_in_the_order_of_an_event) {
    aw_stream *first = stream_on("hip:0"), *second = stream_on("hip:1");
    aw_event *filled;
    uint64_t *source, *copy, value = 0x0123456789abcdef, found[100];
    OK(aw_event_create(aw_stream_device(first), NULL, &filled));
    OK(aw_alloc(aw_stream_device(first), AW_MEMORY_DEVICE, sizeof found, &source));
    OK(aw_alloc(aw_stream_device(second), AW_MEMORY_DEVICE, sizeof found, &copy));
    OK(aw_stream_call(first, dawdle, NULL));
    OK(aw_fill_async(first, source, &value, sizeof value, COUNT_OF(found)));
    OK(aw_event_record(filled, first));
    OK(aw_stream_wait_event(second, filled));
    OK(aw_copy(second, copy, source, sizeof found));
    OK(aw_copy(first, found, copy, sizeof found));
    for (size_t i = 0; i < COUNT_OF(found); i++) assert_int_equal(found[i], value);
    aw_event_destroy(filled);
    aw_stream_destroy(first);
    aw_stream_destroy(second);
}

HIP_TEST(devices_refuse_each_others_handles_and_memory) {
    HIP_OK(setenv("HIP_MOCK_DEVICES", "gfx942,gfx942,gfx942", true));
    aw_stream *stream = stream_on("hip:0");
    aw_device *other;
    aw_event *event;
    aw_module *module;
    aw_kernel *kernel;
    void *memory;
    OK(aw_device_open("hip:2", &other));
    OK(aw_event_create(other, NULL, &event));
    OK(aw_alloc(other, AW_MEMORY_DEVICE, 8, &memory));
    OK(aw_module_compile(
        other, AW_COMPILE_OPTIONS(.source = "__global__ void k() {}", .kernels = AW_NAMES("k")),
        &module));
    OK(aw_module_kernel(module, "k", &kernel));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "hip:2", aw_event_record(event, stream));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "hip:2",
          aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {1}), NULL));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "hip:0", aw_free(aw_stream_device(stream), memory));
    FAILS(AW_ERROR_UNSUPPORTED, "cannot reach", aw_device_connect(aw_stream_device(stream), other));
    aw_module_destroy(module);
    aw_event_destroy(event);
    aw_device_close(other);
    aw_stream_destroy(stream);
}

static void expect_use(aw_stream *stream, double *x, bool is_reached) {
    aw_module *module;
    aw_kernel *kernel;
    OK(aw_module_compile(aw_stream_device(stream),
                         AW_COMPILE_OPTIONS(.source = "__global__ void k(double *x) { *x = 1; }\n"
                                                      "__global__ void number(size_t address) {}",
                                            .kernels = AW_NAMES("k", "number")),
                         &module));
    const aw_shape *shape = AW_SHAPE(.grid = {1}, .block = {1});
    OK(aw_module_kernel(module, "number", &kernel));
    /* The mock takes every word for a pointer. */
    if (!aw_stream_native(stream)) OK(aw_launch(stream, kernel, shape, AW_ARGS((size_t)x)));
    OK(aw_module_kernel(module, "k", &kernel));
    if (is_reached) {
        OK(aw_fill(stream, x, &(double){1}, sizeof *x, 2));
        OK(aw_launch(stream, kernel, shape, AW_ARGS(x)));
        OK(aw_stream_wait(stream));
    } else {
        const aw_status wanted = AW_ERROR_INVALID_ARGUMENT;
        FAILS(wanted, "cannot reach", aw_fill(stream, x, &(double){1}, sizeof *x, 2));
        FAILS(wanted, "argument 1 is in the memory of",
              aw_launch(stream, kernel, shape, AW_ARGS(x + 1)));
        FAILS(wanted, "cannot reach", aw_dscal(stream, 2, 2, x, 1));
        FAILS(wanted, "cannot reach",
              aw_dgemm(stream, 'N', 'N', 1, 1, 1, 1, x, 1, x, 1, 0, x + 1, 1));
    }
    aw_module_destroy(module);
}

HIP_TEST(devices_use_only_the_memory_that_they_can_reach) {
    aw_stream *first = stream_on("hip:0"), *second = stream_on("hip:1"), *host = stream_on("cpu");
    aw_device *gpu = aw_stream_device(first);
    double *own, *mapped, *hosts;
    OK(aw_alloc(gpu, AW_MEMORY_DEVICE, sizeof(double[2]), &own));
    OK(aw_alloc(gpu, AW_MEMORY_MAPPED, sizeof(double[2]), &mapped));
    OK(aw_alloc(aw_stream_device(host), AW_MEMORY_DEVICE, sizeof(double[2]), &hosts));
    expect_use(host, own, false);
    expect_use(host, mapped, true);
    expect_use(first, hosts, false);
    expect_use(second, mapped, true);
    expect_use(second, own, false);
    FAILS(AW_ERROR_INVALID_ARGUMENT, "must be the host's", aw_dnrm2(first, 1, own, 1, own + 1));
    OK(aw_device_connect(aw_stream_device(second), gpu));
    expect_use(second, own, true);
    aw_stream_destroy(second); /* which closes its device, and so ends the link */
    second = stream_on("hip:1");
    expect_use(second, own, false);
    aw_stream_destroy(host);
    aw_stream_destroy(second);
    aw_stream_destroy(first);
}
