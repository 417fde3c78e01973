/* The examples' kernels through the real NVRTC and hipRTC, which need no GPU. */
#include "runs.h"

#include "base/os/os.h"
#include "compile/compile.h"

#define SHARED_SOURCE(name) contents_of(SOURCE_DIR "/examples/least_squares/" name)

static void compile_both(compile_target target) {
    if (compiler_probe(&target) == AW_ERROR_NO_LIBRARY) skip_for_lack_of("%s", aw_last_error());
    for (const char *const *name = AW_NAMES("bundle_adjustment", "pose_graph"); *name; name++) {
        const char *model = contents_of(text_of("%s/examples/%s/model.cuh", SOURCE_DIR, *name));
        image compiled;
        OK(compile_image(
            &target,
            AW_COMPILE_OPTIONS(.source = SHARED_SOURCE("kernels.cu"),
                               .kernels = AW_NAMES("evaluate", "linearize", "assemble", "predict",
                                                   "subtract", "sum"),
                               .headers = AW_HEADERS(aw_blocks_header(), {"model.cuh", model},
                                                     {"terms.cuh", SHARED_SOURCE("terms.cuh")},
                                                     {"dual.cuh", SHARED_SOURCE("dual.cuh")})),
            &compiled));
        assert_memory_equal(compiled.code, "\177ELF", 4);
        image_free(&compiled);
    }
}

TEST(vendors_nvrtc_compiles_the_examples) {
    compile_both((compile_target){.backend = AW_BACKEND_CUDA, .arch = "sm_90", .warp_size = 32});
}

TEST(vendors_hiprtc_compiles_the_examples) {
    const char *root = os_environment("ANYWARP_TEST_HIP_ROOT");
    compile_both((compile_target){.backend = AW_BACKEND_HIP,
                                  .arch = "gfx942",
                                  .warp_size = 64,
                                  .runtime_folder = root ? text_of("%s/lib", root) : NULL});
}
