/* Runs the solver's tests on each device. */
#include "cholesky/trial.h"

#include <getopt.h>

aw_device *device;
aw_stream *stream;
uint64_t engine_flags, first_seed;

static bool is_emulated(void) {
    return aw_device_describe(device)->backend == AW_BACKEND_CPU && engine_flags;
}

static enum { BY_DEVICE, SMALL, MEDIUM, LARGE } chosen_size;

int32_t scaled(int32_t small, int32_t medium, int32_t large) {
    if (chosen_size) return chosen_size == SMALL ? small : chosen_size == MEDIUM ? medium : large;
    if (is_emulated()) return small;
    return aw_device_describe(device)->backend == AW_BACKEND_CPU ? medium : large;
}

void skip_if_small(void) {
    if (scaled(true, false, false)) skip_because("it is left to the runs with larger problems");
}

static int set_up(void **state) {
    (void)state;
    OK(aw_stream_create(device, NULL, &stream));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    aw_graph *unfinished; /* if a test failed while capturing */
    if (aw_capture_end(stream, &unfinished) == AW_OK) aw_graph_destroy(unfinished);
    end_trials();
    aw_stream_destroy(stream);
    return 0;
}

static int run_on(const char *id, const char *pattern) {
    if (aw_device_open(id, &device) != AW_OK) {
        fprintf(stderr, "%s\n", aw_last_error());
        return 1;
    }
    const aw_device_info *info = aw_device_describe(device);
    printf("Cholesky on %s: %s, %d lanes%s\n", info->id, info->name, info->warp_size,
           is_emulated() ? ", with the GPUs' kernels" : "");
    int failures = run_registered_tests(info->id, pattern, set_up, tear_down);
    aw_device_close(device);
    return failures;
}

static const char usage[] =
    "Usage: cholesky_tests [--device ID] [--kernels] [--size 1|2|3] [--seed N] [PATTERN]\n"
    "Tests the solver on every device, or on the one named. PATTERN picks tests: 'solve_*'.\n"
    "--kernels runs the GPUs' kernels on the CPU.\n"
    "--size picks the problems' size: by default 1 with those, 2 on the CPU and 3 on a GPU.\n"
    "--seed draws other problems.\n";

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"device", required_argument, NULL, 'd'}, {"kernels", no_argument, NULL, 'k'},
        {"size", required_argument, NULL, 'm'},   {"seed", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},         {0}};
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
        if (option == 'k') engine_flags = AW_CHOLESKY_KERNELS;
        if (option == 'm') chosen_size = strtoul(optarg, NULL, 10) % (LARGE + 1);
        if (option == 's') first_seed = strtoull(optarg, NULL, 10) * 100000;
    }
    const char *pattern = argv[optind];
    if (only) return run_on(only, pattern) != 0;

    int failures = !aw_device_at(0);
    for (size_t i = 0; aw_device_at(i); i++) failures += run_on(aw_device_at(i)->id, pattern);
    return failures != 0;
}
