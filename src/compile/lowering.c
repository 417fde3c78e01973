#include "compile/lowering.h"

#include "base/os/own_file.h"
#include "compile/dialect.h"
#include "compile/identity.h"
#include "compile/target.h"
#include "compile/temp_folder.h"
#include "compile/translation.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
bool lowering_find(lowering_tools *tools UNUSED) { return false; }
#else
static bool find_in(const char *folder, const char *name, char path[OS_PATH_MAX]) {
    char wanted[OS_PATH_MAX];
    return snprintf(wanted, sizeof wanted, "%s/%s", folder, name) < OS_PATH_MAX &&
           os_find_program(wanted, path);
}

/* `file`, a real path, may be in a prefix's bin or lib, or in a folder below lib. It is cut down to
 * the prefix.
 */
static bool find_lower_beside(char *file, char path[OS_PATH_MAX]) {
    for (int up = 0; up < 2 && strrchr(file, '/'); up++) {
        *strrchr(file, '/') = '\0';
        char *folder = (char *)os_path_name(file);
        if (!strcmp(folder, "bin") || !strcmp(folder, "lib") || !strcmp(folder, "lib64")) {
            folder[-1] = '\0';
            return find_in(file, "lib/anywarp/toolkit/bin/anywarp-lower", path);
        }
    }
    return false;
}

/* A program that has the library linked in may live anywhere, so it looks beside the command. */
static bool find_lower(char path[OS_PATH_MAX]) {
    char file[OS_PATH_MAX], command[OS_PATH_MAX];
    return (os_own_file(file) && find_lower_beside(file, path)) ||
           (os_find_program("anywarp", command) && realpath(command, file) &&
            find_lower_beside(file, path));
}

bool lowering_find(lowering_tools *tools) {
    const char *folder = os_environment("ANYWARP_LLVM_BIN");
    return !os_environment("ANYWARP_CXX") && find_lower(tools->lower) &&
           (folder ? find_in(folder, "clang++", tools->clang)
                   : os_find_program("clang++-22", tools->clang));
}
#endif

/* The first page of anywarp-lower holds the linker's hash of it all. Unlike the file's time, that
 * is the same in every build and copy of one source, which can therefore share a cache. */
void lowering_identify(const lowering_tools *tools, buffer *identity) {
    identify_file(tools->clang, identity);
    buffer_print(identity, "level %d", target_cpu_level());
    char page[4096];
    FILE *lower = fopen(tools->lower, "rbe");
    if (!lower) return;
    buffer_append(identity, page, fread(page, 1, sizeof page, lower));
    fclose(lower);
}

/* It frees the command. */
static aw_status run(const temp_folder *temp, strings *command, buffer *log) {
    os_exit exit;
    aw_status status = command->failed
                           ? out_of_host_memory()
                           : temp_folder_run(temp, NULL, 0, strings_list(command), log, &exit);
    if (status == AW_OK && (exit.signal || exit.code)) {
        char how[96];
        os_describe_exit(exit, how, sizeof how);
        status = fail(AW_ERROR_COMPILE, "%s ended with %s", command->items[0], how);
    }
    strings_free(command);
    return status;
}

static aw_status run_clang(const lowering_tools *tools, const temp_folder *temp,
                           const translation *unit, uint64_t flags, buffer *log) {
    static const char *const always[] = {
        "-xcuda", "--cuda-device-only", "--cuda-path=/nonexistent", "--offload-arch=sm_75",
        "--cuda-feature=+ptx80", "-nogpuinc", "-nogpulib", "-nostdinc", "-std=gnu++17", "-O3",
        "-fno-strict-aliasing", "-fno-strict-float-cast-overflow", "-Wno-c++11-narrowing",
        "-emit-llvm", "-c", "-MD",
        /* anywarp-lower optimizes, and names the user's lines in its errors. */
        "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers",
        "-gline-tables-only", "--cuda-noopt-device-debug",
        /* A lane may pass a variable that it never set, as to a shuffle that reads another. */
        "-Xclang", "-no-enable-noundef-analysis"};
    TRY(translation_write(unit, temp));
    strings command = {0};
    strings_add(&command, "%s", tools->clang);
    for (size_t i = 0; i < COUNT_OF(always); i++) strings_add(&command, "%s", always[i]);
    strings_add(&command, "-ffp-contract=%s", flags & AW_COMPILE_NO_FUSION ? "off" : "fast");
    strings_add(&command, "-I%s/source", temp->path);
    strings_add(&command, "-MF%s/module.d", temp->path);
    strings_add(&command, "-o%s/module.bc", temp->path);
    strings_add(&command, "%s/source/%s", temp->path, unit->names.items[0]);
    return run(temp, &command, log);
}

static aw_status run_lower(const lowering_tools *tools, const temp_folder *temp,
                           const compile_target *target, uint64_t flags, buffer *log) {
    strings command = {0};
    strings_add(&command, "%s", tools->lower);
    strings_add(&command, "device");
    strings_add(&command, "--for-version=%s", aw_version());
    strings_add(&command, "--lanes=%d", target->warp_size);
    if (target->is_for_this_machine)
        strings_add(&command, "--target=cpu-v%d", target_cpu_level());
    else
        strings_add(&command, "--target=cpu");
    if (flags & AW_COMPILE_FAST_MATH) strings_add(&command, "--fast-math");
    if (flags & AW_COMPILE_NO_FUSION) strings_add(&command, "--no-fusion");
    strings_add(&command, "%s/module.bc", temp->path);
    strings_add(&command, "-o");
    strings_add(&command, "%s/module.awb", temp->path);
    return run(temp, &command, log);
}

static aw_status copy_symbol(image *to, const image_symbol *symbol, const char *name) {
    size_t count = symbol->arg_count;
    TRY(image_add_symbol(to, symbol->kind, name, symbol->link_name, symbol->arg_sizes, count));
    image_symbol *added = &to->symbols[to->symbol_count - 1];
    memcpy(added->arg_types, symbol->arg_types, count);
    memcpy(added->arg_alignments, symbol->arg_alignments, count * sizeof *added->arg_alignments);
    return AW_OK;
}

/* The prelude gives each listed symbol a second name, from `prefix` and its place in the list. */
static aw_status copy_listed(image *to, const image *from, const char *const *names,
                             const char *prefix) {
    for (size_t i = 0; names[i]; i++) {
        char alias[64];
        snprintf(alias, sizeof alias, "%s%zu", prefix, i);
        for (size_t j = 0; j < from->symbol_count; j++)
            if (!strcmp(from->symbols[j].name, alias))
                TRY(copy_symbol(to, &from->symbols[j], names[i]));
    }
    return AW_OK;
}

static aw_status copy_image(image *to, const image *from, const aw_compile_options *options) {
    memcpy(to->target, from->target, sizeof to->target);
    TRY(image_set_code(to, from->code, from->code_size));
    TRY(copy_listed(to, from, options->kernels, CPU_KERNEL_SYMBOL));
    TRY(copy_listed(to, from, options->globals, CPU_GLOBAL_SYMBOL));
    for (size_t i = 0; options->flags & AW_COMPILE_LINK_NAMES && i < from->symbol_count; i++)
        TRY(copy_symbol(to, &from->symbols[i], from->symbols[i].name));
    return AW_OK;
}

static aw_status read_images(const temp_folder *temp, const aw_compile_options *options,
                             image *compiled) {
    buffer bytes = {0};
    bundle made = {0};
    aw_status status = temp_folder_read(temp, "module.awb", &bytes);
    if (status == AW_OK) status = bundle_read(buffer_text(&bytes), bytes.size, &made);
    for (size_t i = 0; status == AW_OK && i < made.count; i++) {
        if (i) compiled = compiled->wider = calloc(1, sizeof *compiled);
        status = compiled ? copy_image(compiled, &made.images[i], options) : out_of_host_memory();
    }
    bundle_free(&made);
    buffer_free(&bytes);
    return status;
}

static aw_status compile_once(const lowering_tools *tools, const compile_target *target,
                              const aw_compile_options *given, image *compiled, buffer *log) {
    aw_compile_options options = *given;
    options.flags |= COMPILE_FOR_LOWERING;
    translation unit;
    TRY(translation_create(target, &options, &unit));
    temp_folder temp;
    aw_status status = temp_folder_open(&temp);
    if (status == AW_OK) {
        status = run_clang(tools, &temp, &unit, options.flags, log);
        if (status == AW_OK) status = run_lower(tools, &temp, target, options.flags, log);
        if (status == AW_OK) status = read_images(&temp, &options, compiled);
        compiled->has_hidden_inputs = status == AW_OK && translation_read_outside(&temp);
        temp_folder_close(&temp);
    }
    translation_free(&unit);
    return status;
}

/* Replaces the text with a mended one, which `owner` keeps. */
static bool mend(const char *log, const char *name, const char **text, strings *owner) {
    buffer mended = {0};
    bool is_mended = dialect_mend(log, name, *text, &mended);
    if (is_mended) strings_take(owner, &mended);
    buffer_free(&mended);
    if (!is_mended || owner->failed) return false;
    *text = owner->items[owner->count - 1];
    return true;
}

aw_status lowering_compile(const lowering_tools *tools, const compile_target *target,
                           const aw_compile_options *given, image *compiled, buffer *log) {
    size_t count = 0;
    while (given->headers[count].name) count++;
    aw_header *headers = calloc(count + 1, sizeof *headers);
    if (!headers) return out_of_host_memory();
    aw_compile_options options = *given;
    options.headers = memcpy(headers, given->headers, count * sizeof *headers);
    strings texts = {0};
    aw_status status;
    bool is_mended;
    do {
        buffer said = {0};
        status = compile_once(tools, target, &options, compiled, &said);
        const char *errors = status == AW_ERROR_COMPILE ? buffer_text(&said) : "";
        is_mended = mend(errors, options.name, &options.source, &texts);
        for (size_t i = 0; i < count; i++)
            is_mended |= mend(errors, headers[i].name, &headers[i].text, &texts);
        if (!is_mended) buffer_append(log, buffer_text(&said), said.size);
        buffer_free(&said);
    } while (is_mended);
    strings_free(&texts);
    free(headers);
    return status;
}
