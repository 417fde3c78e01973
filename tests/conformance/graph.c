#include "conformance/conformance.h"

#include "base/os/os.h"

static const char source[] =
    "__global__ void step(unsigned *x, unsigned digit) { *x = *x * 10 + digit; }";

static void step(aw_stream *on, aw_kernel *kernel, unsigned *x, unsigned digit) {
    OK(aw_launch(on, kernel, AW_SHAPE(.grid = {1}, .block = {1}), AW_ARGS(x, digit)));
}

static void begin(aw_stream *captured) {
    NEEDS(aw_device_supports(device, AW_FEATURE_GRAPHS));
    OK(aw_capture_begin(captured));
}

static aw_graph *end(aw_stream *captured) {
    aw_graph *graph;
    OK(aw_capture_end(captured, &graph));
    return graph;
}

static unsigned value_of(const unsigned *x) { return *(unsigned *)download(x, sizeof *x); }
static unsigned *zero(void) { return upload(&(unsigned){0}, sizeof(unsigned)); }
static void count_call(void *calls) { ++*(int *)calls; }

TEST(graph_runs_only_when_launched_and_reads_memory_then) {
    NEEDS(aw_device_supports(device, AW_FEATURE_HOST_FUNCTIONS));
    aw_kernel *kernel = kernel_of(source, "step");
    unsigned *x = zero(), *input = memory_of_kind(AW_MEMORY_PINNED, sizeof *x);
    unsigned *output = host_memory(sizeof *x);
    uint64_t *wide = memory_of_kind(AW_MEMORY_DEVICE, 5 * sizeof *wide), pattern = 0x100000002;
    int calls = 0;
    begin(stream);
    OK(aw_copy_async(stream, x, input, sizeof *x));
    step(stream, kernel, x, 1);
    step(stream, kernel, x, 2);
    OK(aw_fill_async(stream, wide, &pattern, sizeof pattern, 5));
    OK(aw_stream_call(stream, count_call, &calls));
    OK(aw_copy_async(stream, output, x, sizeof *x));
    aw_graph *graph = end(stream);
    assert_int_equal(value_of(x) + *output + (unsigned)calls, 0);

    for (int round = 1; round <= 3; round++) {
        *input = (unsigned)round;
        OK(aw_graph_launch(stream, graph));
        OK(aw_stream_wait(stream));
        assert_int_equal(*output, round * 100 + 12);
        assert_int_equal(calls, round);
    }
    assert_int_equal(*(uint64_t *)download(&wide[4], sizeof *wide), pattern);
    aw_graph_destroy(graph);
}

TEST(graph_takes_in_streams_that_wait_for_its_events) {
    aw_kernel *kernel = kernel_of(source, "step");
    unsigned *x = zero(), *y = zero();
    aw_stream *side;
    aw_event *event;
    OK(aw_stream_create(device, NULL, &side));
    OK(aw_event_create(device, NULL, &event));
    begin(stream);
    step(stream, kernel, x, 1);
    OK(aw_event_record(event, stream));
    assert_true(aw_stream_is_captured(stream) && !aw_stream_is_captured(side));
    OK(aw_stream_wait_event(side, event));
    assert_true(aw_stream_is_captured(side));
    step(side, kernel, x, 2);
    OK(aw_event_record(event, side));
    step(side, kernel, y, 7); /* nothing waits for this but the graph's end */
    OK(aw_stream_wait_event(stream, event));
    step(stream, kernel, x, 3);
    aw_graph *graph = end(stream);
    assert_false(aw_stream_is_captured(stream) || aw_stream_is_captured(side));

    OK(aw_event_wait(event));
    step(side, kernel, y, 5);
    OK(aw_graph_launch(side, graph));
    OK(aw_graph_launch(side, graph));
    aw_graph_destroy(graph);
    assert_int_equal(value_of(x), 123123);
    assert_int_equal(value_of(y), 577);
    aw_event_destroy(event);
    aw_stream_destroy(side);
}

TEST(graph_outlives_its_module_and_its_streams) {
    aw_module *module;
    aw_stream *first, *second;
    aw_event *event;
    unsigned *x = zero();
    kernel_of(source, "step");
    OK(aw_module_compile(device, AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("step")),
                         &module));
    aw_kernel *kernel = kernel_in(module, "step");
    OK(aw_stream_create(device, NULL, &first));
    OK(aw_stream_create(device, NULL, &second));
    OK(aw_event_create(device, NULL, &event));
    begin(first);
    step(first, kernel, x, 4);
    OK(aw_event_record(event, first));
    OK(aw_stream_wait_event(second, event));
    step(second, kernel, x, 2);
    aw_stream_destroy(second);
    aw_module_destroy(module);
    aw_graph *graph = end(first);
    aw_event_destroy(event);
    aw_stream_destroy(first);
    OK(aw_graph_launch(stream, graph));
    assert_int_equal(value_of(x), 42);
    aw_graph_destroy(graph);
}

/* Long and thin, so that a vendor's BLAS splits the sum in its workspace. */
enum { SIDE = 32, DEPTH = 16384, RESULTS = SIDE * SIDE };

static aw_graph *capture_product(const float *ones, float alpha, float *c) {
    begin(stream);
    OK(aw_sgemm(stream, AW_TRANS, AW_NO_TRANS, SIDE, SIDE, DEPTH, alpha, ones, DEPTH, ones, DEPTH,
                1, c, SIDE));
    return end(stream);
}

TEST(graph_keeps_its_own_blas_scratch) {
    NEEDS(aw_gemm_supports(device, AW_FORMAT_FP32));
    float *ones = memory_of_kind(AW_MEMORY_DEVICE, sizeof(float[SIDE * DEPTH]));
    float *c = upload(host_memory(sizeof(float[3 * RESULTS])), sizeof(float[3 * RESULTS]));
    OK(aw_fill(stream, ones, &(float){1}, sizeof *ones, (size_t)SIDE * DEPTH));
    aw_graph *graphs[] = {capture_product(ones, 1, c), capture_product(ones, 2, c + RESULTS),
                          capture_product(ones, 3, c)};
    aw_graph_destroy(graphs[0]);
    aw_stream *other;
    OK(aw_stream_create(device, NULL, &other));
    int rounds = is_interpreted() ? 1 : 8;
    for (int i = 0; i < rounds; i++) {
        OK(aw_graph_launch(other, graphs[1]));
        OK(aw_graph_launch(stream, graphs[2]));
        OK(aw_sgemm(stream, AW_TRANS, AW_NO_TRANS, SIDE, SIDE, DEPTH, 4, ones, DEPTH, ones, DEPTH,
                    1, c + 2 * RESULTS, SIDE));
    }
    aw_stream_destroy(other);
    aw_graph_destroy(graphs[1]);
    aw_graph_destroy(graphs[2]);
    const float *got = download(c, sizeof(float[3 * RESULTS])), alphas[] = {3, 2, 4};
    for (int i = 0; i < 3 * RESULTS; i++)
        assert_true(got[i] == (float)(rounds * DEPTH) * alphas[i / RESULTS]);
}

static void *allocate_and_free(void *outcome) {
    void *memory;
    aw_status *status = outcome;
    *status = aw_alloc(device, AW_MEMORY_DEVICE, 1 << 20, &memory);
    if (*status == AW_OK) *status = aw_free(device, memory);
    return NULL;
}

TEST(graph_capture_survives_misuse_and_other_threads) {
    aw_kernel *kernel = kernel_of(source, "step");
    unsigned *x = zero(), host;
    aw_event *inside, *outside;
    aw_graph *none;
    bool done;
    OK(aw_event_create(device, NULL, &inside));
    OK(aw_event_create(device, NULL, &outside));
    OK(aw_event_record(outside, stream));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "no capture", aw_capture_end(stream, &none));
    begin(stream);
    aw_graph *empty = end(stream);

    begin(stream);
    step(stream, kernel, x, 1);
    OK(aw_event_record(inside, stream));
#define REFUSED(call) FAILS(AW_ERROR_INVALID_ARGUMENT, "being captured", call)
    REFUSED(aw_capture_begin(stream));
    REFUSED(aw_stream_wait(stream));
    REFUSED(aw_stream_query(stream, &done));
    REFUSED(aw_copy(stream, &host, x, sizeof host));
    REFUSED(aw_fill(stream, x, "9", 1, 1));
    REFUSED(aw_event_wait(inside));
    REFUSED(aw_event_query(inside, &done));
    REFUSED(aw_stream_wait_event(stream, outside));
    REFUSED(aw_graph_launch(stream, empty));
    REFUSED(aw_device_wait(device));
    os_thread thread;
    aw_status freed;
    assert_int_equal(os_thread_start(allocate_and_free, &freed, &thread), 0);
    os_thread_join(thread);
    assert_int_equal(freed, AW_OK);
    step(stream, kernel, x, 2);
    aw_graph *graph = end(stream);

    OK(aw_graph_launch(stream, empty));
    OK(aw_graph_launch(stream, graph));
    assert_int_equal(value_of(x), 12);
    aw_graph_destroy(graph);
    aw_graph_destroy(empty);
    aw_event_destroy(inside);
    aw_event_destroy(outside);
}

TEST(graph_capture_ends_with_its_stream) {
    aw_kernel *kernel = kernel_of(source, "step");
    unsigned *x = zero();
    aw_stream *doomed;
    OK(aw_stream_create(device, NULL, &doomed));
    begin(doomed);
    step(doomed, kernel, x, 1);
    aw_stream_destroy(doomed);
    OK(aw_device_wait(device));
    assert_int_equal(value_of(x), 0);
}

/* HIP does not capture its own pitched copy: it runs it at once. */
TEST(graph_captures_pitched_copies_and_narrow_fills) {
    NEEDS(aw_device_supports(device, AW_FEATURE_PITCHED_COPIES));
    const char blank[] = "........";
    char *to = upload(blank, sizeof blank), *from = upload("abcdefgh", 8);
    begin(stream);
    OK(aw_fill_async(stream, from, "x", 1, 1));
    OK(aw_fill_async(stream, from + 4, "yz", 2, 1));
    OK(aw_copy_2d_async(stream, to, 3, from, 4, 2, 2));
    aw_graph *graph = end(stream);
    assert_string_equal(download(to, sizeof blank), blank);
    OK(aw_graph_launch(stream, graph));
    assert_string_equal(download(to, sizeof blank), "xb.yz...");
    aw_graph_destroy(graph);
}
