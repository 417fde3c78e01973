/* Compiling a stored program. The module knows its expressions as they are written, and all else by
 * its link name. */
#include "stored_program.h"

static void list_items(const stored_program *self, item_kind kind, strings *to) {
    const char *text;
    for (size_t at = 0; (text = stored_program_next(self, kind, &at));) strings_add(to, "%s", text);
}

/* A source for NVRTC tests these, and hipRTC does not have them. */
static void add_nvrtcs_macros(strings *defines) {
    for (const char *const *each = AW_NAMES("__CUDA_ARCH__=750", "__CUDACC__", "__CUDACC_RTC__",
                                            "__CUDACC_VER_MAJOR__=12", "__CUDACC_VER_MINOR__=0");
         *each; each++)
        strings_add(defines, "%s", *each);
}

aw_status stored_program_build(const stored_program *self, aw_device *device, aw_module **module) {
    buffer headers = {0};
    strings defines = {0}, expressions = {0};
    const char *name;
    for (size_t at = 0; (name = stored_program_next(self, HEADER_NAME, &at));)
        buffer_append(&headers, &(aw_header){name, stored_program_next(self, HEADER_TEXT, &at)},
                      sizeof(aw_header));
    buffer_append(&headers, &(aw_header){0}, sizeof(aw_header));
    if (stored_program_first(self, FOR_NVRTC) &&
        aw_device_describe(device)->backend == AW_BACKEND_HIP)
        add_nvrtcs_macros(&defines);
    list_items(self, DEFINE, &defines);
    list_items(self, EXPRESSION, &expressions);
    uint64_t flags = AW_COMPILE_LINK_NAMES |
                     (stored_program_first(self, FAST_MATH) ? AW_COMPILE_FAST_MATH : 0) |
                     (stored_program_first(self, NO_FUSION) ? AW_COMPILE_NO_FUSION : 0);
    aw_status status = AW_ERROR_OUT_OF_MEMORY;
    if (!headers.failed && !defines.failed && !expressions.failed)
        status = aw_module_compile(
            device,
            AW_COMPILE_OPTIONS(.source = stored_program_first(self, SOURCE),
                               .name = stored_program_first(self, SOURCE_NAME),
                               .headers = (const aw_header *)headers.bytes,
                               .defines = strings_list(&defines),
                               .kernels = strings_list(&expressions), .flags = flags),
            module);
    buffer_free(&headers);
    strings_free(&defines);
    strings_free(&expressions);
    return status;
}
