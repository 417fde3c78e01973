#include "compile/translation.h"

#include "base/token.h"
#include "compile/includes.h"

#include <string.h>

// clang-format off
#define PRELUDE_PARTS(X) \
    X(aw_atomics) X(aw_bfloat16) X(aw_bits) X(aw_clang) X(aw_clang_attributes) X(aw_clang_maths) \
    X(aw_common) X(aw_cpu) X(aw_cpu_lowered) X(aw_cpu_math) X(aw_cpu_vectors) X(aw_cpu_windows) \
    X(aw_cuda) X(aw_float16) X(aw_float16_functions) X(aw_float16_types) X(aw_half) X(aw_hip) \
    X(aw_hip_half) X(aw_hip_names) X(aw_host_maths) X(aw_lanes) X(aw_maths_overloads) \
    X(aw_memory) X(aw_parameter) X(aw_prelude) X(aw_real) X(aw_rounding) X(aw_sampler) \
    X(aw_signature) X(aw_simd) X(aw_special) X(aw_special_fits) X(aw_standard) X(aw_texture) \
    X(aw_texture_abi) X(aw_warp)
// clang-format on
#define DECLARE_PART(part) extern const char part##_cuh[];
#define PART_HEADER(part) {#part ".cuh", part##_cuh},

PRELUDE_PARTS(DECLARE_PART)
extern const char cpu_kernel_abi_h[];

static const aw_header prelude[] = {PRELUDE_PARTS(PART_HEADER){"aw_cpu_abi.h", cpu_kernel_abi_h},
                                    {0}};

static const char main_name[] = "aw_main.cu";

#define STANDARD "#include \"aw_standard.cuh\"\n"
#define HALF "#include \"aw_half.cuh\"\n"
#define BFLOAT16 "#include \"aw_bfloat16.cuh\"\n"
#define HIP "#ifndef AW_HIP\n#include \"aw_hip_names.cuh\"\n#endif\n"

/* Sources written for a vendor's compiler include these. */
// clang-format off
static const aw_header stand_ins[] = {
    {"assert.h", ""}, {"float.h", STANDARD}, {"limits.h", STANDARD}, {"math.h", STANDARD},
    {"cassert", ""}, {"cfloat", STANDARD}, {"climits", STANDARD}, {"cmath", STANDARD},
    {"stddef.h", STANDARD}, {"stdint.h", STANDARD}, {"stdio.h", ""}, {"string.h", ""},
    {"cstddef", STANDARD}, {"cstdint", STANDARD}, {"cstdio", ""}, {"cstring", ""},
    {"cuda.h", ""}, {"cuda_runtime.h", ""}, {"vector_types.h", ""}, {"hip/hip_runtime.h", HIP},
    {"cuda_fp16.h", HALF}, {"cuda_bf16.h", BFLOAT16},
    {"hip/hip_fp16.h", HALF}, {"hip/hip_bf16.h", BFLOAT16},
    {0}};
// clang-format on

static bool is_among(const aw_header *headers, const char *name) {
    while (headers->name && strcmp(headers->name, name) != 0) headers++;
    return headers->name != NULL;
}

bool is_prelude_file(const char *name) {
    return is_among(prelude, name) || !strcmp(name, main_name);
}

/* Makes the compiler's messages count from here, under this name. */
static void set_line(buffer *to, const char *name, unsigned line) {
    buffer_print(to, "#line %u \"", line);
    for (const char *c = name; *c; c++)
        buffer_print(to, "%s%c", *c == '"' || *c == '\\' ? "\\" : "",
                     (unsigned char)*c < ' ' ? '?' : *c);
    buffer_print(to, "\"\n");
}

static void begin_file(buffer *to, const char *name) { set_line(to, name, 1); }

/* `file` is the name that the compiler has for it, and `title` the one for messages. */
static void append_users_file(buffer *to, translation *unit, const char *file, const char *title,
                              const char *text) {
    buffer confined = {0};
    text += byte_order_mark_size(text, strlen(text));
    unit->may_read_disk |= !append_with_includes_confined(&confined, text, file, &unit->names);
    begin_file(to, title);
    if (unit->is_plain_cxx)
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

static bool mentions(const aw_compile_options *options, const char *word) {
    for (const aw_header *header = options->headers; header->name; header++)
        if (strstr(header->text, word)) return true;
    const char *const *lists[] = {AW_NAMES(options->source), options->defines, options->kernels,
                                  options->globals};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const char *const *text = lists[i]; *text; text++)
            if (strstr(*text, word)) return true;
    return false;
}

static bool may_use_warps(const aw_compile_options *options) {
    static const char *const starts[] = {"__shfl",     "__ballot", "__activemask", "__any",
                                         "__all",      "__uni",    "__match",      "__reduce",
                                         "__syncwarp", "##"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (mentions(options, starts[i])) return true;
    return false;
}

/* The 16-bit types take longer to read than all the rest, so they come only if they may be used. */
static void include_prelude(buffer *to, const aw_compile_options *options) {
    bool is_whole = !(options->flags & COMPILE_ONLY_NVRTCS_NAMES);
    buffer_print(to, "%s#include \"aw_prelude.cuh\"\n", is_whole ? STANDARD : "");
    if (is_whole && (mentions(options, "half") || mentions(options, "fp16")))
        buffer_print(to, HALF);
    if (is_whole && (mentions(options, "bfloat16") || mentions(options, "bf16")))
        buffer_print(to, BFLOAT16);
}

static void refuse_lock_step_in(buffer *to, const char *name, const char *text) {
    unsigned line = line_of_volatile_sharing(text);
    if (!line) return;
    buffer_print(to, "#ifndef AW_NO_LOCK_STEP\n");
    set_line(to, name, line);
    buffer_print(to, "#error volatile shared memory without barriers counts on lock-step, which on "
                     "the CPU needs Clang 22 and anywarp-lower. Install them, or put __syncwarp "
                     "between the accesses of one lane and another, or "
                     "define AW_NO_LOCK_STEP if the lanes do not count on it\n#endif\n");
}

static void refuse_lock_step(buffer *to, const aw_compile_options *options) {
    if (!mentions(options, "__shared__")) return;
    refuse_lock_step_in(to, options->name, options->source);
    for (const aw_header *header = options->headers; header->name; header++)
        refuse_lock_step_in(to, header->name, header->text);
}

static void write_main(buffer *to, translation *unit, const compile_target *target,
                       const aw_compile_options *options) {
    static const char *const macros[] = {
        [AW_BACKEND_CUDA] = "AW_CUDA", [AW_BACKEND_HIP] = "AW_HIP", [AW_BACKEND_CPU] = "AW_CPU"};
    buffer_print(to, "#define %s 1\n#define AW_WARP_SIZE %d\n", macros[target->backend],
                 target->warp_size);
    if (unit->is_plain_cxx && may_use_warps(options)) buffer_print(to, "#define AW_USES_WARPS_\n");
    include_prelude(to, options);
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
    bool has_link_names = options->flags & AW_COMPILE_LINK_NAMES;
    if (has_link_names) buffer_print(to, "#define AW_LINK_NAMES 1\n");
    append_users_file(to, unit, main_name, options->name, options->source);
    if (unit->is_plain_cxx) refuse_lock_step(to, options);
    if (target->backend != AW_BACKEND_CPU) return;
    append_entries(to, "(the list of kernels)", options->kernels,
                   has_link_names ? "AW_EITHER_" : "AW_KERNEL_", CPU_KERNEL_SYMBOL);
    append_entries(to, "(the list of globals)", options->globals, "AW_GLOBAL_", CPU_GLOBAL_SYMBOL);
}

static void list_names(const aw_header *headers, strings *names) {
    strings_add(names, "%s", main_name);
    for (const aw_header *part = prelude; part->name; part++) strings_add(names, "%s", part->name);
    for (const aw_header *header = headers; header->name; header++)
        strings_add(names, "%s", header->name);
    for (const aw_header *header = stand_ins; header->name; header++)
        if (!is_among(headers, header->name)) strings_add(names, "%s", header->name);
}

aw_status translation_create(const compile_target *target, const aw_compile_options *options,
                             translation *unit) {
    *unit = (translation){.is_plain_cxx = target->backend == AW_BACKEND_CPU &&
                                          !(options->flags & COMPILE_FOR_LOWERING)};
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
        append_users_file(&text, unit, header->name, header->name, header->text);
        strings_take(&unit->texts, &text);
    }
    for (const aw_header *header = stand_ins; header->name; header++) {
        if (is_among(options->headers, header->name)) continue;
        begin_file(&text, header->name);
        buffer_print(&text, "%s", header->text);
        strings_take(&unit->texts, &text);
    }
    if (!unit->names.failed && !unit->texts.failed) return AW_OK;
    translation_free(unit);
    return out_of_host_memory();
}
