#include "compile/includes.h"

#include "base/os/os.h"
#include "base/token.h"

#include <string.h>

static bool is_one_of(token found, const char *const *words) {
    while (*words && !token_is(found, *words)) words++;
    return *words != NULL;
}
#define IS_ONE_OF(found, ...) is_one_of(found, (const char *const[]){__VA_ARGS__, NULL})

static const char *find_file(const strings *files, token name) {
    for (size_t i = 0; i < files->count; i++)
        if (token_is(name, files->items[i])) return files->items[i];
    return NULL;
}

/* The file that `name` leads to from `folder`, which is empty or ends in a slash, or NULL. */
static const char *follow(const strings *files, token folder, token name) {
    char path[OS_PATH_MAX];
    size_t size = (size_t)(folder.end - folder.start);
    if (*name.start == '/' || size + (size_t)(name.end - name.start) >= sizeof path) return NULL;
    memcpy(path, folder.start, size);
    for (token part = {name.start, name.start}; part.end < name.end; part.start = part.end + 1) {
        part.end = part.start;
        while (part.end < name.end && *part.end != '/') part.end++;
        if (token_is(part, "..")) {
            if (size == 0) return NULL;
            do size--;
            while (size > 0 && path[size - 1] != '/');
        } else if (!IS_ONE_OF(part, ".", "")) {
            memcpy(path + size, part.start, (size_t)(part.end - part.start));
            size += (size_t)(part.end - part.start);
            path[size++] = '/';
        }
    }
    return size ? find_file(files, (token){path, path + size - 1}) : NULL;
}

/* As C compilers do: beside the includer if the name is in quotes, and then from the top. */
static const char *resolve(const strings *files, const char *includer, bool is_quoted, token name) {
    const char *found =
        is_quoted ? follow(files, (token){includer, os_path_name(includer)}, name) : NULL;
    return found ? found : follow(files, (token){includer, includer}, name);
}

/* `at` is the # or the __has_include that `bracketed` follows. */
static void confine(buffer *to, const char **copied, token at, token bracketed,
                    const char *includer, const strings *files) {
    token name = {bracketed.start + 1, bracketed.end - 1};
    if (find_file(files, name)) return;
    const char *file = resolve(files, includer, *bracketed.start == '"', name);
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
