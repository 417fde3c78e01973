/* Compiled code from elsewhere, in the real HIP. */
#include "conformance/conformance.h"
#include "hsa/kernels.h"

#include "compile/bundle.h"

static const aw_compile_options *const marker =
    AW_COMPILE_OPTIONS(.source = "__device__ int table[2] = {7, 8};\n"
                                 "extern \"C\" __global__ void mark(int n) { table[0] = n; }",
                       .kernels = AW_NAMES("mark"), .globals = AW_NAMES("table"));

static void check_dispatches(const void *bytes, size_t size) {
    aw_module *module;
    int *table;
    OK(aw_module_load(device, bytes, size, &module));
    OK(aw_module_global(module, "table", &table, NULL));
    assert_int_equal(((int *)download(table, 2 * sizeof *table))[1], 8);
    OK(aw_launch(stream, kernel_in(module, "mark"), AW_SHAPE(.grid = {1}, .block = {1}),
                 AW_ARGS(41)));
    assert_memory_equal(take_dispatches(1)->arguments, &(int){41}, sizeof(int));
    aw_kernel *absent;
    FAILS(AW_ERROR_NOT_FOUND, "absent", aw_module_kernel(module, "absent", &absent));
    aw_module_destroy(module);
}

TEST(hip_loads_a_bundle_and_a_bare_code_object_of_its_own_architecture) {
    void *bytes;
    size_t size;
    OK(aw_bundle_compile(marker, AW_NAMES("gfx90a", info->arch), &bytes, &size));
    check_dispatches(bytes, size);
    bundle opened;
    OK(bundle_read(bytes, size, &opened));
    const image *other = &opened.images[0], *own = &opened.images[1];
    check_dispatches(own->code, own->code_size);
    aw_module *module;
    FAILS(AW_ERROR_BAD_IMAGE, "gfx90a",
          aw_module_load(device, other->code, other->code_size, &module));
    bundle_free(&opened);
    aw_bundle_free(bytes);
}

TEST(hip_that_predates_generic_targets_loads_their_code) {
    if (strcmp(info->arch, "gfx1201") != 0) skip_because("this hipRTC has no gfx9-4-generic");
    void *bytes;
    size_t size;
    OK(aw_bundle_compile(marker, AW_NAMES("gfx11-generic", "gfx12-generic"), &bytes, &size));
    assert_non_null(memmem(bytes, size, "amdhsa--gfx12-generic", strlen("amdhsa--gfx12-generic")));
    check_dispatches(bytes, size);
    aw_bundle_free(bytes);
}
