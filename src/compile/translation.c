#include "compile/translation.h"

#include "base/token.h"
#include "compile/includes.h"

#include <string.h>

// clang-format off
#define PRELUDE_PARTS(X) \
    X(aw_prelude) X(aw_standard) X(aw_half) X(aw_warp) X(aw_signature) X(aw_cuda) X(aw_hip) \
    X(aw_cpu) X(aw_cpu_atomics) X(aw_cpu_bits) X(aw_cpu_math) X(aw_cpu_vectors) \
    X(aw_cpu_windows) X(aw_texture) X(aw_texture_abi) X(aw_parameter)
// clang-format on
#define DECLARE_PART(part) extern const char part##_cuh[];
#define PART_HEADER(part) {#part ".cuh", part##_cuh},

PRELUDE_PARTS(DECLARE_PART)
extern const char cpu_kernel_abi_h[];

static const aw_header prelude[] = {PRELUDE_PARTS(PART_HEADER){"aw_cpu_abi.h", cpu_kernel_abi_h},
                                    {0}};

static const char main_name[] = "aw_main.cu";

/* Sources written for a vendor's compiler include these, and the prelude has what they want. */
static const char *const included_already[] = {
    "assert.h",       "float.h",        "limits.h",       "math.h",
    "stddef.h",       "stdint.h",       "stdio.h",        "string.h",
    "cassert",        "cfloat",         "climits",        "cmath",
    "cstddef",        "cstdint",        "cstdio",         "cstring",
    "cuda.h",         "cuda_bf16.h",    "cuda_fp16.h",    "cuda_runtime.h",
    "vector_types.h", "hip/hip_bf16.h", "hip/hip_fp16.h", "hip/hip_runtime.h",
};

static bool is_among(const aw_header *headers, const char *name) {
    while (headers->name && strcmp(headers->name, name) != 0) headers++;
    return headers->name != NULL;
}

bool is_prelude_file(const char *name) {
    return is_among(prelude, name) || !strcmp(name, main_name);
}

/* Makes the compiler's messages count from here, under this name. */
static void begin_file(buffer *to, const char *name) {
    buffer_print(to, "#line 1 \"");
    for (const char *c = name; *c; c++)
        buffer_print(to, "%s%c", *c == '"' || *c == '\\' ? "\\" : "",
                     (unsigned char)*c < ' ' ? '?' : *c);
    buffer_print(to, "\"\n");
}

/* `file` is the name that the compiler has for it, and `title` the one for messages. */
static void append_users_file(buffer *to, translation *unit, const compile_target *target,
                              const char *file, const char *title, const char *text) {
    buffer confined = {0};
    text += byte_order_mark_size(text, strlen(text));
    unit->may_read_disk |= !append_with_includes_confined(&confined, text, file, &unit->names);
    begin_file(to, title);
    if (target->backend == AW_BACKEND_CPU)
        append_with_dynamic_shared_bound(to, buffer_text(&confined));
    else
        buffer_append(to, confined.bytes, confined.size);
    buffer_print(to, "\n\n"); /* the last line may end with a backslash */
    to->failed |= confined.failed;
    buffer_free(&confined);
}

static void append_entries(buffer *to, const char *list, const char *const *names,
                           const char *macro, const char *symbol) {
    begin_file(to, list);
    for (size_t i = 0; names[i]; i++)
        buffer_print(to, "%s(%s%zu, %s)\n", macro, symbol, i, names[i]);
}

static void write_main(buffer *to, translation *unit, const compile_target *target,
                       const aw_compile_options *options) {
    static const char *const macros[] = {
        [AW_BACKEND_CUDA] = "AW_CUDA", [AW_BACKEND_HIP] = "AW_HIP", [AW_BACKEND_CPU] = "AW_CPU"};
    buffer_print(to, "#define %s 1\n#define AW_WARP_SIZE %d\n#include \"aw_prelude.cuh\"\n",
                 macros[target->backend], target->warp_size);
    /* They come after the prelude, which a define such as T or N would wreck. */
    buffer defines = {0};
    for (const char *const *define = options->defines; *define; define++) {
        int length = (int)strcspn(*define, "=");
        buffer_print(&defines, "#define %.*s %s\n", length, *define,
                     (*define)[length] ? *define + length + 1 : "1");
    }
    begin_file(to, "(the list of defines)");
    unit->may_read_disk |=
        !append_with_includes_confined(to, buffer_text(&defines), main_name, &unit->names);
    to->failed |= defines.failed;
    buffer_free(&defines);
    append_users_file(to, unit, target, main_name, options->name, options->source);
    if (target->backend != AW_BACKEND_CPU) return;
    append_entries(to, "(the list of kernels)", options->kernels, "AW_KERNEL_", CPU_KERNEL_SYMBOL);
    append_entries(to, "(the list of globals)", options->globals, "AW_GLOBAL_", CPU_GLOBAL_SYMBOL);
}

static void list_names(const aw_header *headers, strings *names) {
    strings_add(names, "%s", main_name);
    for (const aw_header *part = prelude; part->name; part++) strings_add(names, "%s", part->name);
    for (const aw_header *header = headers; header->name; header++)
        strings_add(names, "%s", header->name);
    for (size_t i = 0; i < COUNT_OF(included_already); i++)
        if (!is_among(headers, included_already[i])) strings_add(names, "%s", included_already[i]);
}

aw_status translation_create(const compile_target *target, const aw_compile_options *options,
                             translation *unit) {
    *unit = (translation){0};
    list_names(options->headers, &unit->names);
    buffer text = {0};
    write_main(&text, unit, target, options);
    strings_take(&unit->texts, &text);
    for (const aw_header *part = prelude; part->name; part++) {
        begin_file(&text, part->name);
        buffer_append(&text, part->text, strlen(part->text));
        strings_take(&unit->texts, &text);
    }
    for (const aw_header *header = options->headers; header->name; header++) {
        append_users_file(&text, unit, target, header->name, header->name, header->text);
        strings_take(&unit->texts, &text);
    }
    for (size_t i = unit->texts.count; i < unit->names.count; i++) {
        begin_file(&text, unit->names.items[i]);
        strings_take(&unit->texts, &text);
    }
    if (!unit->names.failed && !unit->texts.failed) return AW_OK;
    translation_free(unit);
    return out_of_host_memory();
}
