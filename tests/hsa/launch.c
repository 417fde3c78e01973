/* Real code objects in the real HIP, and the packets that it makes of our launches. */
#include "runtime/runtime.h"

#include "conformance/conformance.h"
#include "hsa/kernels.h"

#include <hsa/hsa_ext_amd.h>

static const char source[] =
    "struct triple { short x[3]; };\n"
    "__device__ int table[3] = {7, 8, 9};\n"
    "__constant__ double scale = 0.5;\n"
    "extern \"C\" __global__ void mixed(char c, double d, triple t, int *p, float f) {\n"
    "    __shared__ float fixed[100];\n"
    "    extern __shared__ float dynamic[];\n"
    "    fixed[threadIdx.x] = dynamic[threadIdx.y] = c + d * scale + t.x[1] + f;\n"
    "    __syncthreads();\n"
    "    *p = fixed[table[0]] + dynamic[table[1]];\n"
    "}\n"
    "extern \"C\" __global__ void __launch_bounds__(128) mark(int number) { table[2] = number; }";

enum { STATIC_SHARED_BYTES = 100 * sizeof(float) };

static const aw_compile_options recipe = {.struct_size = sizeof recipe,
                                          .source = source,
                                          .kernels = AW_NAMES("mixed", "mark"),
                                          .globals = AW_NAMES("table", "scale")};

static const aw_shape one_thread = {.grid = {1}, .block = {1}};

/* A kernel's arguments lie as a struct's fields do. */
typedef struct mixed_arguments {
    char c;
    double d;
    struct {
        short x[3];
    } t;
    int *p;
    float f;
} mixed_arguments;

static aw_status launch_mixed(aw_kernel *kernel, const aw_shape *shape,
                              const mixed_arguments *given) {
    return aw_launch(stream, kernel, shape,
                     AW_ARGS(given->c, given->d, given->t, given->p, given->f));
}

static int number_of(const stand_in_dispatch *mark) {
    int number;
    assert_string_equal(mark->kernel, "mark");
    memcpy(&number, mark->arguments, sizeof number);
    return number;
}

TEST(hip_packs_the_shape_and_the_arguments) {
    const mixed_arguments given = {'a', 2.5, {{1, 2, 3}}, memory_of_kind(AW_MEMORY_DEVICE, 4), -1};
    OK(launch_mixed(kernel_in(module_of(&recipe), "mixed"),
                    AW_SHAPE(.grid = {5, 6, 7}, .block = {8, 4, 2}, .shared_bytes = 1000), &given));
    const stand_in_dispatch *seen = take_dispatches(1);
    assert_string_equal(seen->kernel, "mixed");
    assert_int_equal(seen->gpu, info->ordinal);
    assert_memory_equal(seen->block, ((uint32_t[]){8, 4, 2}), sizeof seen->block);
    assert_memory_equal(seen->threads, ((uint32_t[]){5 * 8, 6 * 4, 7 * 2}), sizeof seen->threads);
    assert_int_equal(seen->shared_bytes, STATIC_SHARED_BYTES + 1000);

    mixed_arguments got;
    memcpy(&got, seen->arguments, sizeof got);
    assert_true(got.c == given.c && got.d == given.d && got.p == given.p && got.f == given.f);
    assert_memory_equal(&got.t, &given.t, sizeof got.t);
}

/* Whatever the front end lets through, HIP must take, and must not wrap round. */
TEST(hip_takes_launches_at_the_limits) {
    aw_module *module = module_of(&recipe);
    aw_kernel *mixed = kernel_in(module, "mixed");
    const mixed_arguments given = {0};
    size_t blocks = info->max_axis_threads / 1024;
    aw_shape most = {.grid = {blocks, info->max_grid[1], info->max_grid[2]},
                     .block = {1024},
                     .shared_bytes = info->max_shared_bytes - STATIC_SHARED_BYTES};
    OK(launch_mixed(mixed, &most, &given));
    const stand_in_dispatch *seen = take_dispatches(1);
    assert_int_equal(seen->threads[0], blocks * 1024);
    assert_int_equal(seen->threads[1], info->max_grid[1]);
    assert_int_equal(seen->threads[2], info->max_grid[2]);
    assert_int_equal(seen->shared_bytes, info->max_shared_bytes);

    most.shared_bytes++;
    FAILS(AW_ERROR_INVALID_ARGUMENT, "shared", launch_mixed(mixed, &most, &given));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "4294967295",
          launch_mixed(mixed, AW_SHAPE(.grid = {blocks + 1}, .block = {1024}), &given));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "128",
          aw_launch(stream, kernel_in(module, "mark"), AW_SHAPE(.grid = {1}, .block = {129}),
                    AW_ARGS(1)));
    take_dispatches(0);
}

TEST(hip_finds_variables_with_their_first_values) {
    aw_module *module = module_of(&recipe);
    int *table;
    double *scale;
    size_t bytes;
    OK(aw_module_global(module, "table", &table, &bytes));
    assert_int_equal(bytes, sizeof(int[3]));
    OK(aw_copy(stream, table + 1, &(int){80}, sizeof(int)));
    assert_memory_equal(download(table, bytes), ((int[]){7, 80, 9}), bytes);
    OK(aw_module_global(module, "scale", &scale, NULL));
    assert_true(*(double *)download(scale, sizeof *scale) == 0.5);
}

TEST(hip_gives_a_stream_of_high_priority_such_a_queue) {
    aw_kernel *mark = kernel_in(module_of(&recipe), "mark");
    aw_stream *urgent;
    OK(aw_stream_create(device, AW_STREAM_OPTIONS(.priority = 1), &urgent));
    OK(aw_launch(stream, mark, &one_thread, AW_ARGS(1)));
    assert_int_equal(take_dispatches(1)->priority, HSA_AMD_QUEUE_PRIORITY_NORMAL);
    OK(aw_launch(urgent, mark, &one_thread, AW_ARGS(2)));
    assert_int_equal(take_dispatches(1)->priority, HSA_AMD_QUEUE_PRIORITY_HIGH);
    aw_stream_destroy(urgent);
}

TEST(hip_replays_a_graphs_packets_as_they_were_captured) {
    aw_kernel *mark = kernel_in(module_of(&recipe), "mark");
    aw_graph *graph;
    OK(aw_capture_begin(stream));
    for (int number = 1; number <= 3; number++)
        OK(aw_launch(stream, mark, AW_SHAPE(.grid = {(size_t)number}, .block = {64}),
                     AW_ARGS(number)));
    OK(aw_capture_end(stream, &graph));
    take_dispatches(0);
    OK(aw_graph_launch(stream, graph));
    OK(aw_graph_launch(stream, graph));
    const stand_in_dispatch *seen = take_dispatches(6);
    for (int i = 0; i < 6; i++) {
        assert_int_equal(number_of(&seen[i]), i % 3 + 1);
        assert_int_equal(seen[i].threads[0], (i % 3 + 1) * 64);
        assert_int_equal(seen[i].gpu, info->ordinal);
    }
    aw_graph_destroy(graph);
}

TEST(hip_refuses_the_code_of_another_architecture) {
    compile_target other = device_target(device);
    other.arch = "gfx90a";
    other.warp_size = 64;
    image compiled;
    void *handle;
    OK(compile_image(&other, &recipe, &compiled));
    FAILS(AW_ERROR_BAD_IMAGE, "hipErrorNoBinaryForGpu",
          BACKEND(device, module_load, compiled.code, compiled.code_size, &handle));
    image_free(&compiled);
    kernel_in(module_of(&recipe), "mark");
}
