/* Compiling a stored program with every kernel and variable that the program may ask for.
 *
 * A guessed name may be under an #if that is false. So each gets a stand-in, in a namespace that
 * the global one uses: C++ looks there for ::name only if the source has none. */
#include "declarations.h"
#include "stored_program.h"

#include <string.h>

/* Of a stand-in variable, and of a stand-in kernel's one parameter. */
enum { STAND_IN_BYTES = 251 };

typedef struct build {
    buffer source, headers;
    strings defines, kernels, variables;
} build;

static declarations declarations_in(const stored_program *self) {
    declarations found = {0};
    for (size_t i = 0; i < self->count; i++)
        if (self->items[i][0] == SOURCE || self->items[i][0] == HEADER_TEXT)
            declarations_add(&found, self->items[i] + 1);
    return found;
}

bool stored_program_has_variables(const stored_program *self) {
    declarations found = declarations_in(self);
    bool has_some = found.variables.count || found.variables.failed;
    declarations_free(&found);
    return has_some;
}

static void add_guesses(const stored_program *self, const strings *guesses, bool are_kernels,
                        build *to) {
    for (size_t i = 0; i < guesses->count; i++) {
        const char *name = guesses->items[i];
        if (stored_program_has(self, EXPRESSION, name)) continue;
        strings_add(are_kernels ? &to->kernels : &to->variables, "::%s", name);
        buffer_print(&to->source,
                     are_kernels ? "__global__ void %s(aw_absent) {}\n"
                                 : "__device__ aw_absent %s;\n",
                     name);
    }
}

static void prepare(const stored_program *self, const declarations *found, bool with_guesses,
                    build *to) {
    const char *text;
    for (size_t at = 0; (text = stored_program_next(self, HEADER_NAME, &at));)
        buffer_append(&to->headers, &(aw_header){text, stored_program_next(self, HEADER_TEXT, &at)},
                      sizeof(aw_header));
    buffer_append(&to->headers, &(aw_header){0}, sizeof(aw_header));
    for (size_t at = 0; (text = stored_program_next(self, DEFINE, &at));)
        strings_add(&to->defines, "%s", text);
    for (size_t at = 0; (text = stored_program_next(self, EXPRESSION, &at));)
        strings_add(names_a_variable(found, text) || stored_program_has(self, VARIABLE, text)
                        ? &to->variables
                        : &to->kernels,
                    "::%s", text);

    /* A module must have a kernel. */
    strings_add(&to->kernels, "::aw_idle");
    buffer_print(&to->source,
                 "%s\n\n#line 1 \"(anywarp-compat)\"\n__global__ void aw_idle() {}\n"
                 "namespace aw_stand_ins {\nstruct aw_absent { char aw_bytes[%d]; };\n",
                 stored_program_first(self, SOURCE), STAND_IN_BYTES);
    if (with_guesses) {
        add_guesses(self, &found->kernels, true, to);
        add_guesses(self, &found->plain_variables, false, to);
    }
    buffer_print(&to->source, "}\nusing namespace aw_stand_ins;\n");
}

static aw_status compile(const stored_program *self, build *made, aw_device *device,
                         aw_module **module) {
    aw_status status = AW_ERROR_OUT_OF_MEMORY;
    uint64_t flags = (stored_program_first(self, FAST_MATH) ? AW_COMPILE_FAST_MATH : 0) |
                     (stored_program_first(self, NO_FUSION) ? AW_COMPILE_NO_FUSION : 0);
    if (!made->source.failed && !made->headers.failed && !made->defines.failed &&
        !made->kernels.failed && !made->variables.failed)
        status = aw_module_compile(
            device,
            AW_COMPILE_OPTIONS(.source = made->source.bytes,
                               .name = stored_program_first(self, SOURCE_NAME),
                               .headers = (const aw_header *)made->headers.bytes,
                               .defines = strings_list(&made->defines),
                               .kernels = strings_list(&made->kernels),
                               .globals = strings_list(&made->variables), .flags = flags),
            module);
    buffer_free(&made->source);
    buffer_free(&made->headers);
    strings_free(&made->defines);
    strings_free(&made->kernels);
    strings_free(&made->variables);
    return status;
}

aw_status stored_program_build(const stored_program *self, aw_device *device, aw_module **module) {
    declarations found = declarations_in(self);
    build made = {0};
    bool with_guesses = found.kernels.count || found.plain_variables.count;
    prepare(self, &found, with_guesses, &made);
    aw_status status = compile(self, &made, device, module);
    /* The fault may be a guess's. If not, the log is better without them. */
    if (status == AW_ERROR_COMPILE && with_guesses) {
        prepare(self, &found, false, &made);
        status = compile(self, &made, device, module);
    }
    declarations_free(&found);
    return status;
}

/* A real one of that size gets here again once the stored program lists it. */
static bool is_stand_in(const stored_program *self, const char *name, size_t bytes) {
    return bytes == STAND_IN_BYTES && !stored_program_has(self, EXPRESSION, name);
}

aw_kernel *built_kernel(const stored_program *self, aw_module *module, const char *name) {
    buffer listed = {0};
    aw_kernel *kernel;
    buffer_print(&listed, "::%s", name);
    aw_module_kernel(module, buffer_text(&listed), &kernel);
    buffer_free(&listed);
    const aw_kernel_info *info = aw_kernel_describe(kernel);
    bool has_one_parameter = info && info->parameter_count == 1;
    return has_one_parameter && is_stand_in(self, name, info->parameter_sizes[0]) ? NULL : kernel;
}

void *built_variable(const stored_program *self, aw_module *module, const char *name,
                     size_t *bytes) {
    buffer listed = {0};
    void *address;
    buffer_print(&listed, "::%s", name);
    aw_module_global(module, buffer_text(&listed), &address, bytes);
    buffer_free(&listed);
    return address && is_stand_in(self, name, *bytes) ? NULL : address;
}
