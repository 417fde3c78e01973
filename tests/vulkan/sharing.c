/* Vulkan fills a buffer, our kernel changes it, and Vulkan reads it back. */
#include "renderer.h"

#include "base/os/os.h"

#include <stdatomic.h>
#include <unistd.h>

/* Only the middle of the buffer is imported. */
enum { MARGIN_WORDS = 1000, IMPORTED_WORDS = BUFFER_WORDS - 2 * MARGIN_WORDS, ROUNDS = 4 };

static const char source[] = "__global__ void change(unsigned *words, unsigned count) {\n"
                             "    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "    if (i < count) words[i] = 3 * words[i] + i;\n"
                             "}\n";

static struct {
    aw_device *device;
    aw_stream *stream;
    aw_module *module;
    aw_kernel *kernel;
    aw_external_memory *memory;
    aw_semaphore *filled, *changed;
} ours;

static void need(aw_feature feature) {
    if (aw_device_supports(ours.device, feature) != AW_OK) skip_because("%s", aw_last_error());
}

static void change(void) {
    OK(aw_launch(ours.stream, ours.kernel,
                 AW_SHAPE(.grid = {divide_up(IMPORTED_WORDS, 256)}, .block = {256}),
                 AW_ARGS(aw_external_memory_pointer(ours.memory), (unsigned)IMPORTED_WORDS)));
}

static void wait_for_stream(void) {
    double deadline = os_seconds() + PATIENCE_SECONDS;
    for (bool done = false; !done; os_sleep(0.001)) {
        if (os_seconds() > deadline) FAIL("the stream does not finish");
        OK(aw_stream_query(ours.stream, &done));
    }
}

static void share_buffer(bool is_dedicated) {
    OK(aw_device_open(vulkan_open()->id, &ours.device));
    need(AW_FEATURE_EXTERNAL_MEMORY);
    need(AW_FEATURE_COMPILER);
    OK(aw_stream_create(ours.device, NULL, &ours.stream));
    OK(aw_module_compile(ours.device,
                         AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("change")),
                         &ours.module));
    OK(aw_module_kernel(ours.module, "change", &ours.kernel));

    aw_external_memory_options options = renderer_start(is_dedicated);
    options.offset = MARGIN_WORDS * sizeof(uint32_t);
    options.bytes = IMPORTED_WORDS * sizeof(uint32_t);
    OK(aw_external_memory_import(ours.device, &options, &ours.memory));
    assert_int_equal(close(options.fd), 0);
    /* A first launch may wait for the whole device, so it must not come behind a semaphore. */
    change();
    wait_for_stream();
}

static VkSemaphore share_semaphore(aw_semaphore_kind kind, aw_semaphore **imported) {
    need(AW_FEATURE_EXTERNAL_SEMAPHORES);
    int fd;
    VkSemaphore exported = renderer_export_semaphore(kind, &fd);
    OK(aw_semaphore_import(ours.device, AW_SEMAPHORE_OPTIONS(.fd = fd, .kind = kind), imported));
    assert_int_equal(close(fd), 0);
    return exported;
}

static uint32_t word_of(uint32_t round) { return 0x01234567U * (round + 1); }

static void check_read_back(uint32_t round) {
    const uint32_t *words = renderer_wait();
    static uint32_t copy[BUFFER_WORDS]; /* single reads of uncached memory are very slow */
    memcpy(copy, words, sizeof copy);
    for (uint32_t i = 0; i < BUFFER_WORDS; i++) {
        uint32_t inside = i - MARGIN_WORDS;
        uint32_t expected = inside < IMPORTED_WORDS ? 3 * word_of(round) + inside : word_of(round);
        if (copy[i] != expected)
            FAIL("in round %u, word %u is %#x and not %#x", round, i, copy[i], expected);
    }
}

static void take_turns_on_the_host(bool is_dedicated) {
    share_buffer(is_dedicated);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        renderer_fill(word_of(round), VK_NULL_HANDLE, 0);
        renderer_wait();
        change();
        wait_for_stream();
        renderer_read_back(VK_NULL_HANDLE, 0);
        check_read_back(round);
    }
}

TEST(vulkan_shares_a_buffer) { take_turns_on_the_host(false); }
TEST(vulkan_shares_a_dedicated_buffer) { take_turns_on_the_host(true); }

TEST(vulkan_memory_takes_copies_and_fills) {
    share_buffer(true);
    uint32_t *words = aw_external_memory_pointer(ours.memory), last = 0;
    renderer_fill(7, VK_NULL_HANDLE, 0);
    renderer_wait();
    OK(aw_copy(ours.stream, &last, words + IMPORTED_WORDS - 1, sizeof last));
    assert_int_equal(last, 7);
    OK(aw_fill(ours.stream, words, &(uint32_t){8}, sizeof *words, 2));
    OK(aw_copy(ours.stream, words + 2, &(uint32_t){9}, sizeof *words));
    renderer_read_back(VK_NULL_HANDLE, 0);
    assert_memory_equal(renderer_wait() + MARGIN_WORDS - 1, ((uint32_t[]){7, 8, 8, 9, 7}), 20);
}

/* No wait is queued before its signal, so a failure at any step leaves nothing waiting. */
TEST(vulkan_takes_turns_by_binary_semaphores) {
    share_buffer(true);
    VkSemaphore filled = share_semaphore(AW_SEMAPHORE_BINARY, &ours.filled);
    VkSemaphore changed = share_semaphore(AW_SEMAPHORE_BINARY, &ours.changed);
    FAILS(AW_ERROR_INVALID_ARGUMENT, "binary", aw_semaphore_signal(ours.changed, ours.stream, 1));
    for (uint32_t round = 0; round < ROUNDS; round++) {
        renderer_fill(word_of(round), filled, 0);
        OK(aw_stream_wait_semaphore(ours.stream, ours.filled, 0));
        change();
        OK(aw_semaphore_signal(ours.changed, ours.stream, 0));
        renderer_read_back(changed, 0);
        check_read_back(round);
    }
}

/* Our half is queued first, and must not move until Vulkan's has run. */
TEST(vulkan_takes_turns_by_timeline_semaphores) {
    share_buffer(true);
    VkSemaphore filled = share_semaphore(AW_SEMAPHORE_TIMELINE, &ours.filled);
    VkSemaphore changed = share_semaphore(AW_SEMAPHORE_TIMELINE, &ours.changed);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint64_t value = 10 * (round + 1);
        OK(aw_stream_wait_semaphore(ours.stream, ours.filled, value));
        change();
        OK(aw_semaphore_signal(ours.changed, ours.stream, value + 5));
        os_sleep(0.02);
        bool done = true;
        OK(aw_stream_query(ours.stream, &done));
        assert_false(done);
        renderer_fill(word_of(round), filled, value);
        renderer_read_back(changed, value + 5);
        check_read_back(round);
    }
}

static _Atomic double test_began;

/* For a driver's call that has no timeout. The driver drops the work of a process that ends. */
static void *end_a_stuck_test(void *unused) {
    (void)unused;
    while (os_seconds() - test_began < 3 * PATIENCE_SECONDS) os_sleep(1);
    fputs("a test is stuck\n", stderr);
    alarm(5);
    renderer_release_waiters();
    os_sleep(2);
    _exit(1);
}

static int set_up(void **state) {
    (void)state;
    test_began = os_seconds();
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    renderer_release_waiters();
    if (ours.stream) wait_for_stream();
    aw_semaphore_destroy(ours.filled);
    aw_semaphore_destroy(ours.changed);
    aw_external_memory_destroy(ours.memory);
    aw_module_destroy(ours.module);
    aw_stream_destroy(ours.stream);
    aw_device_close(ours.device);
    memset(&ours, 0, sizeof ours);
    renderer_stop();
    vulkan_close();
    return 0;
}

int main(int argc, char **argv) {
    test_began = os_seconds();
    if (os_thread_start(end_a_stuck_test, NULL, NULL)) {
        fputs("no thread\n", stderr);
        return 1;
    }
    return run_registered_tests("vulkan", argc > 1 ? argv[1] : NULL, set_up, tear_down) != 0;
}
