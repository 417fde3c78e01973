#include "compile/rtc.h"

static aw_status check(const rtc_api *api, int result) {
    return result ? fail(AW_ERROR_COMPILE, "the compiler gave %s", api->result_name(result))
                  : AW_OK;
}

static aw_status fetch(const rtc_api *api, void *program, int (*get_size)(void *, size_t *),
                       int (*get)(void *, char *), buffer *to) {
    size_t size = 0;
    TRY(check(api, get_size(program, &size)));
    if (size == 0) return AW_OK;
    char *bytes = buffer_extend(to, size);
    return bytes ? check(api, get(program, bytes)) : out_of_host_memory();
}

static aw_status build(const rtc_api *api, void *program, const rtc_job *job, rtc_result *result) {
    for (size_t i = 0; i < job->expressions.count; i++)
        TRY(check(api, api->add_expression(program, job->expressions.items[i])));
    int compiled = api->compile(program, (int)job->flags.count, strings_list(&job->flags));
    TRY(fetch(api, program, api->log_size, api->log, &result->log));
    TRY(check(api, compiled));
    TRY(fetch(api, program, api->code_size, api->code, &result->code));
    for (size_t i = 0; i < job->expressions.count; i++) {
        const char *expression = job->expressions.items[i], *name = NULL;
        if (api->link_name(program, expression, &name) || !name || !*name)
            return fail(AW_ERROR_COMPILE, "%s is not a kernel or a variable", expression);
        strings_add(&result->link_names, "%s", name);
    }
    return result->link_names.failed ? out_of_host_memory() : AW_OK;
}

aw_status rtc_run(const rtc_api *api, const rtc_job *job, rtc_result *result) {
    if (job->flags.failed || job->expressions.failed) return out_of_host_memory();
    const char *const *names = strings_list(&job->unit.names);
    const char *const *texts = strings_list(&job->unit.texts);
    void *program = NULL;
    TRY(check(api, api->create(&program, texts[0], names[0], (int)job->unit.names.count - 1,
                               texts + 1, names + 1)));
    aw_status status = build(api, program, job, result);
    api->destroy(&program);
    return status;
}

void rtc_job_free(rtc_job *job) {
    translation_free(&job->unit);
    strings_free(&job->flags);
    strings_free(&job->expressions);
}

void rtc_result_free(rtc_result *result) {
    buffer_free(&result->code);
    buffer_free(&result->log);
    strings_free(&result->link_names);
}

static const library_search any_hiprtc = {
    .title = "hipRTC",
    .names = AW_NAMES(HIPRTC_7, HIPRTC_6),
    .roots = ROCM_ROOTS,
    .remedy = OS_CHOOSE("Install ROCm's package hip-runtime-amd", "Install AMD's HIP SDK")};

library_search hiprtc_search(int runtime_major, const char *beside) {
    library_search search = any_hiprtc;
    search.names += runtime_major == 6;
    search.beside = beside;
    search.in_wheel = HIPRTC_IN_WHEEL;
    return search;
}
