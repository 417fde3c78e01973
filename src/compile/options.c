/* Checking what a caller asks to have compiled. */
#include "base/version.h"
#include "compile/compile.h"
#include "compile/translation.h"

#include <ctype.h>
#include <string.h>

/* Each of these becomes a line of source. */
static aw_status check_lines(const char *const *items, const char *field) {
    for (size_t i = 0; items[i]; i++) {
        const char *item = items[i];
        if (!item[strspn(item, " ")]) return invalid("%s[%zu] is empty", field, i);
        if (strpbrk(item, "\r\n") || item[strlen(item) - 1] == '\\')
            return invalid("%s[%zu] must be one line", field, i);
    }
    return AW_OK;
}

/* Some compilers want headers on disk, and they must stay inside the folder made for them. */
static bool is_plain_relative_path(const char *path) {
    for (const char *part = path;; part++) {
        size_t length = strcspn(part, "/");
        if (length == strspn(part, ".")) return false;
        part += length;
        if (!*part) return !strpbrk(path, "\\\"<>:\r\n");
    }
}

static aw_status check_headers(const aw_header *headers) {
    for (const aw_header *header = headers; header->name || header->text; header++) {
        if (!header->name || !header->text)
            return invalid("headers[%td] needs both a name and a text", header - headers);
        if (!is_plain_relative_path(header->name))
            return invalid("\"%s\" cannot name a header: use a path like \"util/vector.h\"",
                           header->name);
        if (is_prelude_file(header->name))
            return invalid("the header name \"%s\" is anywarp's own", header->name);
        for (const aw_header *earlier = headers; earlier < header; earlier++)
            if (!strcmp(earlier->name, header->name))
                return invalid("the header \"%s\" is given twice", header->name);
    }
    return AW_OK;
}

aw_status compile_options_read(const aw_compile_options *given, aw_compile_options *options) {
    static const char *const no_names[1];
    static const aw_header no_headers[1];
    TRY(read_options(options, sizeof *options, given,
                     offsetof(aw_compile_options, flags) + sizeof options->flags, "compiling"));
    if (!options->source) return invalid("the compile options have no source");
    if (!options->kernels) options->kernels = no_names;
    if (!*options->kernels && !(options->flags & AW_COMPILE_LINK_NAMES))
        return invalid("the compile options list no kernels");
    if (options->flags & ~(uint64_t)(AW_COMPILE_FAST_MATH | AW_COMPILE_NO_CACHE |
                                     AW_COMPILE_NO_FUSION | AW_COMPILE_LINK_NAMES))
        return invalid("the compile options hold an unknown flag");
    if (!options->name || !*options->name) options->name = "kernel.cu";
    if (!options->headers) options->headers = no_headers;
    if (!options->defines) options->defines = no_names;
    if (!options->globals) options->globals = no_names;
    TRY(check_lines(options->kernels, "kernels"));
    TRY(check_lines(options->globals, "globals"));
    TRY(check_lines(options->defines, "defines"));
    for (const char *const *define = options->defines; *define; define++)
        if (!isalpha((unsigned char)**define) && **define != '_')
            return invalid("\"%s\" is no define: write NAME or NAME=value", *define);
    return check_headers(options->headers);
}
