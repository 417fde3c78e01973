/* Making an image with NVRTC or hipRTC. */
#include "compile/compilers.h"
#include "compile/rtc.h"

#include <stdlib.h>
#include <string.h>

/* Each kernel is followed by its signature, as aw_signature.cuh explains. Variables come last. */
static void list_expressions(const aw_compile_options *options, strings *expressions) {
    for (const char *const *name = options->kernels; *name; name++) {
        strings_add(expressions, "&%s", *name);
        strings_add(expressions, "&aw_signature<decltype(aw_parameters_%s(&%s))>",
                    options->flags & AW_COMPILE_LINK_NAMES ? "if_any" : "of", *name);
    }
    for (const char *const *name = options->globals; *name; name++)
        strings_add(expressions, "&%s", *name);
}

static aw_status add_kernel(image *compiled, const char *name, const char *link_name,
                            const char *signature) {
    if (strstr(signature, "aw_no_kernel"))
        return image_add_symbol(compiled, SYMBOL_GLOBAL, name, link_name, NULL, 0);
    uint32_t codes[2 * MAX_KERNEL_ARGS], sizes[MAX_KERNEL_ARGS];
    size_t code_count = 0;
    /* The unsigned constant 8 is mangled as Lj8E. */
    for (const char *at = signature; (at = strstr(at, "Lj")); at++) {
        if (code_count == COUNT_OF(codes))
            return fail(AW_ERROR_UNSUPPORTED, "a kernel can have %d parameters", MAX_KERNEL_ARGS);
        codes[code_count++] = (uint32_t)strtoul(at + 2, NULL, 10);
    }
    size_t count = code_count / 2;
    for (size_t i = 0; i < count; i++) sizes[i] = codes[i] / 256;
    TRY(image_add_symbol(compiled, SYMBOL_KERNEL, name, link_name, sizes, count));
    image_symbol *added = &compiled->symbols[compiled->symbol_count - 1];
    for (size_t i = 0; i < count; i++) added->arg_types[i] = (char)(codes[i] % 256);
    memcpy(added->arg_alignments, codes + count, count * sizeof *codes);
    return AW_OK;
}

static aw_status fill_image(const aw_compile_options *options, const rtc_result *result,
                            image *compiled) {
    TRY(image_set_code(compiled, buffer_text(&result->code), result->code.size));
    const char *const *link_name = strings_list(&result->link_names);
    for (const char *const *name = options->kernels; *name; name++, link_name += 2)
        TRY(add_kernel(compiled, *name, link_name[0], link_name[1]));
    for (const char *const *name = options->globals; *name; name++, link_name++)
        TRY(image_add_symbol(compiled, SYMBOL_GLOBAL, *name, *link_name, NULL, 0));
    return AW_OK;
}

aw_status compile_for_gpu(const compile_target *target, const aw_compile_options *options,
                          image *compiled, buffer *log) {
    rtc_job job = {0};
    if (options) {
        TRY(translation_create(target, options, &job.unit));
        list_expressions(options, &job.expressions);
        traits_of(target)->add_flags(target, options->flags, &job.flags);
    }
    snprintf(compiled->target, TARGET_NAME_MAX, "%s", target->arch);
    rtc_result result = {0};
    rtc_job *wanted = options ? &job : NULL;
    aw_status status = target->backend == AW_BACKEND_CUDA
                           ? nvrtc_run(target, wanted, &result, compiled->target)
                           : hiprtc_run(target, wanted, &result);
    buffer_print(log, "%s", buffer_text(&result.log));
    if (status == AW_OK && options) status = fill_image(options, &result, compiled);
    rtc_result_free(&result);
    rtc_job_free(&job);
    return status;
}
