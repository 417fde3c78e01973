/* hipRTC's calls, and the options that it takes. */
#include "hip_mock/rtc/program.h"

#include <signal.h>

const char *hiprtcGetErrorString(hiprtcResult result) {
    HIPRTC_RESULTS(RESULT_NAME)
    return "Invalid HIPRTC error code";
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name,
                                 int header_count, const char **headers,
                                 const char **header_names) {
    if (!source || header_count < 0) return HIPRTC_ERROR_INVALID_INPUT;
    hiprtcProgram made = *program = calloc(1, sizeof *made);
    if (!made) return HIPRTC_ERROR_OUT_OF_MEMORY;
    strings_add(&made->names, "%s", name ? name : "CompileSource");
    strings_add(&made->texts, "%s", source);
    for (int i = 0; i < header_count; i++) {
        strings_add(&made->names, "%s", header_names[i]);
        strings_add(&made->texts, "%s", headers[i]);
    }
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program) {
    hiprtcProgram destroyed = *program;
    strings_free(&destroyed->names);
    strings_free(&destroyed->texts);
    strings_free(&destroyed->expressions);
    strings_free(&destroyed->lowered_names);
    buffer_free(&destroyed->log);
    buffer_free(&destroyed->code);
    free(destroyed);
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char *expression) {
    if (program->code.size) return HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    strings_add(&program->expressions, "%s", expression);
    return HIPRTC_SUCCESS;
}

/* They change nothing here. */
static bool is_known(const char *option) {
    static const char *const known[] = {"-std=c++17",
                                        "-O3",
                                        "-fno-strict-float-cast-overflow",
                                        "-Xclang",
                                        "-no-enable-noundef-analysis",
                                        "-fapprox-func",
                                        "-freciprocal-math",
                                        "-fgpu-flush-denormals-to-zero",
                                        "-ffp-contract=off"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (!strcmp(option, known[i])) return true;
    return false;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, const char **options) {
    static const char arch_option[] = "--offload-arch=";
    const char *arch = NULL;
    for (int i = 0; i < option_count; i++) {
        if (!strncmp(options[i], arch_option, strlen(arch_option))) {
            arch = options[i] + strlen(arch_option);
        } else if (!is_known(options[i])) {
            buffer_print(&program->log, "error: unknown argument: '%s'\n", options[i]);
            return HIPRTC_ERROR_COMPILATION;
        }
    }
    /* With no target the log is empty, and with an unknown one hipRTC crashes. */
    if (!arch) return HIPRTC_ERROR_COMPILATION;
    if (!target_named(arch)) raise(SIGSEGV);
    return program_build(program, target_named(arch)) ? HIPRTC_SUCCESS : HIPRTC_ERROR_COMPILATION;
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char *expression,
                                  const char **name) {
    if (!program->code.size) return HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    for (size_t i = 0; i < program->lowered_names.count; i++)
        if (!strcmp(program->expressions.items[i], expression)) {
            *name = program->lowered_names.items[i];
            return HIPRTC_SUCCESS;
        }
    return HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

/* Unlike NVRTC's, the log has no NUL after it. */
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *size) {
    *size = program->log.size;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *log) {
    memcpy(log, buffer_text(&program->log), program->log.size);
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size) {
    *size = program->code.size;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code) {
    memcpy(code, buffer_text(&program->code), program->code.size);
    return HIPRTC_SUCCESS;
}
