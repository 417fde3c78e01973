#include "declarations.h"

#include "base/token.h"

#include <ctype.h>
#include <string.h>

static bool is_word(token at) { return isalpha((unsigned char)*at.start) || *at.start == '_'; }
static bool is_one_of(token at, const char *marks) {
    return at.end - at.start == 1 && strchr(marks, *at.start);
}
static token after(token at) { return token_from(at.end); }

static bool is_listed(const strings *list, token name) {
    for (size_t i = 0; i < list->count; i++)
        if (token_is(name, list->items[i])) return true;
    return false;
}

static void add(strings *list, token name) {
    if (is_word(name) && !is_listed(list, name))
        strings_add(list, "%.*s", (int)(name.end - name.start), name.start);
}

/* From an opening bracket to the one that closes it. */
static token closing(token at) {
    const char *opens = *at.start == '<' ? "<" : "([{", *closes = *at.start == '<' ? ">;" : ")]}";
    for (int depth = 0; at.start != at.end; at = after(at)) {
        depth += is_one_of(at, opens) - is_one_of(at, closes);
        if (depth == 0) break;
    }
    return at;
}

static bool takes_arguments(token at) {
    return token_is(at, "__launch_bounds__") || token_is(at, "__attribute__") ||
           token_is(at, "__align__") || token_is(at, "alignas") || token_is(at, "decltype");
}

/* Passes over the type, and gives the mark that follows the declared name. */
static token find_name(token at, token *name) {
    for (*name = at; at.start != at.end && !is_one_of(at, "(;=[{,#"); at = after(at)) {
        if (token_is(at, "operator")) return (token){at.start, at.start};
        if (takes_arguments(at))
            at = closing(after(at));
        else if (token_is(at, "<"))
            at = closing(at);
        else
            *name = at;
    }
    return at;
}

static void add_variables(declarations *self, token at, bool is_template) {
    do {
        token name;
        at = find_name(at, &name);
        if (!is_one_of(at, ";=[{,")) return;
        add(&self->variables, name);
        if (!is_template) add(&self->plain_variables, name);
        for (; at.start != at.end && !is_one_of(at, ";,"); at = after(at))
            if (is_one_of(at, "([{")) at = closing(at);
    } while (token_is(at, ",") && is_word(at = after(at)));
}

void declarations_add(declarations *self, const char *source) {
    bool is_template = false, is_extern_c = false;
    const char *extern_c_until = source;
    for (token at = token_from(source), name; at.start != at.end; at = after(at)) {
        if (is_one_of(at, ";{}")) {
            is_template = is_extern_c = false;
        } else if (token_is(at, "template")) {
            is_template = true;
        } else if (token_is(at, "extern") && token_is(after(at), "\"C\"")) {
            is_extern_c = true;
            token brace = after(after(at));
            if (token_is(brace, "{")) extern_c_until = closing(brace).end;
        } else if (token_is(at, "__global__")) {
            if ((is_extern_c || at.start < extern_c_until) && token_is(find_name(at, &name), "("))
                add(&self->kernels, name);
        } else if (token_is(at, "__device__") || token_is(at, "__constant__")) {
            add_variables(self, at, is_template);
        }
    }
}

void declarations_free(declarations *self) {
    strings_free(&self->kernels);
    strings_free(&self->plain_variables);
    strings_free(&self->variables);
}

bool names_a_variable(const declarations *self, const char *expression) {
    token name;
    find_name(token_from(expression), &name);
    return is_listed(&self->variables, name);
}
