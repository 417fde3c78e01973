#include "base/os/os.h"
#include "compile/compilers.h"
#include "compile/translation.h"

static aw_status run(const compile_target *target, const aw_compile_options *options,
                     image *compiled, buffer *log) {
    *compiled = (image){0};
    return traits_of(target)->compile(target, options, compiled, log);
}

/* The prelude has int64_t, half and more, but NVRTC has not, so a source may bring its own. One
 * that fails is tried again without them. If that fails too, the shorter log is the nearer to the
 * truth. */
static aw_status run_with_fitting_prelude(const compile_target *target, aw_compile_options options,
                                          image *compiled, buffer *log) {
    aw_status status = run(target, &options, compiled, log);
    if (status != AW_ERROR_COMPILE || !log->size) return status;
    image_free(compiled);
    buffer second = {0};
    options.flags |= COMPILE_ONLY_NVRTCS_NAMES;
    status = run(target, &options, compiled, &second);
    bool is_first_better = status == AW_ERROR_COMPILE && log->size <= second.size;
    buffer_free(is_first_better ? &second : log);
    if (!is_first_better) *log = second;
    return status;
}

aw_status compiler_probe(const compile_target *target) {
    image unused;
    buffer log = {0};
    aw_status status = run(target, NULL, &unused, &log);
    buffer_free(&log);
    return status;
}

aw_status compile_image(const compile_target *target, const aw_compile_options *given,
                        image *compiled) {
    *compiled = (image){0};
    aw_compile_options options;
    TRY(compile_options_read(given, &options));
    double start = os_seconds();
    buffer log = {0};
    aw_status status = run_with_fitting_prelude(target, options, compiled, &log);
    if (status == AW_ERROR_COMPILE)
        set_error("%s does not compile for %s: %s%s%s", options.name,
                  target->backend == AW_BACKEND_CPU ? "cpu" : target->arch, aw_last_error(),
                  log.size ? "\n" : "", buffer_text(&log));
    if (status == AW_OK) {
        if (log.size) log_message(AW_LOG_WARNING, "%s", log.bytes);
        log_message(AW_LOG_INFO, "compiled %s for %s in %.2f s", options.name, compiled->target,
                    os_seconds() - start);
    } else {
        image_free(compiled);
    }
    buffer_free(&log);
    return status;
}
