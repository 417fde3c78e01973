/* A graph never runs on memory or an object that has gone. */
#include "conformance/dense.h"

#include <anywarp/texture.h>

#define REFUSED(words, call) FAILS(AW_ERROR_INVALID_ARGUMENT, words, call)
#define ONE_THREAD AW_SHAPE(.grid = {1}, .block = {1})

static const char source[] = "struct view { long long size; double *start; };\n"
                             "__global__ void set(double *x) { *x = 1; }\n"
                             "__global__ void set_last(view x) { x.start[x.size - 1] = 1; }\n";

static void begin(void) {
    NEEDS(aw_device_supports(device, AW_FEATURE_GRAPHS));
    OK(aw_capture_begin(stream));
}

static aw_graph *end(void) {
    aw_graph *graph;
    OK(aw_capture_end(stream, &graph));
    return graph;
}

static double *allocate(void) {
    double *x;
    OK(aw_alloc(device, AW_MEMORY_DEVICE, sizeof(double[4]), &x));
    return x;
}

TEST(graph_is_refused_once_memory_that_it_uses_is_freed) {
    needs_blas();
    aw_module *module =
        module_of(AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("set", "set_last")));
    aw_kernel *set = kernel_in(module, "set"), *set_last = kernel_in(module, "set_last");
    double *kept = memory_of_kind(AW_MEMORY_DEVICE, sizeof(double[4]));
    for (int use = 0; use < 7; use++) {
        double *x = allocate(), *unused = allocate();
        struct {
            long long size;
            double *start;
        } view = {4, x};
        begin();
        switch (use) {
        case 0: OK(aw_fill_async(stream, x + 1, &(double){1}, sizeof *x, 1)); break;
        case 1: OK(aw_copy_async(stream, x, kept, sizeof *x)); break;
        case 2: OK(aw_copy_async(stream, kept, x, sizeof *x)); break;
        case 3: OK(aw_launch(stream, set, ONE_THREAD, AW_ARGS(x + 3))); break;
        case 4: OK(aw_launch(stream, set_last, ONE_THREAD, AW_ARGS(view))); break;
        case 5: OK(aw_daxpy(stream, 4, 2, x, 1, kept, 1)); break;
        default: OK(aw_dgeam(stream, 'N', 'N', 2, 2, 1, kept, 2, 0, unused, 2, x, 2));
        }
        aw_graph *graph = end();
        OK(aw_free(device, unused));
        OK(aw_graph_launch(stream, graph));
        OK(aw_free(device, x));
        x = allocate(); /* often at the same address */
        REFUSED("memory that was freed", aw_graph_launch(stream, graph));
        OK(aw_free(device, x));
        aw_graph_destroy(graph);
    }
}

TEST(graph_is_refused_if_its_memory_was_freed_during_the_capture) {
    double *x = allocate();
    begin();
    OK(aw_fill_async(stream, x, &(double){1}, sizeof *x, 1));
    OK(aw_free(device, x));
    aw_graph *graph = end();
    REFUSED("memory that was freed", aw_graph_launch(stream, graph));
    aw_graph_destroy(graph);
}

TEST(graph_is_refused_once_its_memory_has_gone_with_a_pool) {
    NEEDS(aw_device_supports(device, AW_FEATURE_POOLS));
    aw_pool *pool;
    double *x;
    OK(aw_pool_create(device, NULL, &pool));
    OK(aw_pool_alloc(pool, stream, sizeof *x, &x));
    begin();
    OK(aw_fill_async(stream, x, &(double){1}, sizeof *x, 1));
    aw_graph *graph = end();
    aw_pool_destroy(pool);
    REFUSED("memory that was freed", aw_graph_launch(stream, graph));
    aw_graph_destroy(graph);
}

TEST(graph_and_product_are_refused_once_their_csr_matrix_has_gone) {
    needs_blas();
    const int32_t *pattern = upload((int32_t[]){0, 1}, sizeof(int32_t[2]));
    double *x = upload((double[]){1, 0}, sizeof(double[2]));
    for (int frees_values = 0; frees_values < 2; frees_values++) {
        double *values = allocate();
        aw_csr *a;
        OK(aw_csr_create(stream,
                         AW_CSR_OPTIONS(.rows = 1, .columns = 1, .nonzeros = 1,
                                        .row_offsets = pattern, .column_indices = pattern,
                                        .values = values),
                         &a));
        REFUSED("overlap values", aw_dcsrmv(stream, 'N', 1, a, x, 0, values));
        NEEDS(aw_dcsrmv(stream, 'N', 1, a, x, 0, x + 1));
        begin();
        OK(aw_dcsrmv(stream, 'N', 1, a, x, 0, x + 1));
        aw_graph *graph = end();
        if (frees_values) {
            OK(aw_free(device, values));
            REFUSED("values have been freed", aw_dcsrmv(stream, 'N', 1, a, x, 0, x + 1));
        }
        aw_csr_destroy(a);
        REFUSED(frees_values ? "memory that was freed" : "a CSR matrix that was destroyed",
                aw_graph_launch(stream, graph));
        if (!frees_values) OK(aw_free(device, values));
        aw_graph_destroy(graph);
    }
}

TEST(graph_is_refused_once_a_variable_has_gone_with_its_module) {
    aw_module *module;
    double *variable;
    NEEDS(aw_device_supports(device, AW_FEATURE_COMPILER));
    OK(aw_module_compile(
        device,
        AW_COMPILE_OPTIONS(.source = "__device__ double x; __global__ void k() { x++; }",
                           .kernels = AW_NAMES("k"), .globals = AW_NAMES("x")),
        &module));
    OK(aw_module_global(module, "x", &variable, NULL));
    REFUSED("has only 8", aw_fill(stream, variable, &(double){1}, sizeof *variable, 2));
    begin();
    OK(aw_fill_async(stream, variable, &(double){1}, sizeof *variable, 1));
    aw_graph *graph = end();
    OK(aw_graph_launch(stream, graph));
    aw_module_destroy(module);
    REFUSED("memory that was freed", aw_graph_launch(stream, graph));
    aw_graph_destroy(graph);
}

TEST(graph_keeps_the_textures_of_its_kernels) {
    NEEDS(aw_device_supports(device, AW_FEATURE_TEXTURES));
    aw_kernel *kernel = kernel_of("__global__ void sample(cudaTextureObject_t texture, float *x) {"
                                  "    *x = tex2D<float>(texture, 0.5f, 0.5f); }",
                                  "sample");
    float *texel = upload(&(float){0}, sizeof(float));
    aw_graph *graphs[2];
    for (int i = 0; i < 2; i++) { /* the second would take the place of a first that was freed */
        aw_array *array;
        aw_texture *texture;
        OK(aw_array_create(device, AW_ARRAY_OPTIONS(.width = 1), &array));
        OK(aw_array_upload(stream, array, 0, &(float){7.0F + (float)i}, 0));
        OK(aw_texture_create(array, NULL, &texture));
        begin();
        OK(aw_launch(stream, kernel, ONE_THREAD, AW_ARGS(aw_texture_object(texture), texel)));
        graphs[i] = end();
        aw_texture_destroy(texture);
        aw_array_destroy(array);
    }
    for (int i = 0; i < 2; i++) {
        OK(aw_graph_launch(stream, graphs[i]));
        assert_true(*(float *)download(texel, sizeof(float)) == 7.0F + (float)i);
        aw_graph_destroy(graphs[i]);
    }
}
