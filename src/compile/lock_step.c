/* Finding code that may count on a warp's lanes running in lock-step, which fibers do not. */
#include "base/token.h"
#include "compile/translation.h"

#include <ctype.h>
#include <string.h>

static bool ends_declarator(token at) { return strchr(";,(){}=", *at.start) != NULL; }
static bool ends_statement(token at) { return strchr(";{}", *at.start) != NULL; }

/* Whether the `volatile` at `at` is that of shared memory, of a pointer that may lead there, or of
 * a type that either may have. */
static bool may_be_shared(token before, token at) {
    if (token_is(before, "__shared__") || token_is(before, "typedef") || token_is(before, "="))
        return true;
    for (; !ends_declarator(at); at = token_from(at.end))
        if (token_is(at, "__shared__") || strchr("*&[", *at.start)) return true;
    return false;
}

static bool is_shared_array(const char *text, token name) {
    size_t length = (size_t)(name.end - name.start);
    if (!isalpha((unsigned char)*name.start) && *name.start != '_') return false;
    for (; (text = strstr(text, "__shared__")); text++)
        for (token at = token_from(text); !ends_statement(at); at = token_from(at.end))
            if ((size_t)(at.end - at.start) == length && !memcmp(at.start, name.start, length) &&
                token_is(token_from(at.end), "["))
                return true;
    return false;
}

static bool statement_names_shared_array(const char *text, token at) {
    for (; !ends_statement(at); at = token_from(at.end))
        if (is_shared_array(text, at)) return true;
    return false;
}

/* Whether a __syncwarp follows, before the next function. */
static bool is_synchronized(token at) {
    for (; at.start != at.end && !token_is(at, "__global__") && !token_is(at, "__device__");
         at = token_from(at.end))
        if (token_is(at, "__syncwarp")) return true;
    return false;
}

/* A kernel's parameters cannot point to shared memory, and `*(volatile T *)flag` is how blocks
 * signal to each other. */
unsigned line_of_volatile_sharing(const char *text) {
    bool is_in_kernels_head = false, is_in_one_access = false;
    token before = {text, text};
    for (token at = token_from(text); at.start != at.end; before = at, at = token_from(at.end)) {
        is_in_kernels_head =
            token_is(at, "__global__") || (is_in_kernels_head && !ends_statement(at));
        if (ends_declarator(at)) is_in_one_access = token_is(before, "*") && token_is(at, "(");
        if (!token_is(at, "volatile") || is_in_kernels_head || !may_be_shared(before, at)) continue;
        if (is_in_one_access && !statement_names_shared_array(text, at)) continue;
        if (is_synchronized(at)) continue;
        unsigned line = 1;
        for (const char *c = text; c < at.start; c++) line += *c == '\n';
        return line;
    }
    return 0;
}
