/* Kernels that count on what a GPU does where C++ promises nothing. They are right everywhere, but
 * on the CPU a plain C++ compiler may refuse them, with a message that says why. */
#include "conformance/conformance.h"

enum { THREADS = 128 };

#define KERNEL "__global__ void k(int *out, int zero) { int t = threadIdx.x; "

static aw_status compile(const char *source, aw_module **module) {
    NEEDS(aw_device_supports(device, AW_FEATURE_COMPILER));
    return aw_module_compile(device, AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("k")),
                             module);
}

static int *launch(const char *source) {
    int *out = upload(host_memory(THREADS * sizeof(int)), THREADS * sizeof(int)), zero = 0;
    OK(aw_launch(stream, kernel_of(source, "k"), AW_SHAPE(.grid = {1}, .block = {THREADS}),
                 AW_ARGS(out, zero)));
    return out;
}

static void check_all(const int *out, int wanted) {
    const int *got = download(out, THREADS * sizeof(int));
    for (int t = 0; t < THREADS; t++) assert_int_equal(got[t], wanted);
}

static bool has_plain_compiler(void) {
    const char *probe =
        KERNEL "\n#if defined(AW_CPU) && !defined(__CUDA__)\nout[t] = 1;\n#endif\n}";
    return *(int *)download(launch(probe), sizeof(int));
}

static void check_gives_or_stops(const char *source, int wanted, const char *cause) {
    if (!has_plain_compiler()) {
        check_all(launch(source), wanted);
        return;
    }
    launch(source);
    FAILS(AW_ERROR_DEVICE_LOST, cause, aw_stream_wait(stream));
}

TEST(kernel_may_divide_by_zero) {
    check_gives_or_stops(KERNEL "out[t] = 100 / (t + zero); __syncthreads();"
                                "out[t] = t == 0 || out[t] == (int)(100.0 / t); }",
                         1, "divided an integer by zero");
}

TEST(kernel_casts_saturate) {
    check_gives_or_stops(KERNEL "float z = zero; out[t] = (int)(z / z) == 0 && "
                                "(int)3e9f == INT_MAX && (unsigned)-1.5 == 0 && "
                                "(int)(3e9f + z) == INT_MAX && (unsigned)(z - 5.5f) == 0; }",
                         1, "out of range");
}

TEST(kernel_lanes_part_in_two_calls_of_a_helper) {
    check_gives_or_stops(
        "__device__ int count() { return __popcll(__activemask()); }\n" KERNEL
        "__shared__ int few[128], many[128];"
        "if (t % 4 == zero) few[t] = 4 * count(); else atomicExch(many + t, count());"
        "out[t] = t % 4 ? many[t] / 3 * 4 : few[t]; }",
        (int)info->warp_size, "have parted");
}

TEST(kernel_lanes_meet_in_a_helper_above_the_branch) {
    const char *source =
        "__device__ int sum(int v) { for (int d = warpSize / 2; d; d /= 2)\n"
        "v += __shfl_xor_sync(0xffffffff, v, d); return v; }\n" KERNEL
        "int v = 1; if (t % 8 == zero) v += __activemask() != 0; out[t] = sum(v); }";
    int wanted = (int)info->warp_size / 8 * 9;
    if (info->warp_size == 32)
        check_all(launch(source), wanted);
    else
        check_gives_or_stops(source, wanted, "have parted");
}

/* The reduction of NVIDIA's samples counts on this. */
TEST(kernel_shuffle_from_an_absent_lane_gives_zero) {
    check_all(launch(KERNEL
                     "int v = t < 8 ? 3 + zero : 99; __shared__ int total;"
                     "if (t < 8) for (int d = 16; d; d /= 2) v += __shfl_down_sync(0xff, v, d);"
                     "if (t == 0) total = v; __syncthreads(); out[t] = total; }"),
              24);
}

TEST(kernel_may_shuffle_a_variable_that_only_one_lane_has_set) {
    check_all(launch("__device__ int first(int v) { return __shfl_sync(~0u, v, 0); }" KERNEL
                     "__shared__ int count; int before; count = zero; __syncthreads();"
                     "if (t % warpSize == 0) before = atomicAdd(&count, warpSize);"
                     "out[first(before) + t % warpSize] = 1; __syncthreads(); out[t] += count; }"),
              THREADS + 1);
}

TEST(kernel_fence_lets_one_lane_speak_for_its_warp) {
    if (has_plain_compiler()) skip_because("fibers do not run in lock-step");
    check_all(launch(KERNEL "__shared__ int s[128]; s[t] = zero; __syncthreads();"
                            "s[t] = 5; __threadfence_block();"
                            "if (t % 32 == 0) atomicAdd(&s[t + 31], 2);"
                            "__syncthreads(); out[t] = s[t | 31]; }"),
              7);
}

TEST(kernel_may_count_on_lock_step) {
    const char *source = KERNEL "\n__shared__ volatile int s[128]; s[t] = 1; __syncthreads();"
                                "if (t < 32) for (int d = 32; d; d /= 2) s[t] += s[t + d];"
                                "__syncthreads(); out[t] = s[0]; }";
    if (!has_plain_compiler()) {
        check_all(launch(source), 64);
        return;
    }
    aw_module *module;
    FAILS(AW_ERROR_COMPILE, "counts on lock-step", compile(source, &module));
    CONTAINS(aw_last_error(), "kernel.cu:2:");
}

TEST(kernel_shared_memory_is_never_constructed) {
    if (info->backend == AW_BACKEND_HIP) skip_because("hipRTC refuses these forms");
    check_all(launch("struct sum { int value = 9; };" KERNEL
                     "\n__device__ __shared__ int one;\n__shared__ sum s[128];\n"
                     "s[t].value = 4; one = 1; __syncthreads(); out[t] = s[t ^ 1].value + one; }"),
              5);
}

TEST(kernel_reads_a_clock) {
    if (info->backend != AW_BACKEND_CPU) skip_because("a GPU has its vendor's");
    check_all(
        launch(KERNEL "auto first = clock64(); out[t] = clock64() >= first; (void)clock(); }"), 1);
}

TEST(kernel_ballot_keeps_all_of_its_lanes) {
    check_all(launch(KERNEL "auto rest = __ballot_sync(~0u, 1); aw_lane_mask whole = rest;"
                            "rest &= rest - 1; whole &= ~rest;"
                            "if (rest && whole == 1) out[t] = __popc(rest) + 1; }"),
              (int)info->warp_size);
    if (info->warp_size == 32) return;
    aw_module *module;
    FAILS(AW_ERROR_COMPILE, "does not fit in 32 bits",
          compile(KERNEL "unsigned cut = __ballot_sync(~0u, 1); out[t] = cut; }", &module));
    FAILS(AW_ERROR_COMPILE, "does not fit in 32 bits",
          compile(KERNEL "out[t] = __popcll(__activemask() & ((1u << t) - 1)); }", &module));
}

TEST(kernel_may_bring_its_own_names) {
    if (info->backend == AW_BACKEND_HIP) skip_because("hipRTC has these names itself");
    check_all(launch("typedef long int64_t; typedef unsigned long uint32_t; const int half = 3;"
                     "enum { INT_MAX = 4, M_PI }; struct __half { int x; };" KERNEL
                     "out[t] = sizeof(int64_t) + sizeof(uint32_t) + half + INT_MAX + M_PI; }"),
              28);
    check_all(launch("#include <cuda_fp16.h>\ntypedef unsigned long uint64_t;" KERNEL
                     "out[t] = (uint64_t)half(7.5f + zero); }"),
              7);
}
