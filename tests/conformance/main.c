/* Runs the conformance suite on each device. */
#include "conformance/conformance.h"

#include "base/os/os.h"

#include <getopt.h>
#include <stdatomic.h>

aw_device *device;
const aw_device_info *info;
aw_stream *stream;

static bool is_exclusive;

typedef struct belonging {
    struct belonging *next;
    void *host, *allocation;
    aw_module *module;
} belonging;

static belonging *belongings;

static belonging *add_belonging(void) {
    belonging *added = calloc(1, sizeof *added);
    if (!added) FAIL("out of memory");
    added->next = belongings;
    return belongings = added;
}

void needs_exclusive_use(const char *why) {
    if (info->backend != AW_BACKEND_CPU && !is_exclusive)
        skip_because("%s, which needs --exclusive on a GPU", why);
}

bool is_interpreted(void) {
    return info->backend == AW_BACKEND_HIP && os_environment("ANYWARP_TEST_AMD_TARGET");
}

void needs_speed(const char *why) {
    if (is_interpreted()) skip_because("%s, which is too much for the interpreter", why);
}

void *host_memory(size_t bytes) {
    void *memory = add_belonging()->host = calloc(bytes + !bytes, 1);
    if (!memory) FAIL("out of memory");
    return memory;
}

unsigned char *random_bytes(size_t count, uint64_t seed) {
    unsigned char *bytes = host_memory(count);
    for (size_t i = 0; i < count; i++) bytes[i] = (unsigned char)next_random(&seed);
    return bytes;
}

void *memory_of_kind(aw_memory_kind kind, size_t bytes) {
    belonging *owner = add_belonging();
    OK(aw_alloc(device, kind, bytes, &owner->allocation));
    return owner->allocation;
}

void *upload(const void *from, size_t bytes) {
    void *to = memory_of_kind(AW_MEMORY_DEVICE, bytes);
    OK(aw_copy(stream, to, from, bytes));
    return to;
}

void *download(const void *from, size_t bytes) {
    void *to = host_memory(bytes);
    OK(aw_copy(stream, to, from, bytes));
    return to;
}

aw_module *module_of(const aw_compile_options *options) {
    belonging *owner = add_belonging();
    aw_status status = aw_module_compile(device, options, &owner->module);
    if (status == AW_ERROR_NO_LIBRARY) skip_for_lack_of("%s", aw_last_error());
    OK(status);
    return owner->module;
}

aw_kernel *kernel_in(aw_module *module, const char *name) {
    aw_kernel *kernel;
    OK(aw_module_kernel(module, name, &kernel));
    return kernel;
}

aw_kernel *kernel_of(const char *source, const char *name) {
    return kernel_in(module_of(AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES(name))),
                     name);
}

static atomic_bool is_holding;

/* It gives up in the end, so that a call that wrongly waits fails a test and hangs nothing. */
static void wait_for_release(void *unused) {
    (void)unused;
    for (int i = 0; i < 10000 && is_holding; i++) os_sleep(0.001);
}

void hold_stream(aw_stream *held) {
    NEEDS(aw_device_supports(device, AW_FEATURE_HOST_FUNCTIONS));
    is_holding = true;
    OK(aw_stream_call(held, wait_for_release, NULL));
}

void release_streams(void) { is_holding = false; }

static int set_up(void **state) {
    (void)state;
    OK(aw_device_open(info->id, &device));
    OK(aw_stream_create(device, NULL, &stream));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    release_streams();
    aw_device_wait(device);
    while (belongings) {
        belonging *last = belongings;
        belongings = last->next;
        free(last->host);
        aw_free(device, last->allocation);
        aw_module_destroy(last->module);
        free(last);
    }
    aw_stream_destroy(stream);
    aw_device_close(device);
    return 0;
}

static int run_on(const char *id, const char *pattern) {
    aw_device *held;
    if (aw_device_open(id, &held) != AW_OK) {
        fprintf(stderr, "%s\n", aw_last_error());
        return 1;
    }
    info = aw_device_describe(held);
    printf("anywarp %s on %s: %s, %s, %d lanes %s\n", aw_version(), info->id, info->name,
           info->arch, info->warp_size, info->driver);
    /* A GPU is slow to reopen. The CPU is not, and gets over a failed kernel that way. */
    bool is_held = info->backend != AW_BACKEND_CPU;
    if (!is_held) aw_device_close(held);
    int failures = run_registered_tests(info->id, pattern, set_up, tear_down);
    if (is_held) aw_device_close(held);
    return failures;
}

static const char usage[] =
    "Usage: anywarp-conformance [--device ID] [--exclusive] [PATTERN]\n"
    "Tests anywarp on every device, or on the one named. PATTERN picks tests: 'gemm_*'.\n"
    "--exclusive adds the tests that may disturb other users of a GPU.\n";

int main(int argc, char **argv) {
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"exclusive", no_argument, NULL, 'x'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    const char *only = NULL;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h') {
            fputs(usage, stdout);
            return 0;
        }
        if (option == '?') {
            fputs(usage, stderr);
            return 2;
        }
        if (option == 'd') only = optarg;
        if (option == 'x') is_exclusive = true;
    }
    const char *pattern = argv[optind];
    if (only) return run_on(only, pattern) != 0;

    for (aw_backend backend = 0; aw_backend_name(backend); backend++)
        if (aw_backend_probe(backend) != AW_OK)
            printf("skipped %s: %s\n", aw_backend_name(backend), aw_last_error());
    int failures = !aw_device_at(0);
    for (size_t i = 0; aw_device_at(i); i++) failures += run_on(aw_device_at(i)->id, pattern);
    return failures != 0;
}
