/* The real NVRTC and hipRTC, which need no GPU. */
#include "support/process.h"

#include "amd_code.h"
#include "base/os/os.h"
#include "targets.h"

static void check_signatures(const char *arch) {
    compile_target target = target_for(arch);
    image compiled;
    OK(compile_image(
        &target,
        AW_COMPILE_OPTIONS(.source =
                               "#include \"util/a.h\"\n"
                               "__device__ int table[4];\n"
                               "template <class T, unsigned N> __global__ void k(T, big, char,\n"
                               "    const float *__restrict__, double, colour) {}\n"
                               "extern \"C\" __global__ void none() { table[0] = helper(); }",
                           .kernels = AW_NAMES("k<unsigned long long, 3>", "none"),
                           .headers = AW_HEADERS({"util/a.h", "struct big { int x[9]; };\n"
                                                              "enum colour { RED };\n"
                                                              "int helper() { return 1; }"}),
                           .globals = AW_NAMES("table"), .flags = AW_COMPILE_FAST_MATH),
        &compiled));
    assert_int_equal(compiled.symbols[0].arg_count, 6);
    assert_memory_equal(compiled.symbols[0].arg_sizes, ((uint32_t[]){8, 36, 1, 8, 8, 4}), 24);
    assert_string_equal(compiled.symbols[0].arg_types, "i?ipfi");
    assert_int_equal(compiled.symbols[1].arg_count, 0);
    assert_string_equal(compiled.symbols[1].link_name, "none");
    assert_string_equal(compiled.symbols[2].link_name, "table");
    if (target.backend == AW_BACKEND_HIP) check_amd_metadata(&target, &compiled);
    image_free(&compiled);
}

TEST(nvrtc_tells_signatures) { check_signatures("sm_90"); }
TEST(hiprtc_tells_signatures) { check_signatures("gfx942"); }

static const char warp_source[] = "extern \"C\" __global__ void shuffle(int *x) {\n"
                                  "    x[1] = __shfl_down_sync(0xffffffff, x[threadIdx.x], 1); }\n"
                                  "extern \"C\" __global__ void ballot(unsigned long long *x) {\n"
                                  "    *x = __ballot_sync(0xffffffff, threadIdx.x > 40); }";

/* `instructions` must come in this order. Another release of the compiler may choose others. */
static void check_code(const char *arch, const char *kernel, const char *const *instructions) {
    if (!os_environment("ANYWARP_TEST_HIP_ROOT"))
        skip_for_lack_of("ANYWARP_TEST_HIP_ROOT does not name an install of HIP 6.3");
    compile_target target = target_for(arch);
    image compiled;
    OK(compile_image(
        &target,
        AW_COMPILE_OPTIONS(.source = warp_source, .kernels = AW_NAMES("shuffle", "ballot")),
        &compiled));
    for (const char *rest = disassemble_amd_kernel(&target, &compiled, kernel); *instructions;
         rest = strstr(rest, *instructions++))
        CONTAINS(rest, *instructions);
    image_free(&compiled);
}

TEST(hiprtc_fuses_unless_told_not_to) {
    compile_target target = target_for("gfx942");
    for (int may_fuse = 0; may_fuse < 2; may_fuse++) {
        image compiled;
        OK(compile_image(
            &target,
            AW_COMPILE_OPTIONS(
                    .source =
                        "extern \"C\" __global__ void k(float *x) { *x = x[0] * x[1] + x[2]; }",
                    .kernels = AW_NAMES("k"), .flags = may_fuse ? 0 : AW_COMPILE_NO_FUSION),
            &compiled));
        CONTAINS(disassemble_amd_kernel(&target, &compiled, "k"), may_fuse ? "v_fma" : "v_mul_f32");
        image_free(&compiled);
    }
}

/* The lane's number takes in the upper half, and the last lane, which keeps its value, is 63. */
TEST(hiprtc_shuffles_across_64_lanes) {
    check_code("gfx942", "shuffle",
               AW_NAMES("v_mbcnt_hi_u32_b32", "v_cmp_ne_u32_e32 vcc, 63", "ds_bpermute_b32"));
}

TEST(hiprtc_shuffles_across_32_lanes) {
    check_code("gfx1201", "shuffle",
               AW_NAMES("v_mbcnt_lo_u32_b32", "v_cmp_ne_u32_e32 vcc_lo, 31", "ds_bpermute_b32"));
}

/* The votes fill a pair of registers, and a 32-bit mask keeps both. */
TEST(hiprtc_counts_64_votes) {
    check_code("gfx942", "ballot",
               AW_NAMES("v_cmp_lt_u32_e64 s[2:3], 40", "v[0:1], s[2:3]", "global_store_dwordx2"));
}

TEST(hiprtc_counts_32_votes) {
    check_code("gfx1201", "ballot",
               AW_NAMES("v_cmp_lt_u32_e32 vcc_lo, 40", "v0, vcc_lo", "global_store_b64"));
}

static aw_status compile_source(const compile_target *target, const char *source, image *compiled) {
    return compile_image(target, AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("k")),
                         compiled);
}

static void check_error(const char *arch, const char *source, const char *words) {
    compile_target target = target_for(arch);
    image compiled;
    FAILS(AW_ERROR_COMPILE, words, compile_source(&target, source, &compiled));
}

static const char fine[] = "__global__ void k() {}", broken[] = "\n\n__global__ void k() { oops; }";

TEST(nvrtc_errors_have_the_users_lines) { check_error("sm_90", broken, "kernel.cu(3)"); }
TEST(hiprtc_errors_have_the_users_lines) { check_error("gfx942", broken, "kernel.cu:3:"); }
TEST(nvrtc_names_the_targets_it_knows) { check_error("sm_999", fine, " sm_90"); }
TEST(hiprtc_crashing_on_a_target_is_an_error) { check_error("gfx9999", fine, "gfx9999"); }

TEST(hiprtc_aborting_on_a_builtin_is_an_error) {
    check_error("gfx1100",
                "typedef float four __attribute__((ext_vector_type(4)));\n"
                "__global__ void k(four *c) {\n"
                "    *c = __builtin_amdgcn_mfma_f32_16x16x4f32(1, 2, *c, 0, 0, 0); }",
                "gfx1100");
}

TEST(nvrtc_gives_ptx_for_a_gpu_newer_than_itself) {
    compile_target target = target_for("sm_999");
    target.is_for_this_machine = true;
    image compiled;
    OK(compile_source(&target, fine, &compiled));
    CONTAINS(compiled.target, "compute_");
    CONTAINS(compiled.code, ".entry");
    image_free(&compiled);
}

TEST(nvrtc_gives_machine_code_where_it_can) {
    compile_target target = target_for("sm_90");
    target.is_for_this_machine = true;
    image compiled;
    OK(compile_source(&target, fine, &compiled));
    assert_string_equal(compiled.target, "sm_90");
    assert_memory_equal(compiled.code, "\177ELF", 4);
    image_free(&compiled);
}

TEST(nvrtc_names_the_targets_it_knows_to_a_gpu_that_is_too_old) {
    compile_target target = target_for("sm_35");
    target.is_for_this_machine = true;
    FAILS(AW_ERROR_COMPILE, "sm_35. It knows sm_", compile_source(&target, fine, &(image){0}));
}

/* In this order, since the first compiler that suits a driver is kept. */
TEST(nvrtc_may_be_older_than_the_driver_but_not_newer) {
    compile_target target = target_for("sm_90");
    image compiled;
    target.runtime_major = 11;
    FAILS(AW_ERROR_VERSION, "but the driver is of CUDA 11",
          compile_source(&target, fine, &compiled));
    target.runtime_major = 99;
    OK(compile_source(&target, fine, &compiled));
    image_free(&compiled);
}
