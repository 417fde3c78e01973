/* Running out of memory, losing a device, exiting and forking. */
#include "hip/harness.h"
#include "hip/tour.h"

#include <sys/wait.h>
#include <unistd.h>

static const char *device_for(const stop *at) {
    return tour_ask(at, "hip:1") == AW_OK ? "hip:1" : "hip:0";
}

static void fail_each_allocation_of(const stop *stops) {
    for (const stop *at = stops; at->name; at++) {
        const char *id = device_for(at);
        unsigned refusals = 0;
        for (unsigned nth = 1;; nth++) {
            HIP(hipMockFailAllocation)(nth);
            aw_status status = tour_visit(at, id);
            bool has_failed = HIP(hipMockFailAllocation)(0) == 0;
            if (status != AW_OK && !(has_failed && status == AW_ERROR_OUT_OF_MEMORY))
                FAIL("%s, with allocation %u failing: %s", at->name, nth, aw_last_error());
            if (HIP(hipMockLiveObjects)()) FAIL("%s leaks if allocation %u fails", at->name, nth);
            if (!has_failed) break;
            refusals += status != AW_OK;
        }
        assert_true(refusals >= 2);
    }
}

HIP_TEST(fault_in_each_allocation_in_turn_leaves_nothing_behind) {
    fail_each_allocation_of(tour);
    fail_each_allocation_of(dense_tour);
}

static void check_only_the_second_is_lost(const char *why) {
    for (const stop *at = tour; at->name; at++) {
        FAILS(AW_ERROR_DEVICE_LOST, why, tour_visit(at, "hip:1"));
        if (tour_ask(at, "hip:0") == AW_OK && strcmp(at->name, "peers") != 0)
            OK(tour_visit(at, "hip:0"));
    }
    assert_int_equal(HIP(hipMockLiveObjects)(), 0);
}

HIP_TEST(fault_of_one_device_lasts_and_spares_the_other) {
    aw_stream *stream = stream_on("hip:1");
    aw_device *device = aw_stream_device(stream);
    float *x;
    OK(aw_alloc(device, AW_MEMORY_DEVICE, 2 * sizeof *x, &x));
    OK(aw_sgemm(stream, AW_NO_TRANS, AW_NO_TRANS, 1, 1, 1, 1, x, 1, x, 1, 0, x + 1, 1));
    HIP(hipMockLoseDevice)(1);
    /* hipBLAS calls it an internal error. */
    FAILS(AW_ERROR_DEVICE_LOST, "hipErrorECCNotCorrectable",
          aw_sgemm(stream, AW_NO_TRANS, AW_NO_TRANS, 1, 1, 1, 1, x, 1, x, 1, 0, x + 1, 1));
    FAILS(AW_ERROR_DEVICE_LOST, "hip:1 is lost", aw_stream_wait(stream));
    aw_stream_destroy(stream);
    check_only_the_second_is_lost("hipErrorECCNotCorrectable");
}

static void trap_on_the_second_device(void) {
    aw_stream *stream = stream_on("hip:1");
    aw_module *module;
    aw_kernel *kernel;
    OK(aw_module_compile(aw_stream_device(stream),
                         AW_COMPILE_OPTIONS(.source = "__global__ void k() { assert(blockIdx.x); }",
                                            .kernels = AW_NAMES("k")),
                         &module));
    OK(aw_module_kernel(module, "k", &kernel));
    OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {2}, .block = {64}), NULL));
    FAILS(AW_ERROR_DEVICE_LOST, "hipErrorLaunchFailure", aw_stream_wait(stream));
    aw_module_destroy(module);
    aw_stream_destroy(stream);
    check_only_the_second_is_lost("hipErrorLaunchFailure");
}

/* HIP 6 aborts the process instead. */
TEST(fault_in_a_kernel_loses_its_device_on_hip_7) {
    if (body_major()) {
        trap_on_the_second_device();
        return;
    }
    process run = run_body(7, __func__, NULL);
    EXITS(run, 0);
}

static void forbid_calls(void) { HIP(hipMockForbidCalls)(); }

HIP_TEST(fault_of_exiting_with_live_handles_calls_no_vendor) {
    static aw_stream *stream;
    static aw_event *event;
    static aw_pool *pool;
    static aw_graph *graph;
    float *x;
    stream = stream_on("hip:1");
    OK(aw_event_create(aw_stream_device(stream), NULL, &event));
    OK(aw_pool_create(aw_stream_device(stream), NULL, &pool));
    OK(aw_pool_alloc(pool, stream, 2 * sizeof *x, &x));
    OK(aw_capture_begin(stream));
    OK(aw_sgemm(stream, AW_NO_TRANS, AW_NO_TRANS, 1, 1, 0, 1, x, 1, x, 1, 0, x + 1, 1));
    OK(aw_sgemm(stream, AW_NO_TRANS, AW_NO_TRANS, 1, 1, 1, 1, x, 1, x, 1, 0, x + 1, 1));
    OK(aw_capture_end(stream, &graph));
    OK(aw_graph_launch(stream, graph));
    OK(aw_stream_wait(stream));
    assert_true(HIP(hipMockLiveObjects)() >= 7);
    /* The handler that is registered last runs first, and before every destructor. */
    HIP_OK(atexit(forbid_calls));
}

static void check_child(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

HIP_TEST(fault_of_forking_before_the_first_use_is_none) {
    pid_t child = fork();
    if (child == 0) _exit(tour_visit(tour, "hip:1") != AW_OK);
    OK(tour_visit(tour, "hip:1"));
    check_child(child);
}

/* The mock ends a child that calls it at all. */
static bool is_refused_everything(aw_stream *stream, void *memory) {
    aw_device *device = aw_stream_device(stream), *again;
    bool is_refused = aw_copy(stream, memory, "inherited", 9) == AW_ERROR_FORKED &&
                      aw_device_wait(device) == AW_ERROR_FORKED &&
                      aw_free(device, memory) == AW_ERROR_FORKED &&
                      aw_device_open("hip:0", &again) == AW_ERROR_FORKED &&
                      strstr(aw_last_error(), "Fork before the first call");
    aw_stream_destroy(stream);
    return is_refused;
}

HIP_TEST(fault_of_forking_after_the_first_use_is_an_error_in_the_child_alone) {
    aw_stream *stream = stream_on("hip:1");
    char *memory, found[7] = "";
    OK(aw_alloc(aw_stream_device(stream), AW_MEMORY_DEVICE, 9, &memory));
    OK(aw_copy(stream, memory, "parent", sizeof found));
    pid_t child = fork();
    if (child == 0) _exit(!is_refused_everything(stream, memory));
    check_child(child);
    OK(aw_copy(stream, found, memory, sizeof found));
    assert_string_equal(found, "parent");
    aw_stream_destroy(stream);
}

HIP_TEST(fault_of_forking_after_only_listing_devices_is_an_error_too) {
    OK(aw_backend_probe(AW_BACKEND_HIP));
    pid_t child = fork();
    if (child == 0) _exit(tour_visit(tour, "hip:1") != AW_ERROR_FORKED);
    check_child(child);
}
