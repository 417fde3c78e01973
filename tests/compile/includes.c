/* No compiler finds a header on the disk, unless the cache knows that it might. */
#include "support/process.h"

#include "compile/cache.h"
#include "compile/includes.h"
#include "targets.h"

#include <unistd.h>

static aw_status try_source(const compile_target *target, const char *text) {
    image compiled;
    aw_status status =
        compile_image(target,
                      AW_COMPILE_OPTIONS(.source = text_of("%s\n__global__ void k() {}", text),
                                         .kernels = AW_NAMES("k"),
                                         .headers = AW_HEADERS(
                                             {"util/a.h", "#include \"b.h\"\n#include \"../c.h\""},
                                             {"util/b.h", "constexpr int b = 1;"},
                                             {"c.h", "constexpr int c = 2;"})),
                      &compiled);
    image_free(&compiled);
    return status;
}

static void check_stays_off_the_disk(const char *arch) {
    compile_target target = target_for(arch);
    const char *folder = temporary_folder(), *path = text_of("%s/v.h", folder);
    char before[OS_PATH_MAX];
    write_file(path, "");
    assert_non_null(getcwd(before, sizeof before));
    assert_int_equal(chdir(folder), 0);
    setenv("CPATH", folder, 1);
    const char *questions = "";
    for (const char *const *name =
             AW_NAMES("\"v.h\"", "<v.h>", text_of("\"%s\"", path), text_of("<%s>", path),
                      text_of("\"../../../../../../..%s\"", path), "<stdlib.h>");
         *name; name++) {
        FAILS(AW_ERROR_COMPILE, "is not among the headers",
              try_source(&target, text_of("#include %s", *name)));
        questions =
            text_of("%s#if __has_include(%s)\n#include %s\n#endif\n", questions, *name, *name);
    }
    OK(try_source(&target,
                  text_of("%s#if __has_include(\"util/a.h\")\n#include \"./util/a.h\"\n#endif\n"
                          "static_assert(b + c == 3);",
                          questions)));
    unsetenv("CPATH");
    assert_int_equal(chdir(before), 0);
}

TEST(includes_stay_off_the_disk_on_the_cpu) { check_stays_off_the_disk("cpu"); }
TEST(includes_stay_off_the_disk_with_nvrtc) { check_stays_off_the_disk("sm_90"); }
TEST(includes_stay_off_the_disk_with_hiprtc) { check_stays_off_the_disk("gfx942"); }

static bool is_cached(const char *source, const char *define) {
    compile_target target = target_for("cpu");
    aw_compile_options options;
    cache_entry entry;
    OK(compile_options_read(
        AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("k"), .defines = AW_NAMES(define)),
        &options));
    OK(cache_locate(&target, &options, &entry));
    return entry.is_usable;
}

TEST(includes_that_cannot_be_followed_bypass_the_cache) {
    for (const char *const *source = AW_NAMES(
             "#include FILE", "# /**/ include_next <v.h>", "#import \"v.h\"", "#embed \"v.bin\"",
             "%:include \"v.h\"", "#if __has_include(FILE)\n#endif", "#define HAS __has_include",
             "asm(\".incbin \\\"v.bin\\\"\");", "asm(R\"(.include \"v.s\")\");");
         *source; source++)
        if (is_cached(*source, NULL)) FAIL("%s is cached", *source);
    assert_false(is_cached("", "HAS(name)=__has_include(name)"));
    for (const char *const *source = AW_NAMES(
             "#if 0\n#include <stdlib.h>\n#endif", "// #include FILE", "int include = x.include;",
             "#if defined(__has_include) && __has_include(<v.h>)\n#endif",
             "#ifdef __has_include\n#endif", "\"#include FILE\"");
         *source; source++)
        if (!is_cached(*source, NULL)) FAIL("%s is not cached", *source);
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    while (*text) count += *text++ == '\n';
    return count;
}

TEST(includes_in_random_text_keep_its_lines) {
    static const char *const pieces[] = {"#include ", "#include \"", "__has_include(<",
                                         "#",         "(",           "\"",
                                         "<",         ">",           "\n",
                                         "\\\n",      "/",           "/",
                                         "..",        ".",           "u",
                                         "a.h",       "R\"(",        "/*",
                                         "*/",        "%:",          "'"};
    const strings files = {(char *[]){(char *)"a.h", (char *)"u/a.h"}, 2, false};
    uint64_t seed = 1;
    for (int round = 0; round < 100000; round++) {
        buffer text = {0}, confined = {0};
        for (uint64_t left = next_random(&seed) % 16; left; left--)
            buffer_print(&text, "%s", pieces[next_random(&seed) % COUNT_OF(pieces)]);
        append_with_includes_confined(&confined, buffer_text(&text), "u/a.h", &files);
        assert_int_equal(count_lines(buffer_text(&confined)), count_lines(buffer_text(&text)));
        buffer_free(&text);
        buffer_free(&confined);
    }
}
