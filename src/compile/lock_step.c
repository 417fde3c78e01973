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

static bool is_end(token at) { return at.start == at.end; }
static bool starts_with(token at, const char *text) {
    return !strncmp(at.start, text, strlen(text));
}
static int bracket_change(token at) {
    return is_end(at) ? 0 : !!strchr("([{", *at.start) - !!strchr(")]}", *at.start);
}

static bool are_alike(token a, token b) {
    return a.end - a.start == b.end - b.start &&
           !memcmp(a.start, b.start, (size_t)(a.end - a.start));
}

static token closing_bracket(token at) {
    for (int depth = bracket_change(at); depth > 0 && !is_end(at); depth += bracket_change(at))
        at = token_from(at.end);
    return at;
}

/* `name[index]`, or `((volatile T *)name)[index]`. */
typedef struct array_access {
    token name, bracket;
    bool is_store;
} array_access;

enum { MAX_ACCESSES = 64, MAX_NESTING = 4 };

/* A walk through the code that follows one `volatile`. */
typedef struct walk {
    const char *text;
    token declaration;               /* holds the names to follow */
    array_access seen[MAX_ACCESSES]; /* since the last barrier */
    size_t count;
    bool has_barrier, has_hazard;
} walk;

static bool spans_name(token span, token name) {
    for (token at = token_from(span.start); at.start < span.end; at = token_from(at.end))
        if (are_alike(at, name)) return true;
    return false;
}

/* Lanes run one after another, the lowest first. So a lane may read its own element at any time,
 * and that of a higher lane, as in s[t + 1], if the read comes before the store. */
static bool is_hazard(array_access store, array_access load, bool is_load_first) {
    token stored = store.bracket, loaded = load.bracket, end = closing_bracket(stored);
    for (; stored.start < end.start; stored = token_from(stored.end)) {
        if (!are_alike(stored, loaded)) return true;
        loaded = token_from(loaded.end);
    }
    return !token_is(loaded, "]") && !(is_load_first && token_is(loaded, "+"));
}

static void note_access(walk *self, array_access now) {
    bool is_known = false;
    for (const array_access *past = self->seen; past < self->seen + self->count; past++) {
        if (!are_alike(past->name, now.name)) continue;
        if (past->is_store && !now.is_store) self->has_hazard |= is_hazard(*past, now, false);
        if (now.is_store && !past->is_store) self->has_hazard |= is_hazard(now, *past, true);
        is_known |= past->bracket.start == now.bracket.start && past->is_store == now.is_store;
    }
    if (is_known) return;
    if (self->count < MAX_ACCESSES)
        self->seen[self->count++] = now;
    else
        self->has_hazard = true;
}

/* `after` follows the closing bracket. */
static bool is_assigned(token after) {
    while (token_is(after, "[") || token_is(after, ".")) {
        token last = token_is(after, "[") ? closing_bracket(after) : token_from(after.end);
        after = token_from(last.end);
    }
    size_t length = strspn(after.start, "+-*/%&|^");
    return starts_with(after, "++") || starts_with(after, "--") || starts_with(after, "<<=") ||
           starts_with(after, ">>=") ||
           (after.start[length] == '=' && after.start[length + 1] != '=');
}

/* What follows `#define name`, to the end of the line. It is empty if there is no such macro. */
static token macro_body(const char *text, token name) {
    for (const char *at = text; (at = strstr(at, "define")); at++) {
        token defined = token_from(at + strlen("define"));
        if (defined.start >= name.start || !are_alike(defined, name)) continue;
        const char *end = defined.end;
        while (*end && (*end != '\n' || end[-1] == '\\')) end++;
        return (token){defined.end, end};
    }
    return (token){text, text};
}

/* A loop, from after its keyword to the end of its body. */
static token loop_span(token keyword) {
    token at = token_from(keyword.end);
    while (!is_end(at) && !ends_statement(at)) at = token_from(closing_bracket(at).end);
    return (token){keyword.end, closing_bracket(at).end};
}

static void walk_through(walk *self, token span, bool follows_all, int nesting);

/* A loop is read once more, for what one round leaves to the next. In a macro, a followed array
 * may go by the name of a parameter. */
// NOLINTNEXTLINE(misc-no-recursion): MAX_NESTING bounds it
static void walk_into(walk *self, token word, bool follows_all, int nesting) {
    if (nesting == MAX_NESTING || (!isalpha((unsigned char)*word.start) && *word.start != '_'))
        return;
    if (token_is(word, "for") || token_is(word, "while") || token_is(word, "do")) {
        walk_through(self, loop_span(word), follows_all, nesting + 1);
        return;
    }
    token body = macro_body(self->text, word);
    if (!is_end(body)) walk_through(self, body, true, nesting + 1);
}

// NOLINTNEXTLINE(misc-no-recursion): MAX_NESTING bounds it
static void walk_through(walk *self, token span, bool follows_all, int nesting) {
    array_access store = {0}; /* it happens at the end of its statement */
    token at = token_from(span.start), name = at, before = at;
    for (; at.start < span.end && !self->has_hazard; before = at, at = token_from(at.end)) {
        if (token_is(at, "__syncwarp") || starts_with(at, "__syncthreads")) {
            self->has_barrier = true;
            self->count = 0;
        } else if (token_is(at, "[") && !token_is(before, "]")) {
            bool is_declared = at.start < self->declaration.end && !ends_declarator(before) &&
                               at.start > self->declaration.start;
            if (is_declared || !(follows_all || spans_name(self->declaration, name))) continue;
            array_access now = {name, at, is_assigned(token_from(closing_bracket(at).end))};
            if (!now.is_store || store.is_store) note_access(self, now.is_store ? store : now);
            if (now.is_store) store = now;
        } else if (token_is(at, ";") && store.is_store) {
            note_access(self, store);
            store.is_store = false;
        } else if (!token_is(at, ")")) {
            name = at;
            walk_into(self, at, follows_all, nesting);
        }
    }
    if (store.is_store) note_access(self, store);
}

/* Whether barriers follow, before the next function, and keep apart the accesses of one lane and
 * another to what is declared at `at`. */
static bool is_synchronized(const char *text, token before, token at) {
    token end = at, comma = {0};
    for (; !ends_statement(end); end = token_from(end.end))
        if (!comma.start && token_is(end, ",")) comma = end;
    bool is_parameter = token_is(end, "{") && comma.start;
    walk self = {.text = text, .declaration = {at.start, is_parameter ? comma.start : end.start}};
    while (!is_end(end) && !token_is(end, "__global__") && !token_is(end, "__device__"))
        end = token_from(end.end);
    bool is_type = token_is(before, "typedef") || token_is(before, "=");
    walk_through(&self, (token){at.start, end.start}, is_type, 0);
    return self.has_barrier && !self.has_hazard;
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
        if (is_synchronized(text, before, at)) continue;
        unsigned line = 1;
        for (const char *c = text; c < at.start; c++) line += *c == '\n';
        return line;
    }
    return 0;
}
