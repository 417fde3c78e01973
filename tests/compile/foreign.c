/* The parameters that are read from a vendor's own file, against those that its compiler told. */
#include "support/process.h"

#include "compile/foreign.h"
#include "compile/foreign_layout.h"
#include "targets.h"

static const char source[] =
    "struct three { char bytes[3]; }; struct large { double cells[100]; };\n"
    "extern \"C\" __global__ void k() {}\n"
    "extern \"C\" __global__ void k2(float *x, three a, float b, int c, large d, double e, short "
    "f) {\n"
    "    x[blockDim.x] = a.bytes[2] + b + c + d.cells[c] + e + f; }\n"
    "struct pair { int a, b; };\n"
    "__global__ void padded(int n, pair p, char c, float4 v, char d, float *__restrict__ x) {\n"
    "    *x = n + p.b + c + v.w + d; }\n"
    "struct huge { char bytes[20000]; };\n"
    "__global__ void with_huge(char *x, huge a, int b) { *x = a.bytes[b]; }";

static void check_file(const image *compiled, const void *bytes, size_t size, const char *types) {
    bundle opened;
    parameter_list found;
    OK(foreign_read(bytes, size, &opened));
    for (size_t i = 0; i < compiled->symbol_count; i++) {
        const image_symbol *told = &compiled->symbols[i];
        assert_true(foreign_parameters(opened.images, told->link_name, &found));
        assert_int_equal(found.count, told->arg_count);
        assert_memory_equal(found.sizes, told->arg_sizes, found.count * sizeof *found.sizes);
        for (size_t j = 0, end = 0; j < found.count; j++) {
            assert_int_equal(found.offsets[j], round_up(end, told->arg_alignments[j]));
            end = found.offsets[j] + found.sizes[j];
        }
        if (!strcmp(told->name, "k2")) assert_string_equal(found.types, types);
    }
    assert_false(foreign_parameters(opened.images, "k3", &found));
    bundle_free(&opened);
}

static image compiled_for(const char *arch) {
    compile_target target = target_for(arch);
    image compiled;
    OK(compile_image(
        &target,
        AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("k", "k2", "padded", "with_huge")),
        &compiled));
    return compiled;
}

static void check_target(const char *arch, const char *types) {
    image compiled = compiled_for(arch);
    check_file(&compiled, compiled.code, compiled.code_size, types);
    image_free(&compiled);
}

TEST(nvrtc_ptx_tells_parameters) { check_target("compute_75", "i?fi?f?"); }
TEST(nvrtc_cubin_tells_parameters) { check_target("sm_75", "???????"); }
TEST(nvrtc_cubin_for_blackwell_tells_parameters) { check_target("sm_100", "???????"); }
TEST(hiprtc_code_object_tells_parameters) { check_target("gfx942", "p??????"); }

TEST(nvrtc_cubin_in_a_fatbin_tells_parameters) {
    image compiled = compiled_for("sm_90");
    fatbin_entry empty = {1, 0, sizeof empty, 0}, entry = {2, 0, sizeof entry, compiled.code_size};
    fatbin_header header = {0, 1, sizeof header, 2 * sizeof entry + entry.size};
    memcpy(&header.magic, FATBIN_MAGIC, sizeof header.magic);
    buffer file = {0};
    buffer_append(&file, &header, sizeof header);
    buffer_append(&file, &empty, sizeof empty);
    buffer_append(&file, &entry, sizeof entry);
    buffer_append(&file, compiled.code, compiled.code_size);
    check_file(&compiled, file.bytes, file.size, "???????");
    buffer_free(&file);
    image_free(&compiled);
}
