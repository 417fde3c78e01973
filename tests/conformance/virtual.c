/* Virtual memory, the vendors' own settings, and names that were not listed. */
#include "conformance/conformance.h"

#define INVALID(words, call) FAILS(AW_ERROR_INVALID_ARGUMENT, words, call)

TEST(virtual_memory_grows_in_place) {
    NEEDS(aw_device_supports(device, AW_FEATURE_VIRTUAL_MEMORY));
    aw_kernel *add =
        kernel_of("__global__ void add(int *x, size_t far) { x[far] = x[0] + 1; }", "add");
    size_t page;
    aw_pages *pages[2];
    char *start;
    int value = 0;
    OK(aw_page_size(device, &page));
    INVALID("power of two", aw_addresses_reserve(device, page, 3, NULL, &start));
    OK(aw_addresses_reserve(device, 3 * page, 0, NULL, &start));
    for (size_t i = 0; i < 2; i++) {
        OK(aw_pages_create(device, page, &pages[i]));
        INVALID("the pages have", aw_pages_map(pages[i], start + i * page, 2 * page));
        OK(aw_pages_map(pages[i], start + i * page, page));
        aw_pages_destroy(pages[i]);
        OK(aw_addresses_allow(device, start + i * page, page, AW_ACCESS_ALL));
        if (i == 0) OK(aw_copy(stream, start, &(int){41}, sizeof value));
    }
    OK(aw_launch(stream, add, AW_SHAPE(.grid = {1}, .block = {1}),
                 AW_ARGS(start, page / sizeof value)));
    OK(aw_copy(stream, &value, start + page, sizeof value));
    assert_int_equal(value, 42);
    INVALID("whole mappings", aw_addresses_unmap(device, start, 3 * page));
    OK(aw_addresses_unmap(device, start, 2 * page));
    INVALID("one whole reservation", aw_addresses_free(device, start, page));
    OK(aw_addresses_free(device, start, 3 * page));
}

TEST(native_attributes_are_the_vendors_and_the_cpu_has_none) {
    enum { CUDA_WARP_SIZE = 10, HIP_WARP_SIZE = 87, MAX_THREADS_PER_BLOCK = 0 };
    aw_kernel *kernel = kernel_of("__global__ void k() {}", "k");
    int value = 0;
    if (info->backend == AW_BACKEND_CPU) {
        FAILS(AW_ERROR_UNSUPPORTED, "CPU", aw_device_native_attribute(info, 0, &value));
        FAILS(AW_ERROR_UNSUPPORTED, "CPU", aw_kernel_native_attribute(kernel, 0, &value));
        FAILS(AW_ERROR_UNSUPPORTED, "CPU", aw_device_set_native_limit(device, 0, 1024));
        return;
    }
    OK(aw_device_native_attribute(
        info, info->backend == AW_BACKEND_CUDA ? CUDA_WARP_SIZE : HIP_WARP_SIZE, &value));
    assert_int_equal(value, info->warp_size);
    OK(aw_kernel_native_attribute(kernel, MAX_THREADS_PER_BLOCK, &value));
    assert_int_equal(value, aw_kernel_describe(kernel)->max_block_threads);
}

TEST(link_names_need_no_list) {
    aw_module *module;
    aw_kernel *kernel;
    int *count, value = 0;
    char *table;
    size_t bytes;
    OK(aw_module_compile(
        device,
        AW_COMPILE_OPTIONS(.source = "__device__ int count = 1;\n"
                                     "namespace n { __device__ char table[5]; }\n"
                                     "extern \"C\" __global__ void add(int n) { count += n; }\n",
                           .kernels = AW_NAMES("n::table"), .flags = AW_COMPILE_LINK_NAMES),
        &module));
    OK(aw_module_kernel(module, "add", &kernel));
    OK(aw_module_global(module, "count", &count, NULL));
    OK(aw_module_global(module, "n::table", &table, &bytes));
    OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {1}), AW_ARGS(6)));
    OK(aw_copy(stream, &value, count, sizeof value));
    assert_true(value == 7 && bytes == 5);
    FAILS(AW_ERROR_NOT_FOUND, "no \"absent\"", aw_module_kernel(module, "absent", &kernel));
    aw_module_destroy(module);
}
