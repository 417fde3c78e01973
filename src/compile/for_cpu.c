/* Making an image, a shared library, by anywarp-lower or else with the system's C++ compiler. */
#include "compile/compilers.h"
#include "compile/identity.h"
#include "compile/link_names.h"
#include "compile/lowering.h"
#include "compile/target.h"
#include "compile/temp_folder.h"
#include "compile/translation.h"

#include <string.h>

static bool find_compiler(char path[OS_PATH_MAX]) {
    const char *chosen = os_environment("ANYWARP_CXX");
    if (chosen) return os_find_program(chosen, path);
    for (const char *const *name = OS_CHOOSE(AW_NAMES("c++", "g++", "clang++"), AW_NAMES("g++"));
         *name; name++)
        if (os_find_program(*name, path)) return true;
    return false;
}

static aw_status report_no_compiler(void) {
    const char *chosen = os_environment("ANYWARP_CXX");
    if (chosen) return fail(AW_ERROR_NO_LIBRARY, "ANYWARP_CXX is %s, which is no program", chosen);
    return fail(
        AW_ERROR_NO_LIBRARY,
        "kernels on the CPU need a C++ compiler, but there is no %s on PATH. Install %s, or "
        "name a compiler in ANYWARP_CXX",
        OS_CHOOSE("c++, g++ or clang++", "g++"), OS_CHOOSE("g++", "MinGW-w64"));
}

static void add_flags(const compile_target *target, uint64_t flags, strings *command) {
    static const char *const always[] = {
        "-std=gnu++17", "-O3", "-shared", "-fPIC", "-pipe", "-nostdinc", "-fvisibility=hidden",
        "-fno-exceptions", "-fno-math-errno",
        /* Kernels pun types freely, and GPU compilers let them. */
        "-fno-strict-aliasing",
        /* What C++ leaves undefined and a GPU does not stops the kernel, by the prelude's handlers.
         * Told in this way, the compiler links no library for it. */
        "-Xpreprocessor", "-fsanitize=integer-divide-by-zero,float-cast-overflow",
        /* A large frame must not step over a fiber's guard page. */
        OS_CHOOSE("-fstack-clash-protection", "-mstack-arg-probe"),
        /* A missing function is an error now, and no C++ library is needed later. */
        OS_CHOOSE("-Wl,-z,defs,--as-needed", "-static")};
    for (size_t i = 0; i < COUNT_OF(always); i++) strings_add(command, "%s", always[i]);
    /* There g++ cannot align the stack for AVX, but spills its registers as if it had. */
    if (OS_IS_WINDOWS) strings_add(command, "-Wa,-muse-unaligned-vector-move");
    /* Some systems' compilers assume more than the baseline unless told. */
    bool is_x86 = !strcmp(target->arch, "x86_64");
    if (target->is_for_this_machine)
        strings_add(command, "%s=native", is_x86 ? "-march" : "-mcpu");
    else
        strings_add(command, "-march=%s", is_x86 ? "x86-64" : "armv8-a");
    /* -ffast-math would change how the whole process rounds, as soon as the module loads. */
    if (flags & AW_COMPILE_FAST_MATH) strings_add(command, "-freciprocal-math");
    if (flags & AW_COMPILE_NO_FUSION) strings_add(command, "-ffp-contract=off");
}

static void identify(const compile_target *target, buffer *identity) {
    (void)target;
    char path[OS_PATH_MAX];
    if (find_compiler(path)) {
        buffer_print(identity, "%s", path); /* one program may serve under many names, as ccache */
        identify_file(path, identity);
    }
    lowering_tools tools;
    if (lowering_find(&tools)) lowering_identify(&tools, identity);
}

static aw_status run_compiler(const temp_folder *temp, const translation *unit, strings *command,
                              buffer *log, buffer *code) {
    TRY(translation_write(unit, temp));
    strings_add(command, "-I%s/source", temp->path);
    strings_add(command, "-o%s/module.so", temp->path);
    strings_add(command, "-MD");
    strings_add(command, "-xc++");
    strings_add(command, "%s/source/%s", temp->path, unit->names.items[0]);
    if (command->failed) return out_of_host_memory();
    os_exit exit;
    TRY(temp_folder_run(temp, NULL, 0, strings_list(command), log, &exit));
    if (!exit.signal && !exit.code && temp_folder_read(temp, "module.so", code) == AW_OK)
        return AW_OK;
    char how[96];
    os_describe_exit(exit, how, sizeof how);
    return fail(AW_ERROR_COMPILE, "%s ended with %s", command->items[0], how);
}

/* The entries tell their own arguments' sizes. */
static aw_status add_symbols(image *compiled, symbol_kind kind, const char *const *names,
                             const char *prefix, const char *suffix) {
    for (size_t i = 0; names && names[i]; i++) {
        char link_name[64];
        snprintf(link_name, sizeof link_name, "%s%zu%s", prefix, i, suffix);
        TRY(image_add_symbol(compiled, kind, names[i], link_name, NULL, 0));
    }
    return AW_OK;
}

static aw_status build(const compile_target *target, const aw_compile_options *options,
                       strings *command, buffer *log, buffer *code, bool *has_hidden_inputs) {
    translation unit;
    TRY(translation_create(target, options, &unit));
    temp_folder temp;
    aw_status status = temp_folder_open(&temp);
    if (status == AW_OK) {
        status = run_compiler(&temp, &unit, command, log, code);
        *has_hidden_inputs = status == AW_OK && translation_read_outside(&temp);
        temp_folder_close(&temp);
    }
    translation_free(&unit);
    return status;
}

static aw_status compile_listed(const compile_target *target, const aw_compile_options *options,
                                const char *compiler, image *compiled, buffer *log) {
    strings command = {0};
    strings_add(&command, "%s", compiler);
    add_flags(target, options->flags, &command);
    buffer code = {0};
    aw_status status = build(target, options, &command, log, &code, &compiled->has_hidden_inputs);
    if (status == AW_OK) status = image_set_code(compiled, buffer_text(&code), code.size);
    buffer_free(&code);
    strings_free(&command);
    return status;
}

static aw_status ask_for_link_names(const compile_target *target, const aw_compile_options *options,
                                    const char *compiler, strings *names, buffer *log) {
    strings command = {0};
    strings_add(&command, "%s", compiler);
    add_flags(target, options->flags, &command);
    for (const char *const *flag = AW_NAMES("-S", "-O0", "-w"); *flag; flag++)
        strings_add(&command, "%s", *flag);
    buffer assembly = {0};
    aw_status status = build(target, options, &command, log, &assembly, &(bool){0});
    link_names_read(buffer_text(&assembly), names);
    buffer_free(&assembly);
    strings_free(&command);
    return status;
}

/* A kernel can be launched only through an entry, so the compiler first tells what there is. A name
 * that is extern "C" inside a namespace is not ::name, so C++ finds its stand-in instead. */
static aw_status compile_with_link_names(const compile_target *target, aw_compile_options options,
                                         const char *compiler, strings *names, image *compiled,
                                         buffer *log) {
    size_t listed = names->count;
    TRY(ask_for_link_names(target, &options, compiler, names, log));
    buffer source = {0};
    strings expressions = {0};
    buffer_print(&source, "%s\n\nnamespace aw_stand_ins {\n", options.source);
    for (size_t i = 0; i < names->count; i++) {
        strings_add(&expressions, "::%s", names->items[i] + strspn(names->items[i], " :"));
        if (i >= listed) buffer_print(&source, "constexpr aw_absent %s{};\n", names->items[i]);
    }
    buffer_print(&source, "}\nusing namespace aw_stand_ins;\n");
    options.source = source.bytes;
    if (expressions.count) options.kernels = strings_list(&expressions);
    aw_status status = source.failed || expressions.failed || names->failed
                           ? out_of_host_memory()
                           : compile_listed(target, &options, compiler, compiled, log);
    buffer_free(&source);
    strings_free(&expressions);
    TRY(status);
    return add_symbols(compiled, SYMBOL_GLOBAL, strings_list(names), CPU_KERNEL_SYMBOL,
                       "_variable");
}

static aw_status compile_as_cxx(const compile_target *target, const aw_compile_options *options,
                                image *compiled, buffer *log) {
    char compiler[OS_PATH_MAX];
    if (!find_compiler(compiler)) return report_no_compiler();
    if (!options) return AW_OK;
    strings names = {0};
    for (const char *const *name = options->kernels; *name; name++)
        strings_add(&names, "%s", *name);
    aw_status status =
        options->flags & AW_COMPILE_LINK_NAMES
            ? compile_with_link_names(target, *options, compiler, &names, compiled, log)
            : compile_listed(target, options, compiler, compiled, log);
    if (status == AW_OK && names.failed) status = out_of_host_memory();
    if (status == AW_OK)
        status = add_symbols(compiled, SYMBOL_KERNEL, strings_list(&names), CPU_KERNEL_SYMBOL, "");
    strings_free(&names);
    TRY(status);
    target_name(target, compiled->target);
    return add_symbols(compiled, SYMBOL_GLOBAL, options->globals, CPU_GLOBAL_SYMBOL, "");
}

/* Code under `#ifdef AW_CPU` may use what only the host has, such as its assembly or C library. If
 * the plain compiler refuses the source too, Clang's messages are the ones to keep. */
static aw_status try_as_cxx_instead(const compile_target *target, const aw_compile_options *options,
                                    image *compiled, buffer *log) {
    buffer refusal = {0}, second_log = {0};
    buffer_print(&refusal, "%s", aw_last_error());
    image_free(compiled);
    aw_status status = compile_as_cxx(target, options, compiled, &second_log);
    if (status == AW_OK)
        buffer_print(log, "%s was compiled as plain C++, which runs more slowly, because %s",
                     options->name, buffer_text(&refusal));
    else
        status = fail(AW_ERROR_COMPILE, "%s", buffer_text(&refusal));
    buffer_free(&refusal);
    buffer_free(&second_log);
    return status;
}

static aw_status compile_for_cpu(const compile_target *target, const aw_compile_options *options,
                                 image *compiled, buffer *log) {
    lowering_tools tools;
    if (!lowering_find(&tools)) return compile_as_cxx(target, options, compiled, log);
    aw_status status = options ? lowering_compile(&tools, target, options, compiled, log) : AW_OK;
    return status == AW_ERROR_COMPILE ? try_as_cxx_instead(target, options, compiled, log) : status;
}

const compiler_traits cxx_traits = {
    .compile = compile_for_cpu,
    .add_flags = add_flags,
    .identify = identify,
    .part_variables = AW_NAMES("GCC_EXEC_PREFIX", "COMPILER_PATH", "LIBRARY_PATH"),
    .flag_variables = AW_NAMES("CCC_OVERRIDE_OPTIONS"),
};
