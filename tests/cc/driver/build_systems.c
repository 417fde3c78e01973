#include "driver.h"

TEST(make_takes_the_toolkit_for_cuda_path) {
    enter_new_folder();
    PRINTS(TOOLKIT "\n", BUILD_DIR "/bin/anywarp", "cc", "--print-toolkit");
    SUCCEEDS(RUN("make", "-f", PROJECT "/Makefile", "VPATH=" PROJECT, "CUDA_PATH=" TOOLKIT));
    PRINTS("49\n2401\n", "./loader");
}

static void builds_with_cmake(const char *way) {
    enter_new_folder();
    const char *cmake = getenv("ANYWARP_TEST_CMAKE") ? getenv("ANYWARP_TEST_CMAKE") : "cmake";
    const char *const *environment =
        AW_NAMES(text_of("PATH=%s/bin:%s", TOOLKIT, getenv("PATH")),
                 text_of("CMAKE_PREFIX_PATH=%s", TOOLKIT), "CUDACXX", "HIPCXX");
    const char *project = PROJECT;
    SUCCEEDS(process_run(AW_NAMES(cmake, project, text_of("-DWAY=%s", way)), environment));
    SUCCEEDS(process_run(AW_NAMES(cmake, "--build", "."), environment));
    PRINTS("49\n", "./program");
}

TEST(cmake_enables_cuda) { builds_with_cmake("CUDA"); }
TEST(cmake_enables_hip) { builds_with_cmake("HIP"); }
TEST(cmake_finds_cuda_the_old_way) { builds_with_cmake("FindCUDA"); }
