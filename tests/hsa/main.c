/* Runs the real HIP runtime over the stand-in: first the conformance suite's tests of the runtime,
 * and then the tests in this folder. A pattern as the argument picks other tests. */
#include "hsa/kernels.h"

#include "support/check.h"

#include <getopt.h>

int __real_main(int argc, char **argv), __wrap_main(int argc, char **argv);

/* The tests that are left out sample a texture, or need hipBLAS. Kernels are only noted from the
 * first "hip_" on, so that comes last. */
static const char *const subjects[] = {
    "@(device|memory|copy|pool|stream|event|external|module|texture_refuses)_*",
    "graph_!(keeps_the_textures_*|is_refused_once_memory_that_*|and_product_*)", "hip_*"};

static int run_on_each_gpu(const char *pattern) {
    int failures = 0;
    for (const char *const *id = AW_NAMES("hip:0", "hip:1"); *id; id++) {
        const char *arguments[] = {"hsa_tests", "--exclusive", "--device", *id, pattern, NULL};
        optind = 0;
        failures += __real_main(COUNT_OF(arguments) - 1, (char **)arguments);
    }
    return failures;
}

static int run(const char *pattern) {
    if (strncmp(pattern, "hip_", 4) == 0) note_kernels();
    return run_on_each_gpu(pattern);
}

int __wrap_main(int argc, char **argv) {
    setenv("ANYWARP_LIBRARY_PATH", HIP_LIBRARIES, true);
    if (argc > 1) return run(argv[1]) != 0;
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(subjects); i++) failures += run(subjects[i]);
    return failures != 0;
}
