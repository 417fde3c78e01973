/* Launches of compiled code with all the arguments in one buffer. */
#include "checks.h"

#include "compile/bundle.h"

static const aw_compile_options packed = {
    .struct_size = sizeof packed,
    .source =
        "struct pair { int a, b; };\n"
        "struct wide { long long a, b; };\n"
        "__global__ void scalars(int n, int *x) { *x = n; }\n"
        "__global__ void with_pair(int *x, int n, pair p) { *x = 100 * n + 10 * p.a + p.b; }\n"
        "__global__ void with_wide(char n, wide w, int *x) { *x = 100 * n + 10 * w.a + w.b; }\n",
    .kernels = AW_NAMES("scalars", "with_pair", "with_wide")};

typedef struct packed_arguments {
    struct {
        int n, *x;
    } scalars;
    struct {
        int *x, n, a, b;
    } with_pair;
    struct {
        char n;
        long long a, b;
        int *x;
    } with_wide;
} packed_arguments;

static CUresult launch_packed(CUmodule module, const char *name, void *arguments, size_t bytes) {
    CUfunction function;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     CU_LAUNCH_PARAM_END};
    WORKS(cuModuleGetFunction(&function, module, name));
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, NULL, extra);
}

/* A bundle for the CPU. In those of anywarp 0.1.0, nothing tells the alignments. */
static CUmodule packed_module(bool tells_alignments, packed_arguments *arguments) {
    void *bytes;
    size_t size;
    bundle opened;
    buffer rewritten = {0};
    OK(aw_bundle_compile(&packed, AW_NAMES("cpu"), &bytes, &size));
    OK(bundle_read(bytes, size, &opened));
    aw_bundle_free(bytes);
    for (image *each = opened.images; !tells_alignments && each < opened.images + opened.count;
         each++) {
        for (char *name; (name = memmem(each->code, each->code_size, "_alignments", 11));)
            *name = 'x';
        for (image_symbol *symbol = each->symbols; symbol < each->symbols + each->symbol_count;
             symbol++)
            memset(symbol->arg_alignments, 0, symbol->arg_count * sizeof *symbol->arg_alignments);
    }
    OK(bundle_write(opened.images, opened.count, &rewritten));
    CUmodule module;
    WORKS(cuModuleLoadData(&module, rewritten.bytes));
    buffer_free(&rewritten);
    bundle_free(&opened);
    int *x;
    WORKS(cudaMalloc((void **)&x, 3 * sizeof *x));
    WORKS(cudaMemset(x, 0, 3 * sizeof *x));
    *arguments = (packed_arguments){{7, x}, {x + 1, 1, 2, 3}, {4, 5, 6, x + 2}};
    return module;
}

static void expect_results(CUmodule module, const packed_arguments *arguments,
                           const int expected[3]) {
    int results[3];
    WORKS(cudaMemcpy(results, arguments->scalars.x, sizeof results, cudaMemcpyDeviceToHost));
    assert_memory_equal(results, expected, sizeof results);
    WORKS(cudaFree(arguments->scalars.x));
    WORKS(cuModuleUnload(module));
}

/* In with_pair, a double in the pair's place would start 4 bytes later, in a buffer as large. */
TEST(packed_arguments_of_a_bundle_lie_where_its_compiler_put_them) {
    packed_arguments all;
    CUmodule module = packed_module(true, &all);
    WORKS(launch_packed(module, "scalars", &all.scalars, sizeof all.scalars));
    WORKS(launch_packed(module, "with_pair", &all.with_pair, sizeof all.with_pair));
    WORKS(launch_packed(module, "with_wide", &all.with_wide, sizeof all.with_wide));
    REFUSES(CUDA_ERROR_INVALID_VALUE, "takes 16 bytes",
            launch_packed(module, "scalars", &all.scalars, 12));
    expect_results(module, &all, (int[]){7, 123, 456});
}

TEST(packed_arguments_with_only_sizes_known_are_aligned_unless_the_buffer_disagrees) {
    packed_arguments all;
    CUmodule module = packed_module(false, &all);
    WORKS(launch_packed(module, "scalars", &all.scalars, sizeof all));
    WORKS(launch_packed(module, "scalars", &all.scalars, sizeof all.scalars));
    REFUSES(CUDA_ERROR_INVALID_VALUE, "was given 12",
            launch_packed(module, "scalars", &all.scalars, 12));
    REFUSES(CUDA_ERROR_INVALID_VALUE, "was given 20",
            launch_packed(module, "with_pair", &all.with_pair, 20));
    REFUSES(CUDA_ERROR_NOT_SUPPORTED, "take 40 bytes, not 32",
            launch_packed(module, "with_wide", &all.with_wide, sizeof all.with_wide));
    REFUSES(CUDA_ERROR_NOT_SUPPORTED, "take 40 bytes, not 64",
            launch_packed(module, "with_wide", &all, 64));
    expect_results(module, &all, (int[]){7, 0, 0});
}
