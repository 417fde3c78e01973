/* Usage: cholesky_inverse_tests [PATTERN [DEVICE [kernels]]]
 * With the last word, the CPU runs the GPUs' kernels. */
#include "trial.h"

aw_stream *stream;
uint64_t engine_flags;

static int tear_down(void **state) {
    (void)state;
    trial_end();
    release_fixtures();
    return 0;
}

static int run_on(const char *id, const char *pattern) {
    aw_device *device;
    if (aw_device_open(id, &device) != AW_OK || aw_stream_create(device, NULL, &stream) != AW_OK) {
        fprintf(stderr, "%s\n", aw_last_error());
        return 1;
    }
    int failures = run_registered_tests(id, pattern, NULL, tear_down);
    aw_stream_destroy(stream);
    aw_device_close(device);
    return failures;
}

int main(int argc, char **argv) {
    const char *pattern = argc > 1 ? argv[1] : NULL;
    if (argc > 3) engine_flags = AW_CHOLESKY_KERNELS;
    if (argc > 2) return run_on(argv[2], pattern) != 0;
    int failures = !aw_device_at(0);
    for (size_t i = 0; aw_device_at(i); i++) failures += run_on(aw_device_at(i)->id, pattern);
    return failures != 0;
}
