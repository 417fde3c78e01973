/* anywarp compile, as a user runs it. */
#include "bundles.h"

#include "base/os/os.h"
#include "base/sources.h"
#include "compile/foreign.h"
#include "compile/target.h"

#include <glob.h>
#include <unistd.h>

#define COMPILE_WITH(environment, ...) \
    process_run(AW_NAMES(ANYWARP_PATH, "compile", __VA_ARGS__), environment)
#define K_FOR(targets) "k.cu", "--kernel", "k", "--target", targets, "-o", "k.awb"
#define ENDS(status, words, ...)                       \
    do {                                               \
        process run = COMPILE_WITH(NULL, __VA_ARGS__); \
        EXITS(run, status);                            \
        CONTAINS(run.err, words);                      \
    } while (0)

static void put(const char *path, const char *text) { write_file(text_of("./%s", path), text); }

static void begin_with(const char *source) {
    assert_int_equal(chdir(temporary_folder()), 0);
    put("k.cu", source);
}

static void check_file(const char *path, const char *text) {
    buffer file = read_whole(path);
    assert_string_equal(file.bytes, text);
    buffer_free(&file);
}

static int value_in_the_bundle(void) {
    aw_device *cpu;
    aw_module *module;
    int *value;
    OK(aw_device_open("cpu", &cpu));
    OK(aw_module_load_file(cpu, "k.awb", &module));
    OK(aw_module_global(module, "value", &value, NULL));
    int found = *value;
    aw_module_destroy(module);
    aw_device_close(cpu);
    return found;
}

static const char fine[] = "__global__ void k() {}\n";

/* Two files called config.h, one file under three names, a cycle, and includes that are not. */
static void begin_with_many_includes(void) {
    begin_with("\xef\xbb\xbf#include <stdint.h>\r\n"
               "#include \"config.h\"\r\n"
               " # /* where? */ include \\\r\n \"util/a.h\"\r\n"
               "#include <lib.h>\r\n"
               "#if 0\r\n#include \"absent.h\"\r\n#endif\r\n"
               "// #include \"binary.h\"\r\n"
               "#if __has_include(\"once.h\") && !__has_include(\"absent.h\")\r\n"
               "#include \"once.h\"\r\n"
               "__device__ int value = outer + inner + once + lib + EXTRA +\r\n"
               "    sizeof R\"x(\"\n#include \"once.h\")x\" - 20;\r\n"
               "#endif\r\n"
               "__global__ void k() { value++; }");
    put("config.h", "\xef\xbb\xbf#pragma once\nconstexpr int outer = 1;");
    put("once.h", "#pragma once\n#include \"util/a.h\"\nconstexpr int once = 100;");
    put("util/a.h", "#pragma once\r#include \"config.h\"\r#include \"../once.h\"\r");
    put("util/config.h", "constexpr int inner = 20;");
    put("my lib/lib.h", "#include \"../util/../once.h\"\nconstexpr int lib = 3000;");
    put("lib.h", "#error only -I is searched for <lib.h>");
    assert_int_equal(os_file_replace("binary.h", "\0\1", 2, true), 0);
}
#define MANY_INCLUDES_OPTIONS "-I", "my lib", "-DEXTRA=40000", "--global", "value", "--fast-math"

TEST(command_finds_includes_as_a_compiler_does) {
    begin_with_many_includes();
    ENDS(0, "", K_FOR("cpu"), MANY_INCLUDES_OPTIONS, "--depfile", "k.d");
    assert_int_equal(value_in_the_bundle(), 43121);
    check_file("k.d", "k.awb: \\\n  k.cu \\\n  config.h \\\n  util/a.h \\\n  my\\ lib/lib.h \\\n"
                      "  once.h \\\n  util/config.h\n");
}

TEST(command_errors_name_the_users_file_and_leave_the_old_bundle) {
    begin_with("#include \"sub/a.h\"\n");
    put("sub/a.h", "\n\noops x;");
    put("k.awb", "old");
    ENDS(1, "sub/a.h:3:", K_FOR("cpu"));
    put("k.cu", "\n#include \"absent.h\"\n");
    ENDS(1, "k.cu:2:", K_FOR("cpu"));
    put("k.cu", fine);
    ENDS(1, "other", K_FOR("cpu"), "--kernel", "other");
    process bare = COMPILE_WITH(AW_NAMES("PATH=/nowhere"), K_FOR("cpu"));
    EXITS(bare, 1);
    CONTAINS(bare.err, "Install g++");
    check_file("k.awb", "old");
    glob_t left;
    assert_int_equal(glob("k.awb?*", 0, NULL, &left), GLOB_NOMATCH);
}

TEST(command_shows_warnings) {
    begin_with("#warning mind this\n__global__ void k() {}");
    ENDS(0, "mind this", K_FOR("cpu"));
}

TEST(command_never_writes_over_an_input) {
    begin_with("#include \"a.h\"\n");
    put("a.h", fine);
    assert_int_equal(symlink("k.cu", "link"), 0);
    for (const char *const *path = AW_NAMES("k.cu", "./k.cu", "link", "a.h"); *path; path++) {
        ENDS(2, "is an input", K_FOR("cpu"), "-o", *path);
        ENDS(2, "is an input", K_FOR("cpu"), "--depfile", *path);
    }
    check_file("k.cu", "#include \"a.h\"\n");
    check_file("a.h", fine);
}

TEST(command_says_what_is_wrong_with_its_arguments) {
    begin_with(fine);
    ENDS(2, "needs a .cu file", "--kernel", "k");
    ENDS(2, "needs --kernel", "k.cu");
    ENDS(2, "needs --target", "k.cu", "--kernel", "k", "--target", ",");
    ENDS(2, "needs -o", "k.cu", "--kernel", "k", "--target", "cpu");
    ENDS(2, "-I needs a value", K_FOR("cpu"), "-I");
    ENDS(2, "no option -x", K_FOR("cpu"), "-xyz");
    ENDS(2, "no option --fast-math=1", K_FOR("cpu"), "--fast-math=1");
    ENDS(2, "its own --kernel", K_FOR("cpu"), "--kernel", "a", "b");
    ENDS(2, "\"sm90\" is no target", K_FOR("cpu,sm90"));
    ENDS(2, "is no define", K_FOR("cpu"), "-D", "1");
    ENDS(2, "cannot write \"absent/k.awb\"", K_FOR("cpu"), "-o", "absent/k.awb");
    assert_int_not_equal(access("k.awb", F_OK), 0);
}

TEST(command_refuses_input_that_it_cannot_read) {
    begin_with(fine);
    assert_int_equal(os_file_replace("k.cu", "\xff\xfe/\0/\0", 6, true), 0);
    ENDS(2, "UTF-16", K_FOR("cpu"));
    assert_int_equal(truncate("k.cu", SOURCES_MAX_BYTES + 1), 0);
    ENDS(2, "64 MiB", K_FOR("cpu"));
    for (int i = 0; i < SOURCES_MAX_FILES; i++)
        put(text_of("%d.h", i), text_of("#include \"%d.h\"", i + 1));
    put("k.cu", "#include \"0.h\"");
    ENDS(2, "too many files", K_FOR("cpu"));
    assert_int_equal(unlink("k.cu"), 0);
    ENDS(2, "cannot read k.cu: No such file", K_FOR("cpu"));
    put("k.cu/inside", "");
    ENDS(2, "cannot read k.cu: Is a directory", K_FOR("cpu"));
}

static process compile_for_gpus(const char *targets) {
    const char *root = os_environment("ANYWARP_TEST_HIP_ROOT");
    process run = COMPILE_WITH(root ? AW_NAMES(text_of("ROCM_PATH=%s", root)) : NULL,
                               K_FOR(targets), MANY_INCLUDES_OPTIONS);
    if (strstr(run.err, "RTC was not found")) skip_for_lack_of("%s", run.err);
    return run;
}

TEST(vendors_all_go_into_one_bundle) {
    begin_with_many_includes();
    process run = compile_for_gpus("sm_75,sm_90,sm_90a,compute_75,gfx801,gfx803,gfx90a,gfx942,"
                                   "gfx1100,gfx1201,cpu, sm_90");
    EXITS(run, 0);
    assert_int_equal(value_in_the_bundle(), 43121);
    bundle opened = bundle_at("k.awb");
    enum { GPU_IMAGES = 10 };
    CONTAINS(targets_of(&opened, NULL, 0),
             "sm_75 sm_90 sm_90a compute_75 gfx801 gfx803 gfx90a gfx942 gfx1100 gfx1201 cpu-");
    CONTAINS(opened.images[GPU_IMAGES].target, text_of("cpu-%s-32", os_cpu_arch()));
    CONTAINS(opened.images[opened.count - 1].target, text_of("cpu-%s-64", os_cpu_arch()));
    /* The code itself says the same, but for the "a" of a variant. */
    for (size_t i = 0; i < GPU_IMAGES; i++) {
        const image *code = &opened.images[i];
        bundle bare;
        OK(foreign_read(code->code, code->code_size, &bare));
        assert_string_equal(bare.images->target, i == 2 ? "sm_90" : code->target);
        bundle_free(&bare);
    }
    bundle_free(&opened);
}

TEST(vendors_unknown_targets_are_compile_errors) {
    begin_with_many_includes();
    for (const char *const *target = AW_NAMES("sm_999", "gfx9999"); *target; target++) {
        process run = compile_for_gpus(*target);
        EXITS(run, 1);
        CONTAINS(run.err, text_of("does not compile for %s", *target));
    }
}

TEST(vendors_fatbin_from_nvcc_is_taken_whole_and_refused_in_part) {
    char nvcc[OS_PATH_MAX];
    if (!os_find_program("nvcc", nvcc)) skip_because("there is no nvcc on PATH");
    begin_with("__global__ void k(int *x) { __shared__ int s[9000]; *x = s[*x]; }");
    process run = process_run(AW_NAMES(nvcc, "-fatbin", "-arch=sm_90", "k.cu"), NULL);
    EXITS(run, 0);
    buffer file = read_whole("k.fatbin");
    check_cuts(file.bytes, file.size);
    check_mutations(file.bytes, file.size, 3000);
    buffer_free(&file);
}
