/* The Cholesky solver through the HIP path, at 64 lanes. */
#include "hip/harness.h"

TEST(cholesky_factors_and_solves) {
    const char *suite = BUILD_DIR "/bin/cholesky_tests";
    /* These are all in double, so that the kernels are compiled just once. */
    const char *chosen =
        "@(supernodes_that_*|supernodes_with_*|lifetime_*|repeats_on_two_streams_*)";
    process run = run_over_mocks(7, AW_NAMES(suite, "--device", "hip:1", "--size", "1", chosen),
                                 AW_NAMES("HIP_MOCK_DEVICES=gfx90a,gfx942"));
    EXITS(run, 0);
    CONTAINS(run.out, "HIP mock of gfx942");
}
