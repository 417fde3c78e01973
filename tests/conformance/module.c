/* Loading compiled code, and asking about kernels. */
#include "conformance/conformance.h"

#include "compile/bundle.h"
#include "support/process.h"

#include "base/os/os.h"

#include <elf.h>

static const aw_shape one_thread = {.grid = {1}, .block = {1}};

static const aw_compile_options recipe = {
    .struct_size = sizeof recipe,
    .source = "__device__ int offset = 7;\n"
              "struct three { char bytes[3]; };\n"
              "extern \"C\" __global__ void store(long long *out, three t, long long wide) {\n"
              "    *out = offset + t.bytes[2] + wide;\n"
              "}\n"
              "extern \"C\" __global__ void bump() { offset++; }",
    .kernels = AW_NAMES("store", "bump"),
    .globals = AW_NAMES("offset"),
};

typedef struct bytes {
    char *start;
    size_t size;
} bytes;

/* At an odd address and with no NUL after it, since neither may matter. */
static bytes kept(const void *start, size_t size) {
    char *copy = host_memory(size + 2);
    copy[size + 1] = '!';
    return (bytes){memcpy(copy + 1, start, size), size};
}

static const char *own_target(void) { return info->backend == AW_BACKEND_CPU ? "cpu" : info->arch; }

static bytes bundle_for(const char *const *targets) {
    void *start;
    size_t size;
    aw_status status = aw_bundle_compile(&recipe, targets, &start, &size);
    if (status == AW_ERROR_NO_LIBRARY) skip_for_lack_of("%s", aw_last_error());
    if (status == AW_ERROR_COMPILE && strstr(aw_last_error(), "cannot compile for"))
        skip_because("%s", aw_last_error());
    OK(status);
    bytes made = kept(start, size);
    aw_bundle_free(start);
    return made;
}

/* What the vendor's own compiler would write to a file. */
static bytes bare_code_for(const char *target) {
    bytes made = bundle_for(AW_NAMES(target));
    bundle opened;
    OK(bundle_read(made.start, made.size, &opened));
    const image *code = opened.images;
    bool is_elf = !strncmp(code->code, ELFMAG, SELFMAG);
    bool is_for_a_gpu = !is_elf || ((const Elf64_Ehdr *)code->code)->e_machine == EM_CUDA ||
                        ((const Elf64_Ehdr *)code->code)->e_machine == EM_AMDGPU;
    made = kept(code->code, is_elf ? code->code_size : strlen(code->code));
    bundle_free(&opened);
    if (!is_for_a_gpu) skip_because("this device runs the host's code");
    return made;
}

static void check_runs_and_destroy(aw_module *module) {
    int *offset;
    size_t size;
    OK(aw_module_global(module, "offset", &offset, &size));
    assert_int_equal(size, sizeof *offset);
    assert_int_equal(*(int *)download(offset, size), 7);
    OK(aw_copy(stream, offset, &(int){29}, size));

    long long *out = memory_of_kind(AW_MEMORY_DEVICE, sizeof *out);
    struct {
        char bytes[3];
    } three = {{0, 0, 4}};
    aw_kernel *store = kernel_in(module, "store");
    OK(aw_launch(stream, kernel_in(module, "bump"), &one_thread, NULL));
    OK(aw_launch(stream, store, &one_thread, AW_ARGS(out, three, 1ll << 40)));
    assert_int_equal(*(long long *)download(out, sizeof *out), 34 + (1ll << 40));

    const aw_kernel_info *facts = aw_kernel_describe(store);
    if (facts->parameter_sizes) {
        assert_int_equal(facts->parameter_count, 3);
        assert_memory_equal(facts->parameter_sizes, ((size_t[]){8, 3, 8}), 3 * sizeof(size_t));
        assert_memory_equal(facts->parameter_offsets, ((size_t[]){0, 8, 16}), 3 * sizeof(size_t));
        FAILS(AW_ERROR_INVALID_ARGUMENT, "takes 3 arguments",
              aw_launch(stream, store, &one_thread, AW_ARGS(out)));
        FAILS(AW_ERROR_INVALID_ARGUMENT, "argument 3 has 4 bytes",
              aw_launch(stream, store, &one_thread, AW_ARGS(out, three, 1)));
    }
    aw_arg many[MAX_KERNEL_ARGS + 2] = {0};
    for (size_t i = 0; i <= MAX_KERNEL_ARGS; i++) many[i] = (aw_arg){&out, sizeof out};
    FAILS(AW_ERROR_INVALID_ARGUMENT, "given 257", aw_launch(stream, store, &one_thread, many));
    FAILS(AW_ERROR_NOT_FOUND, "absent", aw_module_kernel(module, "absent", &store));
    FAILS(AW_ERROR_NOT_FOUND, "absent", aw_module_global(module, "absent", &offset, NULL));
    aw_module_destroy(module);
}

static void check_loads(bytes code, bool knows_parameters) {
    const char *path = text_of("%s/module", temporary_folder());
    assert_int_equal(os_file_replace(path, code.start, code.size, true), 0);
    aw_module *module;
    OK(aw_module_load(device, code.start, code.size, &module));
    memset(code.start, 0, code.size);
    if (knows_parameters)
        assert_non_null(aw_kernel_describe(kernel_in(module, "bump"))->parameter_sizes);
    check_runs_and_destroy(module);
    OK(aw_module_load_file(device, path, &module));
    check_runs_and_destroy(module);
}

static void check_refused(bytes code, const char *words) {
    aw_module *module;
    FAILS(AW_ERROR_BAD_IMAGE, words, aw_module_load(device, code.start, code.size, &module));
    assert_null(module);
}

static void needs_nvidia(void) {
    if (info->backend != AW_BACKEND_CUDA) skip_because("PTX is NVIDIA's alone");
}

static bool driver_tells_parameters(void) {
    if (info->backend != AW_BACKEND_CUDA) return false;
    char *dot;
    long major = strtol(info->driver + strlen("CUDA "), &dot, 10);
    return major > 12 || strtol(dot + 1, NULL, 10) >= 4;
}

TEST(module_loads_from_a_bundle) { check_loads(bundle_for(AW_NAMES(own_target())), true); }

TEST(module_loads_from_a_bundles_ptx) {
    needs_nvidia();
    check_loads(bundle_for(AW_NAMES("compute_75")), true);
}

TEST(module_loads_from_a_cubin_or_a_code_object) {
    check_loads(bare_code_for(own_target()), driver_tells_parameters());
}

TEST(module_loads_from_ptx) {
    needs_nvidia();
    check_loads(bare_code_for("compute_75"), driver_tells_parameters());
}

TEST(module_from_bad_ptx_has_the_drivers_log) {
    needs_nvidia();
    const char text[] = ".version 7.0\n.target sm_75\n.address_size 64\n.entry k() { oops; }\n";
    check_refused(kept(text, strlen(text)), "line 4");
}

TEST(module_that_is_cut_short_is_refused) {
    bytes made = bundle_for(AW_NAMES(own_target()));
    check_refused((bytes){made.start, made.size - 1}, "cut short");
    if (info->backend == AW_BACKEND_CPU) return;
    made = bare_code_for(own_target());
    for (size_t size = 4; size < made.size; size += 97)
        check_refused((bytes){made.start, size}, "cut short");
}

TEST(module_for_another_device_says_what_each_has) {
    bytes made = bundle_for(AW_NAMES(own_target()));
    bundle opened;
    OK(bundle_read(made.start, made.size, &opened));
    snprintf(opened.images->target, TARGET_NAME_MAX, "gfx700");
    buffer other = {0};
    OK(bundle_write(opened.images, 1, &other));
    made = kept(other.bytes, other.size);
    buffer_free(&other);
    bundle_free(&opened);
    check_refused(made, "it has code for gfx700, but the device needs");
    CONTAINS(strstr(aw_last_error(), "needs"), info->arch);
    const char text[] = ".version 7.0\n.target sm_999\n";
    check_refused(kept(text, strlen(text)), "it has code for compute_999");
}

TEST(module_that_is_no_code_is_refused) {
    check_refused((bytes){NULL, 0}, "empty");
    check_refused(kept(recipe.source, strlen(recipe.source)), "not a bundle");
    aw_module *module;
    const char *folder = temporary_folder();
    FAILS(AW_ERROR_NOT_FOUND, "absent",
          aw_module_load_file(device, text_of("%s/absent", folder), &module));
    FAILS(AW_ERROR_SYSTEM, "directory", aw_module_load_file(device, folder, &module));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "NULL", aw_module_load(device, NULL, 1, &module));
}

static aw_kernel *hungry_kernel(void) {
    return kernel_of("__global__ void __launch_bounds__(256) k(int *x, short step) {\n"
                     "    __shared__ int common[1024];\n"
                     "    volatile int own[512];\n"
                     "    for (int i = 0; i < 512; i++) own[i] = i * step;\n"
                     "    common[x[0]] = own[x[1]];\n"
                     "    __syncthreads();\n"
                     "    x[threadIdx.x] = common[x[2]];\n"
                     "}",
                     "k");
}

TEST(module_kernels_describe_themselves) {
    const aw_kernel_info *facts = aw_kernel_describe(hungry_kernel());
    assert_int_equal(facts->parameter_count, 2);
    assert_memory_equal(facts->parameter_sizes, ((size_t[]){8, 2}), 2 * sizeof(size_t));
    assert_int_equal(facts->static_shared_bytes + facts->max_dynamic_shared_bytes,
                     info->max_shared_bytes);
    assert_in_range(facts->max_block_threads, 256, info->max_block_threads);
}

TEST(module_kernels_tell_what_they_take_of_a_gpu) {
    bare_code_for(own_target()); /* skips unless the code is a GPU's */
    const aw_kernel_info *facts = aw_kernel_describe(hungry_kernel());
    assert_int_equal(facts->max_block_threads, 256);
    assert_in_range(facts->static_shared_bytes, 4096, 8192);
    assert_in_range(facts->local_bytes, 2048, 4096);
    assert_in_range(facts->registers, 2, 512);
}

TEST(module_occupancy_falls_as_blocks_grow) {
    NEEDS(aw_device_supports(device, AW_FEATURE_OCCUPANCY));
    aw_kernel *kernel = hungry_kernel();
    const aw_kernel_info *facts = aw_kernel_describe(kernel);
    size_t all_shared = facts->max_dynamic_shared_bytes, small, large, greedy;
    OK(aw_kernel_occupancy(kernel, 64, 0, &small));
    OK(aw_kernel_occupancy(kernel, 256, 0, &large));
    OK(aw_kernel_occupancy(kernel, 256, all_shared, &greedy));
    assert_true(small >= large && large >= greedy && greedy >= 1);
    assert_true(info->backend == AW_BACKEND_CPU ? small == 1 : small > greedy);
    FAILS(AW_ERROR_INVALID_ARGUMENT, "0 threads", aw_kernel_occupancy(kernel, 0, 0, &small));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "can have",
          aw_kernel_occupancy(kernel, facts->max_block_threads + 1, 0, &small));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "shared_bytes",
          aw_kernel_occupancy(kernel, 64, all_shared + 1, &small));
}

TEST(module_suggests_a_block_that_none_beats) {
    NEEDS(aw_device_supports(device, AW_FEATURE_OCCUPANCY));
    aw_kernel *kernel = hungry_kernel();
    const aw_kernel_info *facts = aw_kernel_describe(kernel);
    size_t warp = (size_t)info->warp_size, threads, blocks, other;
    OK(aw_kernel_suggest_block(kernel, 1024, 0, &threads));
    assert_int_equal(threads % warp, 0);
    OK(aw_kernel_occupancy(kernel, threads, 1024, &blocks));
    for (size_t size = warp; size <= facts->max_block_threads; size += warp) {
        OK(aw_kernel_occupancy(kernel, size, 1024, &other));
        assert_true(other * size <= blocks * threads);
    }
    int *x = upload(host_memory(4096), 4096);
    OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {threads}, .shared_bytes = 1024),
                 AW_ARGS(x, (short)1)));
    OK(aw_stream_wait(stream));

    OK(aw_kernel_suggest_block(kernel, 0, facts->max_dynamic_shared_bytes / 5, &threads));
    assert_int_equal(threads, 5);
    FAILS(AW_ERROR_INVALID_ARGUMENT, "no block fits",
          aw_kernel_suggest_block(kernel, 0, SIZE_MAX, &threads));
}
