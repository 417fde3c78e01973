/* NVRTC's programs. Compiling one checks it for the thread's device, and leaves the result in the
 * disk cache for cuModuleLoadData. */
#include "stored_program.h"

#include <string.h>

struct _nvrtcProgram {
    stored_program given;
    buffer log, image; /* the second is empty until it has compiled */
};

typedef enum option_use { IS_DEFINE, IS_FOLDER, IS_FAST_MATH, IS_NO_FUSION, IS_MOOT } option_use;

/* Moot ones choose a target or tune the code, or ask for what is so already. A name that ends with
 * * takes a value. */
static const struct {
    option_use use;
    const char *names;
} known_options[] = {
    {IS_DEFINE, "-D* --define-macro* "},
    {IS_FOLDER, "-I* --include-path* "},
    {IS_FAST_MATH, "--use_fast_math -use_fast_math -ffast-math "},
    {IS_NO_FUSION, "--fmad=false -fmad=false -ffp-contract=off "},
    {IS_MOOT, "--gpu-architecture* -arch* --offload-arch* -O* --dopt* -dopt* --maxrregcount* "
              "-maxrregcount* --std=c++11 --std=c++14 --std=c++17 -std=c++11 -std=c++14 -std=c++17 "
              "--device-as-default-execution-space -default-device --generate-line-info -lineinfo "
              "--device-debug -G -g --disable-warnings -w --diag-suppress* -diag-suppress* "
              "--restrict -restrict --extra-device-vectorization -extra-device-vectorization "
              "--fmad=true -fmad=true --ftz=false -ftz=false --prec-div=true -prec-div=true "
              "--prec-sqrt=true -prec-sqrt=true "},
};

/* Gives the option's value, which may be empty, or NULL if it has none of these names. */
static const char *match(const char *option, const char *names) {
    for (size_t length; *names; names += length + 1) {
        length = strcspn(names, " ");
        bool takes_value = names[length - 1] == '*';
        const char *rest = option + length - takes_value;
        if (!strncmp(option, names, length - takes_value) && (takes_value || !*rest))
            return rest + strspn(rest, "= ");
    }
    return NULL;
}

/* `*at` moves on to the value, if that is an item of its own. */
static cudaError_t add_option(const char *const *options, int count, int *at, stored_program *to,
                              strings *folders) {
    const char *option = options[*at];
    NEED(option);
    for (size_t i = 0; i < COUNT_OF(known_options); i++) {
        const char *value = match(option, known_options[i].names);
        if (!value) continue;
        option_use use = known_options[i].use;
        if (!*value && *at + 1 < count && options[*at + 1] && options[*at + 1][0] != '-')
            value = options[++*at];
        if (use == IS_DEFINE) stored_program_add(to, DEFINE, value);
        if (use == IS_FOLDER) strings_add(folders, "%s", value);
        if (use == IS_FAST_MATH) stored_program_add(to, FAST_MATH, "");
        if (use == IS_NO_FUSION) stored_program_add(to, NO_FUSION, "");
        return cudaSuccess;
    }
    return refuse(cudaErrorInvalidValue, "anywarp lacks the option %s", option);
}

static cudaError_t add_headers(stored_program *to, int count, const char *const *texts,
                               const char *const *names) {
    if (count < 0) return refuse(cudaErrorInvalidValue, "there cannot be %d headers", count);
    for (int i = 0; i < count; i++) {
        if (!names || !texts || !names[i] || !texts[i])
            return refuse(cudaErrorInvalidValue, "header %d needs both a name and a text", i);
        stored_program_add(to, HEADER_NAME, names[i]);
        stored_program_add(to, HEADER_TEXT, texts[i]);
    }
    return to->failed ? no_host_memory() : cudaSuccess;
}

static nvrtcResult no_program(void) {
    return compiler_result(refuse(cudaErrorInvalidValue, "the program is NULL"),
                           NVRTC_ERROR_INVALID_PROGRAM);
}

nvrtcResult hiprtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                                int header_count, const char *const *header_texts,
                                const char *const *header_names) {
    if (!program) return no_program();
    if (!source) return compiler_result(MISSING(source), NVRTC_ERROR_INVALID_INPUT);
    if (!(*program = calloc(1, sizeof **program))) return NVRTC_ERROR_OUT_OF_MEMORY;
    stored_program *given = &(*program)->given;
    stored_program_add(given, SOURCE_NAME, name && *name ? name : "default_program");
    stored_program_add(given, SOURCE, source);
    cudaError_t error = add_headers(given, header_count, header_texts, header_names);
    if (error) nvrtcDestroyProgram(program);
    return compiler_result(error, NVRTC_ERROR_INVALID_INPUT);
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *header_texts,
                               const char *const *header_names) {
    if (!program) return no_program();
    nvrtcResult result =
        hiprtcCreateProgram(program, source, name, header_count, header_texts, header_names);
    if (result != NVRTC_SUCCESS || !*program) return result;
    stored_program_add(&(*program)->given, FOR_NVRTC, "");
    if (!(*program)->given.failed) return NVRTC_SUCCESS;
    nvrtcDestroyProgram(program);
    return NVRTC_ERROR_OUT_OF_MEMORY;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    if (!program || !*program) return no_program();
    strings_free(&(*program)->given);
    buffer_free(&(*program)->log);
    buffer_free(&(*program)->image);
    free(*program);
    *program = NULL;
    return NVRTC_SUCCESS;
}

static const char *bare(const char *expression) { return expression + strspn(expression, " &:"); }

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
    if (!program) return no_program();
    if (!expression) return compiler_result(MISSING(expression), NVRTC_ERROR_INVALID_INPUT);
    if (program->image.size) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    if (!stored_program_has(&program->given, EXPRESSION, bare(expression)))
        stored_program_add(&program->given, EXPRESSION, bare(expression));
    return program->given.failed ? NVRTC_ERROR_OUT_OF_MEMORY : NVRTC_SUCCESS;
}

/* Mangled names differ from one device's compiler to another's, so the expression stands for it. */
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name) {
    if (!program) return no_program();
    if (!expression || !name) return NVRTC_ERROR_INVALID_INPUT;
    if (!program->image.size) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    for (size_t at = 0; (*name = stored_program_next(&program->given, EXPRESSION, &at));)
        if (!strcmp(*name, bare(expression))) return NVRTC_SUCCESS;
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

static nvrtcResult logged(nvrtcProgram program, cudaError_t error, nvrtcResult if_failed) {
    if (error) buffer_print(&program->log, "%s\n", aw_compat_last_error());
    return compiler_result(error, if_failed);
}

/* Compiling works in no context, so it holds the device itself. The site is opened too, or each
 * compiling would open the device afresh. */
static cudaError_t open_device(aw_device **device) {
    int number;
    site *home;
    DO(cudaGetDevice(&number));
    DO(site_at(number, &home));
    DO(site_open(home));
    return error_of(aw_device_open(home->info->id, device));
}

static nvrtcResult compile(nvrtcProgram program, stored_program *whole, const strings *folders) {
    aw_device *device;
    cudaError_t error = stored_program_add_includes(whole, folders);
    if (error) return logged(program, error, NVRTC_ERROR_COMPILATION);
    if ((error = open_device(&device))) return logged(program, error, NVRTC_ERROR_INTERNAL_ERROR);
    aw_module *module;
    aw_status status = stored_program_build(whole, device, &module);
    aw_device_close(device);
    if (status != AW_OK) {
        buffer_print(&program->log, "%s\n", aw_last_error()); /* it may be long */
        return compiler_result(error_of(status), NVRTC_ERROR_COMPILATION);
    }
    aw_module_destroy(module);
    stored_program_write(whole, &program->image);
    if (!program->image.failed) return NVRTC_SUCCESS;
    buffer_free(&program->image);
    return NVRTC_ERROR_OUT_OF_MEMORY;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
    if (!program) return no_program();
    if (count < 0 || (count && !options)) return NVRTC_ERROR_INVALID_INPUT;
    buffer_free(&program->log);
    buffer_free(&program->image);
    stored_program whole = {0};
    strings folders = {0};
    for (size_t i = 0; i < program->given.count; i++)
        strings_add(&whole, "%s", program->given.items[i]);
    cudaError_t error = cudaSuccess;
    for (int i = 0; i < count && !error; i++)
        error = add_option(options, count, &i, &whole, &folders);
    nvrtcResult result = error ? logged(program, error, NVRTC_ERROR_INVALID_OPTION)
                               : compile(program, &whole, &folders);
    strings_free(&whole);
    strings_free(&folders);
    return result;
}

static nvrtcResult give_size(const buffer *text, size_t *bytes) {
    if (bytes) *bytes = text->size + 1;
    return compiler_result(MISSING(bytes), NVRTC_ERROR_INVALID_INPUT);
}

static nvrtcResult give_text(const buffer *text, char *to) {
    if (to) memcpy(to, buffer_text(text), text->size + 1);
    return compiler_result(MISSING(to), NVRTC_ERROR_INVALID_INPUT);
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *bytes) {
    return program ? give_size(&program->log, bytes) : no_program();
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
    return program ? give_text(&program->log, log) : no_program();
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *bytes) {
    return program ? give_size(&program->image, bytes) : no_program();
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *image) {
    return program ? give_text(&program->image, image) : no_program();
}
