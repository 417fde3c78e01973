/* Rewriting `extern __shared__ T name[]` for the CPU. */
#include "base/token.h"
#include "compile/translation.h"

#include <string.h>

static bool ends_declaration(token found) { return strchr(";{}=#", *found.start) != NULL; }

/* Whether both words come before the declaration's first bracket. */
static bool starts_dynamic_shared(token at) {
    if (!token_is(at, "extern") && !token_is(at, "__shared__")) return false;
    bool is_extern = false, is_shared = false;
    for (; !ends_declaration(at) && !token_is(at, "["); at = token_from(at.end)) {
        is_extern |= token_is(at, "extern");
        is_shared |= token_is(at, "__shared__");
    }
    return is_extern && is_shared && token_is(at, "[");
}

/* Given `name` in `name[][4]`, finds the last bracket. */
static token last_bracket(token name) {
    token at = name;
    while (token_is(token_from(at.end), "[")) {
        do at = token_from(at.end);
        while (!token_is(at, "]") && !ends_declaration(at));
    }
    return at;
}

static void copy_up_to(buffer *to, const char **copied, const char *end) {
    buffer_append(to, *copied, (size_t)(end - *copied));
    *copied = end;
}

void append_with_dynamic_shared_bound(buffer *to, const char *text) {
    const char *copied = text;
    bool is_rewriting = false;
    for (token at = token_from(text); at.start != at.end; at = token_from(at.end)) {
        is_rewriting = (is_rewriting && !ends_declaration(at)) || starts_dynamic_shared(at);
        if (!is_rewriting) continue;
        if (token_is(at, "extern")) {
            copy_up_to(to, &copied, at.start);
            buffer_print(to, "static");
            if (*token_from(at.end).start == '"') at = token_from(at.end); /* as in extern "C" */
            copied = at.end;
        } else if (token_is(token_from(at.end), "[")) {
            token name = at;
            int length = (int)(name.end - name.start);
            copy_up_to(to, &copied, name.start);
            buffer_print(to, "(&%.*s)", length, name.start);
            copied = name.end;
            at = last_bracket(name);
            copy_up_to(to, &copied, at.end);
            buffer_print(to, " = aw_dynamic_shared<decltype(%.*s)>()", length, name.start);
            is_rewriting = token_is(token_from(at.end), ",");
        }
    }
    buffer_append(to, copied, strlen(copied));
}
