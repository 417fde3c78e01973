/* A launch checks its arguments' types against the kernel's parameters. */
#include "support/process.h"

#include "compile/bundle.h"

static const aw_compile_options typed = {
    .struct_size = sizeof typed,
    .source =
        "enum colour { RED }; struct pair { float x, y; };\n"
        "template <class T> __global__ void k(double *__restrict__ out, const T) { *out = 1; }",
    .kernels = AW_NAMES("k<float>", "k<double>", "k<int>", "k<size_t>", "k<colour>",
                        "k<const int *>", "k<pair>", "k<__half>")};

static aw_stream *stream;
static aw_module *module;
static double out;

static aw_status launch(const char *name, const aw_arg *args) {
    aw_kernel *kernel;
    OK(aw_module_kernel(module, name, &kernel));
    out = 0;
    aw_status status = aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {1}), args);
    OK(aw_stream_wait(stream));
    assert_true(out == (status == AW_OK));
    return status;
}

#define TAKES(type, value) OK(launch("k<" type ">", AW_ARGS(&out, value)))
#define REFUSES(type, value, words) \
    FAILS(AW_ERROR_INVALID_ARGUMENT, words, launch("k<" type ">", AW_ARGS(&out, value)))

static void check_refusals(void) {
    enum colour { RED, GREEN } green = GREEN;
    int array[2] = {0};
    REFUSES("float", 2, "argument 2 is an integer, but the kernel's parameter is a floating-point");
    REFUSES("float", 0, "is an integer");
    REFUSES("float", green, "is an integer");
    REFUSES("double", (size_t)2, "is an integer");
    REFUSES("double", array, "is a pointer");
    REFUSES("int", 2.0f, "is a floating-point number, but the kernel's parameter is an integer");
    REFUSES("colour", 2.0f, "is a floating-point number");
    REFUSES("size_t", 1e6, "is a floating-point number");
    REFUSES("const int *", 2.0, "the kernel's parameter is a pointer");
    REFUSES("const int *", (size_t)100, "is an integer");
    REFUSES("double", 2.0f, "has 4 bytes");
}

static void check_what_passes(void) {
    int array[2] = {0};
    TAKES("float", 2.0f);
    TAKES("int", 2u);
    TAKES("colour", 0);
    TAKES("size_t", array);
    TAKES("const int *", array);
    TAKES("const int *", (uintptr_t)array);
    TAKES("const int *", (uintptr_t)0);
    TAKES("pair", 2.0);
    TAKES("__half", (uint16_t)0x3c00);
    /* As a list written by hand is, or one from the headers of anywarp 0.1.0. */
    OK(launch("k<float>", (aw_arg[]){{&(double *){&out}, 8}, {&(int){0}, 4}, {0}}));
}

static aw_device *begin(void) {
    aw_device *cpu;
    OK(aw_device_open("cpu", &cpu));
    OK(aw_stream_create(cpu, NULL, &stream));
    aw_device_close(cpu);
    return cpu;
}

static void check_and_end(void) {
    check_refusals();
    check_what_passes();
    aw_module_destroy(module);
    aw_stream_destroy(stream);
}

TEST(arguments_are_checked_from_source_and_from_the_cache) {
    for (int round = 0; round < 2; round++) {
        OK(aw_module_compile(begin(), &typed, &module));
        check_and_end();
    }
}

TEST(arguments_are_checked_from_a_bundle) {
    void *bytes;
    size_t size;
    OK(aw_bundle_compile(&typed, AW_NAMES("cpu"), &bytes, &size));
    OK(aw_module_load(begin(), bytes, size, &module));
    aw_bundle_free(bytes);
    check_and_end();
}

TEST(arguments_for_a_gpu_keep_their_types_in_a_bundle) {
    image written = {.target = "sm_90", .code = (char *)""};
    image_symbol symbol = {SYMBOL_KERNEL,         (char *)"k",   (char *)"k",          3,
                           (uint32_t[]){8, 4, 4}, (char *)"pfi", (uint32_t[]){8, 4, 2}};
    written.symbols = &symbol;
    written.symbol_count = 1;
    buffer bytes = {0};
    bundle opened;
    OK(bundle_write(&written, 1, &bytes));
    OK(bundle_read(bytes.bytes, bytes.size, &opened));
    assert_string_equal(opened.images[0].symbols[0].arg_types, "pfi");
    assert_memory_equal(opened.images[0].symbols[0].arg_alignments, symbol.arg_alignments, 12);
    bundle_free(&opened);
    buffer_free(&bytes);

    symbol.arg_types = (char *)"pfii";
    OK(bundle_write(&written, 1, &bytes));
    FAILS(AW_ERROR_BAD_IMAGE, "types are not valid", bundle_read(bytes.bytes, bytes.size, &opened));
    buffer_free(&bytes);
}

TEST(arguments_have_the_same_types_in_cxx) {
    const char *path = text_of("%s/types.cpp", temporary_folder());
    write_file(path, "#include <anywarp/kernel.h>\n"
                     "enum class colour : short {}; struct pair { float x, y; };\n"
                     "template <class T> constexpr bool is(size_t type) {\n"
                     "    return aw_size_and_type_<T>() == (sizeof(T) | type << 56); }\n"
                     "static_assert(is<int>(1) && is<bool>(1) && is<colour>(1), \"\");\n"
                     "static_assert(is<float>(8) && is<volatile double>(8), \"\");\n"
                     "static_assert(is<const pair *>(5) && is<pair>(0), \"\");\n"
                     "int main() { return AW_ARGS(1, 2.0f)[1].size != (4 | size_t{8} << 56); }\n");
    const char *program = text_of("%s.out", path), *headers = "-I" SOURCE_DIR "/include";
    process run = process_run(
        AW_NAMES("c++", "-std=c++11", "-Wall", "-Wextra", "-Werror", headers, path, "-o", program),
        NULL);
    EXITS(run, 0);
    run = process_run(AW_NAMES(program), NULL);
    EXITS(run, 0);
}
