#include "compile/includes.h"

#include "base/os/os.h"
#include "base/sources.h"

#include <string.h>

static bool is_one_of(token found, const char *const *words) {
    while (*words && !token_is(found, *words)) words++;
    return *words != NULL;
}
#define IS_ONE_OF(found, ...) is_one_of(found, (const char *const[]){__VA_ARGS__, NULL})

/* `at` is the # or the __has_include that `bracketed` follows. */
static void confine(buffer *to, const char **copied, token at, token bracketed,
                    const char *includer, const strings *files) {
    const char *file = sources_find_header(files, includer, bracketed);
    if (file && token_is((token){bracketed.start + 1, bracketed.end - 1}, file)) return;
    if (file || !token_is(at, "#")) {
        buffer_append(to, *copied, (size_t)(bracketed.start - *copied));
        buffer_print(to, "<%s>", file ? file : "aw_no_such_header");
    } else {
        token directive = token_from(at.end);
        buffer_append(to, *copied, (size_t)(directive.start - *copied));
        buffer_print(to, "error%.*s is not among the headers that were passed",
                     (int)(bracketed.end - directive.end), directive.end);
    }
    *copied = bracketed.end;
}

static bool holds(token found, const char *text) {
    return memmem(found.start, (size_t)(found.end - found.start), text, strlen(text)) != NULL;
}

/* For a token that find_included_name has passed over. `before` is the last that is not a "(". */
static bool may_name_a_file(token before, token at) {
    if (*at.start == '"' || *at.start == 'R') /* assembly */
        return holds(at, ".incbin") || holds(at, ".include ");
    if (IS_ONE_OF(at, "__has_include", "__has_include_next", "__has_embed"))
        return !IS_ONE_OF(before, "defined", "ifdef", "ifndef", "define", "undef");
    bool is_digraph = token_is(at, "%") && *at.end == ':';
    return (token_is(at, "#") || is_digraph) &&
           IS_ONE_OF(token_from(at.end + is_digraph), "include", "include_next", "import", "embed");
}

bool append_with_includes_confined(buffer *to, const char *text, const char *includer,
                                   const strings *files) {
    const char *copied = text;
    bool is_confined = true;
    token before = {text, text}, name;
    for (token at = token_from(text); at.start != at.end; at = token_from(at.end)) {
        if (find_included_name(at, &name)) {
            confine(to, &copied, at, name, includer, files);
            at = name;
        } else if (may_name_a_file(before, at)) {
            is_confined = false;
        }
        if (!token_is(at, "(")) before = at;
    }
    buffer_append(to, copied, strlen(copied));
    return is_confined;
}
