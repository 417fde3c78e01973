/* Finding code that may count on a warp's lanes running in lock-step, which fibers do not. */
#include "base/token.h"
#include "compile/translation.h"

#include <string.h>

static bool ends_declarator(token at) { return strchr(";,(){}=", *at.start) != NULL; }

/* Whether the `volatile` at `at` is that of shared memory, or of a pointer that may lead there. */
static bool may_be_shared(token before, token at) {
    if (token_is(before, "__shared__")) return true;
    for (; !ends_declarator(at); at = token_from(at.end))
        if (token_is(at, "__shared__") || strchr("*&[", *at.start)) return true;
    return false;
}

unsigned line_of_volatile_sharing(const char *text) {
    token before = {text, text};
    for (token at = token_from(text); at.start != at.end; before = at, at = token_from(at.end)) {
        if (!token_is(at, "volatile") || !may_be_shared(before, at)) continue;
        unsigned line = 1;
        for (const char *c = text; c < at.start; c++) line += *c == '\n';
        return line;
    }
    return 0;
}
