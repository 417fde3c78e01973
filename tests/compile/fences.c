/* A user's fences on MI300, as the real hipRTC compiles them. */
#include "support/check.h"

#include "amd_code.h"
#include "targets.h"

static fence_counts write_backs_in(const char *fence) {
    char source[512];
    snprintf(source, sizeof source,
             "__global__ void k(double *x, int *flag) {\n"
             "    x[threadIdx.x] *= 2; __syncthreads();\n"
             "    if (x[99] > 0 && threadIdx.x == 0) { %s; atomicAdd(flag, 1); }\n"
             "}",
             fence);
    compile_target target = target_for("gfx942");
    aw_compile_options options;
    image compiled;
    OK(compile_options_read(AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("k")),
                            &options));
    OK(compile_image(&target, &options, &compiled));
    fence_counts found = count_write_backs(
        disassemble_amd_kernel(&target, &compiled, compiled.symbols[0].link_name));
    image_free(&compiled);
    return found;
}

TEST(hiprtc_fences_wait_for_their_write_back) {
    for (const char *const *fence = AW_NAMES("__threadfence()", "::__threadfence_system()"); *fence;
         fence++) {
        fence_counts found = write_backs_in(*fence);
        assert_int_equal(found.all, 1);
        assert_int_equal(found.unawaited, 0);
    }
    assert_int_equal(write_backs_in("asm volatile(\"buffer_wbl2 sc1\" ::: \"memory\")").unawaited,
                     1);
}
