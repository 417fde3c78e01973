/* Compiling modules and launching their kernels. */
#include "conformance/conformance.h"

static const aw_shape one_thread = {.grid = {1}, .block = {1}};

TEST(kernel_runs_each_thread_once) {
    aw_kernel *kernel = kernel_of(
        "__global__ void count(unsigned *counts, unsigned *total) {\n"
        "    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);\n"
        "    unsigned own = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);\n"
        "    counts[block * blockDim.x * blockDim.y * blockDim.z + own] += gridDim.z;\n"
        "    atomicAdd(total, 1u);\n"
        "}",
        "count");
    enum { threads = 11 * 7 * 5 * 9 * 4 * 3, bytes = (threads + 1) * sizeof(unsigned) };
    unsigned *counts = upload(host_memory(bytes), bytes);
    OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {11, 7, 5}, .block = {9, 4, 3}),
                 AW_ARGS(counts, counts + threads)));
    counts = download(counts, bytes);
    for (size_t i = 0; i < threads; i++) assert_int_equal(counts[i], 5);
    assert_int_equal(counts[threads], threads);
}

TEST(kernel_takes_arguments_of_every_shape) {
    aw_kernel *kernel =
        kernel_of("struct big { char tag; double values[40]; };\n"
                  "extern \"C\" __global__ void take(char c, double *out, short s, const big b,\n"
                  "                                  float4 v, bool flag, long long wide) {\n"
                  "    *out = c + s + b.tag + b.values[39] + v.w + flag + wide;\n"
                  "}",
                  "take");
    struct {
        char tag;
        double values[40];
    } big = {4, {[39] = 8}};
    struct {
        float x, y, z, w;
    } vector = {0, 0, 0, 16};
    double *out = memory_of_kind(AW_MEMORY_DEVICE, sizeof *out);
    OK(aw_launch(stream, kernel, &one_thread,
                 AW_ARGS((char)1, out, (short)2, big, vector, (bool)true, 1ll << 40)));
    assert_true(*(double *)download(out, sizeof *out) == 32 + 0x1p40);
}

TEST(kernel_templates_headers_defines_and_globals) {
    aw_module *module = module_of(
        AW_COMPILE_OPTIONS(.source = "\xef\xbb\xbf#include \"util/scale.h\"\r\n"
                                     "namespace ns {\r\n"
                                     "__device__ int calls;\r\n"
                                     "__constant__ float table[3] = {1, 2, 3};\r\n"
                                     "template <class U, int M> __global__ void get(U *out) {\r\n"
                                     "    *out = scale(table[M]) + ON; calls++;\r\n"
                                     "}\r\n"
                                     "} // no newline after this",
                           .kernels = AW_NAMES("ns::get<float, 1>", "ns::get<unsigned int, 2>"),
                           .headers =
                               AW_HEADERS({"util/scale.h", "#pragma once\n#include \"factor.h\"\n"
                                                           "__device__ float scale(float x) {\n"
                                                           "    return x * factor; }"},
                                          {"factor.h", "constexpr int factor = TWICE(T);"}),
                           .defines = AW_NAMES("T=2 + 3", "ON", "TWICE(x)=(2 * (x))"),
                           .globals = AW_NAMES("ns::calls", "ns::table"),
                           .flags = AW_COMPILE_FAST_MATH));
    float *table;
    int *calls;
    size_t bytes;
    OK(aw_module_global(module, "ns::calls", &calls, NULL));
    OK(aw_module_global(module, "ns::table", &table, &bytes));
    assert_int_equal(bytes, 3 * sizeof *table);
    OK(aw_copy(stream, table + 2, &(float){7}, sizeof *table));

    void *out = memory_of_kind(AW_MEMORY_DEVICE, 4);
    OK(aw_launch(stream, kernel_in(module, "ns::get<float,1>"), &one_thread, AW_ARGS(out)));
    assert_true(*(float *)download(out, 4) == 21);
    OK(aw_launch(stream, kernel_in(module, "ns::get<unsigned int, 2>"), &one_thread, AW_ARGS(out)));
    assert_int_equal(*(unsigned *)download(out, 4), 71);
    assert_int_equal(*(int *)download(calls, sizeof *calls), 2);
    aw_kernel *kernel;
    FAILS(AW_ERROR_NOT_FOUND, "ns::get<float, 1>", aw_module_kernel(module, "other", &kernel));
    FAILS(AW_ERROR_NOT_FOUND, "ns::calls", aw_module_global(module, "calls", &calls, NULL));
}

TEST(kernel_without_fusion_rounds_twice) {
    aw_module *module = module_of(
        AW_COMPILE_OPTIONS(.source = "__global__ void k(float *x) { *x = x[0] * x[1] + x[2]; }",
                           .kernels = AW_NAMES("k"), .flags = AW_COMPILE_NO_FUSION));
    float *x = upload((float[]){1 + 0x1p-13f, 1 - 0x1p-13f, -1}, sizeof(float[3]));
    OK(aw_launch(stream, kernel_in(module, "k"), &one_thread, AW_ARGS(x)));
    assert_true(*(float *)download(x, sizeof *x) == 0); /* fused, it is -0x1p-26 */
}

TEST(kernel_modules_do_not_share_variables) {
    const aw_compile_options *options =
        AW_COMPILE_OPTIONS(.source = "__device__ int x = 3; __global__ void bump() { x++; }",
                           .kernels = AW_NAMES("bump"), .globals = AW_NAMES("x"));
    aw_module *modules[] = {module_of(options), module_of(options)};
    OK(aw_launch(stream, kernel_in(modules[0], "bump"), &one_thread, NULL));
    for (int i = 0; i < 2; i++) {
        int *x;
        OK(aw_module_global(modules[i], "x", &x, NULL));
        assert_int_equal(*(int *)download(x, sizeof *x), 4 - i);
    }
}

/* NVRTC writes "file(3)", and the others "file:3". */
static void check_error_at(const aw_compile_options *options, const char *file, int line) {
    aw_module *module;
    FAILS(AW_ERROR_COMPILE, "oops", aw_module_compile(device, options, &module));
    assert_null(module);
    char place[64];
    snprintf(place, sizeof place, info->backend == AW_BACKEND_CUDA ? "%s(%d)" : "%s:%d:", file,
             line);
    CONTAINS(aw_last_error(), place);
}

TEST(kernel_compile_errors_have_the_users_lines) {
    NEEDS(aw_device_supports(device, AW_FEATURE_COMPILER));
    check_error_at(AW_COMPILE_OPTIONS(.source = "extern __shared__\nint a[];\n"
                                                "__global__ void k() { oops; }",
                                      .name = "mine.cu", .kernels = AW_NAMES("k"),
                                      .defines = AW_NAMES("A", "B")),
                   "mine.cu", 3);
    check_error_at(AW_COMPILE_OPTIONS(.source = "#include \"a.h\"\n__global__ void k() {}",
                                      .kernels = AW_NAMES("k"),
                                      .headers = AW_HEADERS({"a.h", "\noops x;"})),
                   "a.h", 2);
    aw_module *module;
    FAILS(AW_ERROR_COMPILE, "absent",
          aw_module_compile(
              device,
              AW_COMPILE_OPTIONS(.source = "__global__ void k() {}", .kernels = AW_NAMES("absent")),
              &module));
}

TEST(kernel_bad_compile_options_are_named) {
    aw_module *module;
#define REFUSED(words, ...)                 \
    FAILS(AW_ERROR_INVALID_ARGUMENT, words, \
          aw_module_compile(device, AW_COMPILE_OPTIONS(__VA_ARGS__), &module))
#define VALID .source = "", .kernels = AW_NAMES("k")
    REFUSED("source", .kernels = AW_NAMES("k"));
    REFUSED("kernels", .source = "");
    REFUSED("one line", VALID, .defines = AW_NAMES("A=1\nB"));
    REFUSED("NAME=value", VALID, .defines = AW_NAMES("-DA=1"));
    REFUSED("../a.h", VALID, .headers = AW_HEADERS({"../a.h", ""}));
    REFUSED("/a.h", VALID, .headers = AW_HEADERS({"/a.h", ""}));
    REFUSED("twice", VALID, .headers = AW_HEADERS({"a.h", ""}, {"a.h", ""}));
    REFUSED("flag", VALID, .flags = 1u << 30);
}

TEST(kernel_bad_launches_are_errors) {
    aw_kernel *k = kernel_of("__global__ void k(int *x, long long n) { *x = n; }", "k");
    int *x = upload(&(int){0}, sizeof *x);
#define BAD_LAUNCH(words, shape, args) \
    FAILS(AW_ERROR_INVALID_ARGUMENT, words, aw_launch(stream, k, shape, args))
    BAD_LAUNCH("takes 2 arguments", &one_thread, NULL);
    BAD_LAUNCH("given 1", &one_thread, AW_ARGS(x));
    BAD_LAUNCH("given 3", &one_thread, AW_ARGS(x, 1ll, 2));
    BAD_LAUNCH("argument 2 has 4 bytes", &one_thread, AW_ARGS(x, 1));
    const aw_arg *good = AW_ARGS(x, 9ll);
    BAD_LAUNCH("grid[0] is 0", AW_SHAPE(.block = {1}), good);
    BAD_LAUNCH("grid[0]", AW_SHAPE(.grid = {(1ull << 32) + 1}, .block = {1}), good);
    BAD_LAUNCH("grid[1]", AW_SHAPE(.grid = {1, info->max_grid[1] + 1}, .block = {1}), good);
    BAD_LAUNCH("block[0]", AW_SHAPE(.grid = {1}, .block = {info->max_block[0] + 1}), good);
    BAD_LAUNCH("2048 threads", AW_SHAPE(.grid = {1}, .block = {64, 32}), good);
    BAD_LAUNCH("shared_bytes",
               AW_SHAPE(.grid = {1}, .block = {1}, .shared_bytes = info->max_shared_bytes + 1),
               good);
    assert_int_equal(*(int *)download(x, sizeof *x), 0);
    OK(aw_launch(stream, k, &one_thread, good));
    assert_int_equal(*(int *)download(x, sizeof *x), 9);

    long long n = 11;
    FAILS(AW_ERROR_INVALID_ARGUMENT, "given 0", aw_launch_pointers(stream, k, &one_thread, NULL));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "argument 2 has no value",
          aw_launch_pointers(stream, k, &one_thread, (void *[]){&x, NULL}));
    OK(aw_launch_pointers(stream, k, &one_thread, (void *[]){&x, &n}));
    assert_int_equal(*(int *)download(x, sizeof *x), 11);
}

TEST(kernel_gets_all_of_the_shared_memory) {
    aw_kernel *kernel =
        kernel_of("__global__ void sum(unsigned *total, unsigned n) {\n"
                  "    extern __shared__ unsigned words[];\n"
                  "    for (unsigned i = threadIdx.x; i < n; i += 64) words[i] = i;\n"
                  "    __syncthreads();\n"
                  "    for (unsigned i = threadIdx.x; i < n; i += 64)\n"
                  "        atomicAdd(total, words[n - 1 - i]);\n"
                  "}",
                  "sum");
    unsigned n = (unsigned)(info->max_shared_bytes / 4), *total = upload(&(unsigned){0}, 4);
    OK(aw_launch(stream, kernel,
                 AW_SHAPE(.grid = {1}, .block = {64}, .shared_bytes = info->max_shared_bytes),
                 AW_ARGS(total, n)));
    assert_int_equal(*(unsigned *)download(total, 4), (unsigned)((uint64_t)n * (n - 1) / 2));
}

static void check_loses_the_cpu(const char *source, const char *words) {
    if (info->backend != AW_BACKEND_CPU) skip_because("a GPU would stay lost for the other tests");
    OK(aw_launch(stream, kernel_of(source, "k"), AW_SHAPE(.grid = {4}, .block = {64}), NULL));
    FAILS(AW_ERROR_DEVICE_LOST, words, aw_stream_wait(stream));
    void *pointer;
    FAILS(AW_ERROR_DEVICE_LOST, words, aw_alloc(device, AW_MEMORY_DEVICE, 1, &pointer));
}

TEST(kernel_assert_loses_the_device) {
    check_loses_the_cpu("__global__ void k() {\n__syncthreads(); assert(threadIdx.x < 9); }",
                        "kernel.cu:2: assert(threadIdx.x < 9)");
}

TEST(kernel_that_can_never_finish_loses_the_device) {
    if (info->warp_size != 32) skip_because("a wave of 64 lanes does not wait for its lanes");
    check_loses_the_cpu(
        "__global__ void k() { if (threadIdx.x) __syncthreads(); else __syncwarp(); }",
        "can never finish");
}
