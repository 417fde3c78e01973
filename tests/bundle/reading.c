/* Reading bundles and the vendors' files, whole and damaged. No compiler is needed. */
#include "bundles.h"

#include "base/os/os.h"
#include "compile/foreign.h"
#include "compile/target.h"
#include "compile/wire.h"

enum { CUBIN, PTX, CODE_OBJECT, CPU_32, CPU_64 }; /* the fixture's images */

static aw_status load_on_the_cpu(const void *bytes, size_t size, aw_module **module) {
    aw_device *cpu;
    OK(aw_device_open("cpu", &cpu));
    aw_status status = aw_module_load(cpu, bytes, size, module);
    aw_device_close(cpu);
    return status;
}

static void needs_the_fixtures_cpu(void) {
    if (strcmp(os_cpu_arch(), "x86_64") != 0) skip_because("the fixture was made on x86-64");
}

TEST(reading_format_1_gives_what_was_written) {
    bundle opened = bundle_at(FIXTURE_PATH);
    assert_string_equal(targets_of(&opened, NULL, 0),
                        "sm_75 compute_75 gfx942 cpu-x86_64-32 cpu-x86_64-64");
    for (int i = CUBIN; i <= CODE_OBJECT; i++) {
        const image_symbol *symbol;
        OK(image_find(&opened.images[i], SYMBOL_KERNEL, "sum<int>", &symbol));
        assert_string_equal(symbol->link_name, "_Z3sumIiEvPT_s");
        assert_int_equal(symbol->arg_count, 2);
        assert_memory_equal(symbol->arg_sizes, ((uint32_t[]){8, 2}), 8);
        parameter_list in_code; /* where it lists no alignments, the code tells the offsets */
        assert_int_equal(symbol->arg_alignments[1], 0);
        assert_true(foreign_parameters(&opened.images[i], symbol->link_name, &in_code));
        assert_int_equal(in_code.offsets[1], 8);
        OK(image_find(&opened.images[i], SYMBOL_GLOBAL, "offset", &symbol));
    }
    bundle_free(&opened);
}

TEST(reading_format_1_gives_code_that_still_runs) {
    needs_the_fixtures_cpu();
    aw_device *cpu;
    aw_stream *stream;
    aw_module *module;
    aw_kernel *sum;
    int *offset, total = 0;
    OK(aw_device_open("cpu", &cpu));
    OK(aw_stream_create(cpu, NULL, &stream));
    OK(aw_module_load_file(cpu, FIXTURE_PATH, &module));
    OK(aw_module_kernel(module, "sum<int>", &sum));
    assert_null(aw_kernel_describe(sum)->parameter_offsets);
    OK(aw_module_global(module, "offset", &offset, NULL));
    assert_int_equal(*offset, 1000);
    OK(aw_launch(stream, sum, AW_SHAPE(.grid = {1}, .block = {64}, .shared_bytes = 256),
                 AW_ARGS(&total, (short)3)));
    OK(aw_stream_wait(stream));
    assert_int_equal(total, 64 * 1000 + 3 * 32 * 32); /* the odd numbers up to 63 */
    aw_module_destroy(module);
    aw_stream_destroy(stream);
    aw_device_close(cpu);
}

TEST(reading_says_how_a_bundle_is_damaged) {
    buffer file = read_whole(FIXTURE_PATH);
    aw_module *module;
    assert_int_equal(aw_image_size(file.bytes), file.size);
    check_cuts(file.bytes, file.size);
    FAILS(AW_ERROR_BAD_IMAGE, "cut short", load_on_the_cpu(file.bytes, file.size - 1, &module));
    file.bytes[file.size / 2] ^= 1;
    FAILS(AW_ERROR_BAD_IMAGE, "checksum", load_on_the_cpu(file.bytes, file.size, &module));
    file.bytes[8] = 2;
    FAILS(AW_ERROR_VERSION, "format 2", load_on_the_cpu(file.bytes, file.size, &module));
    assert_null(module);
    buffer_free(&file);
}

TEST(reading_passes_over_padding_and_over_what_a_later_release_adds) {
    buffer file = read_whole(FIXTURE_PATH);
    buffer_append(&file, "more", 4);
    OK(read_as_a_module(file.bytes, file.size, false));
    OK(read_as_a_module(file.bytes, file.size, true));
    buffer_free(&file);
}

TEST(reading_survives_mutations_of_a_bundle) {
    /* With next to no code, every mutation hits the structure. */
    bundle opened = bundle_at(FIXTURE_PATH);
    for (size_t i = 0; i < opened.count; i++) opened.images[i].code_size = 4;
    buffer small = {0};
    OK(bundle_write(opened.images, opened.count, &small));
    check_mutations(small.bytes, small.size, 20000);
    buffer_free(&small);
    bundle_free(&opened);
}

TEST(reading_goes_on_to_the_next_image_if_one_is_turned_down) {
    needs_the_fixtures_cpu();
    bundle opened = bundle_at(FIXTURE_PATH);
    const image *good = opened.images;
    image images[] = {good[CPU_32], good[CPU_64], good[CPU_32], good[CPU_64]};
    images[0].code = images[1].code = "not code";
    images[0].code_size = images[1].code_size = 8;
    buffer both = {0}, bad = {0};
    OK(bundle_write(images, 4, &both));
    OK(bundle_write(images, 2, &bad));
    aw_module *module;
    OK(load_on_the_cpu(both.bytes, both.size, &module));
    aw_module_destroy(module);
    FAILS(AW_ERROR_BAD_IMAGE, "its code for cpu-x86_64-",
          load_on_the_cpu(bad.bytes, bad.size, &module));
    buffer_free(&both);
    buffer_free(&bad);
    bundle_free(&opened);
}

static void check_foreign(const void *bytes, size_t size, const char *targets) {
    bundle opened;
    bool has_its_nul = ((const char *)bytes)[size - 1] == '\0' && strlen(bytes) == size - 1;
    assert_int_equal(aw_image_size(bytes), size - has_its_nul);
    OK(foreign_read(bytes, size, &opened));
    assert_string_equal(targets_of(&opened, NULL, 0), targets);
    bundle_free(&opened);
    aw_module *module;
    FAILS(AW_ERROR_BAD_IMAGE, "but the device needs cpu-", load_on_the_cpu(bytes, size, &module));
    check_mutations(bytes, size, 3000);
}

TEST(reading_tells_the_target_of_a_vendors_file) {
    bundle opened = bundle_at(FIXTURE_PATH);
    for (int i = CUBIN; i <= CODE_OBJECT; i++) {
        const image *code = &opened.images[i];
        check_foreign(code->code, code->code_size, code->target);
        if (i != PTX) check_cuts(code->code, code->code_size);
    }
    aw_module *module;
    const image *library = &opened.images[CPU_32];
    FAILS(AW_ERROR_BAD_IMAGE, "only in a bundle",
          load_on_the_cpu(library->code, library->code_size, &module));
    bundle_free(&opened);
}

TEST(reading_takes_ptx_as_an_editor_saves_it) {
    static const char text[] = "\xef\xbb\xbf// by me\r\n.version 8.0\r\n.target sm_90a, debug\r\n";
    check_foreign(text, strlen(text), "compute_90a");
}

TEST(reading_takes_the_code_objects_out_of_an_offload_bundle) {
    bundle opened = bundle_at(FIXTURE_PATH);
    const image *code = &opened.images[CODE_OBJECT];
    const char *names[] = {"host-x86_64-unknown-linux-", "hipv4-amdgcn-amd-amdhsa--gfx942"};
    enum { CODE_AT = 256 };
    buffer file = {0};
    buffer_print(&file, "__CLANG_OFFLOAD_BUNDLE__");
    wire_put_number(&file, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        wire_put_number(&file, CODE_AT);
        wire_put_number(&file, i * code->code_size);
        wire_put_number(&file, strlen(names[i]));
        buffer_print(&file, "%s", names[i]);
    }
    buffer_append(&file, (char[CODE_AT]){0}, CODE_AT - file.size);
    buffer_append(&file, code->code, code->code_size);
    check_foreign(file.bytes, file.size, "gfx942");
    check_cuts(file.bytes, file.size);
    buffer_free(&file);
    bundle_free(&opened);
}

TEST(reading_checks_the_extents_of_what_only_a_driver_can_unpack) {
    static const char compressed[64] = "CCOB\2\0\1\0\x40\0\0\0\xff\xff";
    static const char fatbin[64] = "\x50\xed\x55\xba\1\0\x10\0\x30\0\0\0\0\0\0\0"
                                   "\2\0\1\1\x10\0\0\0\x20";
    check_foreign(compressed, sizeof compressed, TARGET_ANY_AMD);
    check_cuts(compressed, sizeof compressed);
    check_foreign(fatbin, sizeof fatbin, TARGET_ANY_NVIDIA);
    check_cuts(fatbin, sizeof fatbin);
}
