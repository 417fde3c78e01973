/* How `anywarp cc` reads flags, rules and diagnostics. tests/cc has what needs Clang. */
#include "command.h"

#include "cc/diagnostics.h"
#include "cc/flags.h"
#include "cc/libraries.h"
#include "cc/rules.h"
#include "cc/targets.h"

static request asked;

static bool reads(persona called_as, const char *const *words) {
    request_free(&asked);
    asked = (request){.persona = called_as};
    size_t count = 0;
    while (words[count]) count++;
    return request_read(&asked, words, count);
}

#define READ(called_as, ...) \
    if (!reads(called_as, AW_NAMES(__VA_ARGS__))) FAIL("%s", buffer_text(&asked.problem))
#define REFUSED(problem_has, ...)                           \
    assert_false(reads(AS_ANYWARP, AW_NAMES(__VA_ARGS__))); \
    CONTAINS(buffer_text(&asked.problem), problem_has)

static const char *joined(const strings *list) {
    const char *text = "";
    for (size_t i = 0; i < list->count; i++)
        text = text_of("%s%s%s", text, i ? "|" : "", list->items[i]);
    return text;
}

#define HOLDS(list, text) assert_string_equal(joined(&(list)), text)

TEST(cc_takes_each_spelling_of_a_value) {
    READ(AS_NVCC, "-Ia", "-I", "b", "-I=c", "--include-path", "d,e", "--include-path=f",
         "-isystem=g", "-DA=1,B", "-DC=x\\,y", "-DD=\"x,y\"", "-ofile", "-O", "2", "-std", "c++14",
         "-t4", "-m64");
    HOLDS(asked.folders, "a|b|c|d|e|f");
    HOLDS(asked.system_folders, "g");
    HOLDS(asked.common, "-DA=1|-DB|-DC=x,y|-DD=\"x,y\"");
    HOLDS(asked.inputs, "");
    assert_string_equal(asked.output, "file");
    assert_string_equal(asked.level, "2");
    assert_string_equal(asked.cxx_standard, "c++14");

    READ(AS_HIPCC, "-DT=pair<a,b>", "-O", "x.cpp");
    HOLDS(asked.common, "-DT=pair<a,b>");
    HOLDS(asked.inputs, "x.cpp");
}

TEST(cc_tells_flags_from_values_that_are_glued_on) {
    READ(AS_NVCC, "-lineinfo", "-lib", "-lint", "-lto", "-ltool", "-odir", "out", "-Werror",
         "all-warnings,reorder", "-Werror", "a.cu", "-Werror=shadow", "-Xlinker", "-rpath,x");
    assert_int_equal(asked.goal, GOAL_ARCHIVE);
    assert_null(asked.output);
    HOLDS(asked.inputs, "-lint|-ltool|a.cu|-Xlinker|-rpath|-Xlinker|x");
    HOLDS(asked.common, "-Werror=reorder|-Werror|-Werror=shadow");
}

TEST(cc_keeps_the_hosts_arithmetic_from_the_device) {
    READ(AS_ANYWARP, "-Xcompiler", ",\"-Wall\",-ffast-math -ffp-contract=off,-fopenmp,-Ihost");
    assert_false(asked.has_fast_math || asked.has_no_fusion);
    assert_true(asked.has_openmp);
    HOLDS(asked.host, "-ffast-math|-ffp-contract=off");
    HOLDS(asked.common, "-Wall");
    HOLDS(asked.folders, "host");

    READ(AS_HIPCC, "-ffast-math", "-ffp-contract=off");
    assert_true(asked.has_fast_math && asked.has_no_fusion);
    READ(AS_NVCC, "-Xptxas", "-v,--fmad,false,-maxrregcount=40", "--use_fast_math",
         "-prec-div=true");
    assert_true(asked.has_no_fusion && asked.has_fast_math && asked.needs_exact_math);
    assert_string_equal(asked.max_registers, "40");
    READ(AS_NVCC, "--use_fast_math", "-prec-div=false", "-prec-sqrt", "false");
    assert_false(asked.needs_exact_math);
    READ(AS_NVCC, "--use_fast_math", "-ftz", "false");
    assert_true(asked.needs_exact_math);
}

TEST(cc_adds_a_vendors_architecture_to_the_defaults) {
    READ(AS_ANYWARP, "-arch=sm_60", "-gencode", "arch=compute_80,code=[sm_86,compute_80]",
         "--generate-code=arch=compute_90a,code=sm_90a", "-arch", "native",
         "--offload-arch=gfx908:xnack-,gfx90a");
    HOLDS(asked.added_targets, "compute_80|compute_90a|gfx908|gfx90a");
    unsetenv("ANYWARP_CC_TARGETS");
    strings chosen = {0};
    targets_choose(&asked, &chosen);
    for (const char *const *name = AW_NAMES("compute_75", "cpu", "gfx11-generic", "gfx908"); *name;
         name++)
        assert_true(has_word(&chosen, *name));
    strings_free(&chosen);

    READ(AS_ANYWARP, "--targets=cpu,gfx942,cpu", "-arch=sm_90");
    targets_choose(&asked, &chosen);
    HOLDS(chosen, "cpu|gfx942");
    strings_free(&chosen);
}

TEST(cc_refuses_what_it_cannot_honour) {
    REFUSED("32 lanes", "-mwavefrontsize64");
    REFUSED("-m32 is not supported", "-m32");
    REFUSED("\"sm_99\" is no GPU", "-arch=sm_99");
    REFUSED("-fmad does not take \"no\"", "-fmad=no");
    REFUSED("-o needs a value", "a.cu", "-o");
    REFUSED("-arch= needs a value", "-arch=", "a.cu");
    REFUSED("no flag --use_fats_math", "--use_fats_math");
    REFUSED("quote is left open", "-Xcompiler", "'-Wall");
    const char *source = text_of("%s/a.cu", temporary_folder());
    write_file(source, "");
    REFUSES("keeps denormals", "cc", "--targets=gfx942,cpu", "-ftz=true", source);
}

TEST(cc_reads_options_files) {
    const char *outer = text_of("%s/outer", temporary_folder()), *inner = text_of("%s.in", outer);
    write_file(inner, "-I\"a b\"\r\n'-DQ=\"q\"' c\\ d.cu");
    write_file(outer, text_of("-c @%s", inner));
    READ(AS_NVCC, "--options-file", outer, "e.cu");
    HOLDS(asked.folders, "a b");
    HOLDS(asked.common, "-DQ=\"q\"");
    HOLDS(asked.inputs, "c d.cu|e.cu");
    write_file(inner, text_of("-optf %s", outer));
    REFUSED("nested too deeply", "-optf", outer);
    REFUSED("cannot read the options file", text_of("@%s.absent", outer));
}

TEST(cc_knows_the_vendors_libraries_by_any_name) {
    for (const char *const *word = AW_NAMES("-lcudart", "-lcudart_static", "-l:libcublas.so.12",
                                            "/opt/rocm/lib/libamdhip64.so");
         *word; word++)
        assert_int_equal(library_kind_of(*word), LIBRARY_REPLACED);
    assert_int_equal(library_kind_of("-lcufft_static_nocallback"), LIBRARY_LACKED);
    for (const char *const *word = AW_NAMES("-lcudamath", "libcuda.cu", "cuda.o", "-lm"); *word;
         word++)
        assert_int_equal(library_kind_of(*word), LIBRARY_OF_USER);
}

TEST(cc_never_writes_over_an_input) {
    const char *folder = temporary_folder(), *source = text_of("%s/a.cu", folder);
    write_file(source, "precious");
    const char *alias = text_of("%s/./a.cu", folder);
    REFUSES("would be overwritten", "cc", source, "-o", alias);
    REFUSES("would be overwritten", "cc", "-c", source, "-MD", "-MF", alias);
    REFUSES("-o names one file", "cc", "-c", source, source, "-o", text_of("%s/a.o", folder));
    assert_string_equal(contents_of(source), "precious");
}

static const char *mutated(const char *text, uint64_t *seed) {
    static const char odd[] = "\\\"',=:@#- \n[]_0";
    char *copy = (char *)text_of("%s", text);
    for (size_t length = strlen(copy); length && next_random(seed) % 3 == 0;)
        copy[next_random(seed) % length] = odd[next_random(seed) % sizeof odd];
    return copy;
}

static const char *random_word(const strings *names, uint64_t *seed) {
    static const char *const values[] = {
        "true",          "64",          "a,b",        "sm_90", "arch=compute_80,code=sm_80",
        "gfx90a:xnack+", "-fmad,false", "\"-O3 -g\"", "a.cu",  ""};
    const char *name = names->items[next_random(seed) % names->count];
    const char *value = values[next_random(seed) % COUNT_OF(values)];
    const char *forms[] = {name, value, text_of("%s=%s", name, value),
                           text_of("%s%s", name, value)};
    return mutated(forms[next_random(seed) % COUNT_OF(forms)], seed);
}

/* Each line is read from the command line and from a file. A refusal always says why. */
TEST(cc_survives_mutated_flags) {
    strings names = {0};
    for (const flag_row *const *table =
             (const flag_row *[]){nvcc_flags, hipcc_flags, host_flags, NULL};
         *table; table++)
        for (const flag_row *row = *table; row->names; row++) split_plain(row->names, " ", &names);
    const char *file = text_of("%s/options", temporary_folder());
    uint64_t seed = 15;
    int accepted = 0;
    enum { ROUNDS = 3000 };
    for (int round = 0; round < ROUNDS; round++) {
        const char *a = random_word(&names, &seed), *b = random_word(&names, &seed);
        const char *c = random_word(&names, &seed);
        if (round % 4 == 0) write_file(file, mutated(text_of("%s %s\n%s", a, b, c), &seed));
        bool is_read =
            reads((persona)(round % 3), round % 4 ? AW_NAMES(a, b, c) : AW_NAMES("-optf", file));
        assert_true(is_read == !asked.problem.size);
        assert_int_equal(asked.inputs.count, asked.languages.size);
        accepted += is_read;
    }
    assert_in_range(accepted, ROUNDS / 10, ROUNDS - ROUNDS / 10);
    strings_free(&names);
}

static const char host_log[] = "In file included from a.cu:1:\n"
                               "a.h:2:3: warning: shared\n"
                               "    2 | puts(\"error: not one\");\n"
                               "a.h:1:1: note: here\n"
                               "1 warning generated when compiling for host.\n";
static const char first_rule[] = "made: a\\ b.cu \\\n  both.h host$$.h\n";

TEST(cc_joins_what_two_front_ends_write) {
    strings seen = {0}, files = {0};
    buffer text = {0};
    diagnostics_merge(host_log, &seen, &text);
    diagnostics_merge(text_of("%sa.cu:9:1: error: own\n", host_log), &seen, &text);
    assert_string_equal(buffer_text(&text),
                        text_of("%.*sa.cu:9:1: error: own\n",
                                (int)(strstr(host_log, "1 warning") - host_log), host_log));
    buffer_free(&text);

    READ(AS_NVCC, "-MP");
    rule_read(first_rule, &files);
    rule_read("made: a\\ b.cu both.h device.h", &files);
    rule_write(&asked, "a b.o", &files, &text);
    assert_string_equal(buffer_text(&text),
                        "a\\ b.o: a\\ b.cu \\\n  both.h \\\n  host$$.h \\\n  device.h\n"
                        "\nboth.h:\n\nhost$$.h:\n\ndevice.h:\n");

    for (uint64_t round = 0, seed = 16; round < 500; round++) {
        diagnostics_merge(mutated(host_log, &seed), &seen, &text);
        rule_read(mutated(first_rule, &seed), &files);
    }
    assert_false(text.failed || has_word(&files, ""));
    buffer_free(&text);
    strings_free(&seen);
    strings_free(&files);
}
