#include "compile/dialect.h"

#include "base/token.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LONE_PERCENT "invalid % escape in inline assembly"
#define LOCAL_DEVICE "are not allowed on non-static local variables"
#define CONSTRUCTED "initialization is not supported for __shared__"

typedef struct rewrite {
    const char *log, *name, *text;
    const char *copied; /* how far `text` has gone into `to` */
    buffer *to;
} rewrite;

bool dialect_may_mend(const char *log) {
    return strstr(log, LONE_PERCENT) || strstr(log, LOCAL_DEVICE) || strstr(log, CONSTRUCTED);
}

static void copy_up_to(rewrite *self, const char *end) {
    buffer_append(self->to, self->copied, (size_t)(end - self->copied));
    self->copied = end;
}

static bool is_end(token at) { return at.start == at.end; }
static bool is_one_of(token at, const char *signs) { return *at.start && strchr(signs, *at.start); }
static bool is_letter(char c) { return isalpha((unsigned char)c) || c == '_'; }
static int bracket_change(token at) { return is_one_of(at, "([{") - is_one_of(at, ")]}"); }

/* %laneid becomes %%laneid. One letter and a digit, as in %n0, are a modifier and an operand. */
static void escape_percents(rewrite *self, token literal) {
    for (const char *c = literal.start; c < literal.end; c++) {
        if (*c != '%' || !*++c) continue;
        if (!is_letter(*c) || isdigit((unsigned char)c[1]) || c[1] == '[') continue;
        copy_up_to(self, c);
        buffer_print(self->to, "%%");
    }
}

/* In a statement without operands, a percent sign is only itself. */
static void mend_assembly(rewrite *self, token keyword) {
    token end = keyword;
    while (!is_end(end) && !is_one_of(end, ":;")) end = token_from(end.end);
    if (!token_is(end, ":")) return;
    for (token at = keyword; at.start < end.start; at = token_from(at.end))
        if (at.end[-1] == '"') escape_percents(self, at);
}

static long line_of(const char *text, const char *at) {
    long line = 1;
    for (; text < at; text++) line += *text == '\n';
    return line;
}

/* Whether such an error, or one of the notes that follow it, is on a line of `span`. */
static bool is_refused(const rewrite *self, const char *error, token span) {
    long first = line_of(self->text, span.start), last = line_of(self->text, span.end);
    size_t length = strlen(self->name);
    for (const char *found = self->log; (found = strstr(found, error)); found++) {
        const char *at = found, *next = strstr(found, "error: ");
        while (at > self->log && at[-1] != '\n') at--;
        while (next && next > found && next[-1] != '\n') next--;
        for (; (at = strstr(at, self->name)) && *at && (!next || at < next); at++) {
            long line = at[length] == ':' ? strtol(at + length + 1, NULL, 10) : 0;
            if (line >= first && line <= last) return true;
        }
    }
    return false;
}

/* The next name that the declaration declares, or else its `;` or `=`, or the end of the text. */
static token next_declared(token at) {
    for (int brackets = 0, angles = 0; !is_end(at); at = token_from(at.end)) {
        if ((brackets += bracket_change(at))) continue;
        if (is_one_of(at, ";=")) break;
        angles += token_is(at, "<") - token_is(at, ">");
        if (!angles && is_letter(*at.start) && is_one_of(token_from(at.end), "[,;")) break;
    }
    return at;
}

static void copy_without(rewrite *self, token span, const char *word, const char *other) {
    for (token at = token_from(span.start); at.start < span.end; at = token_from(at.end)) {
        if (!token_is(at, "__device__") && !token_is(at, word) && !token_is(at, other)) continue;
        copy_up_to(self, at.start);
        self->copied = at.end;
    }
    copy_up_to(self, span.end);
}

/* A union constructs none of its members, so `__shared__ T a[4], b;` becomes:
 *
 *   union U { struct { T a[4], b; } all; U() {} ~U() {} };
 *   static __shared__ U memory;
 *   static constexpr auto &a = memory.all.a, and likewise b;
 */
static void leave_unconstructed(rewrite *self, token span, token first) {
    int length = (int)(first.end - first.start);
    const char *id = first.start;
    copy_up_to(self, span.start);
    buffer_print(self->to, "union aw_union_%.*s { struct { ", length, id);
    copy_without(self, span, "__shared__", "static");
    buffer_print(self->to,
                 " } all; __device__ aw_union_%.*s() {} __device__ ~aw_union_%.*s() {} };"
                 " static __attribute__((shared)) aw_union_%.*s aw_shared_%.*s;",
                 length, id, length, id, length, id, length, id);
    for (token at = first; is_letter(*at.start); at = next_declared(token_from(at.end))) {
        int size = (int)(at.end - at.start);
        buffer_print(self->to,
                     " [[maybe_unused]] static constexpr auto &%.*s = aw_shared_%.*s.all.%.*s;",
                     size, at.start, length, id, size, at.start);
    }
}

static void mend_shared(rewrite *self, const char *start, token keyword) {
    token first = next_declared(keyword), end = first;
    while (is_letter(*end.start)) end = next_declared(token_from(end.end));
    if (!token_is(end, ";") || !is_letter(*first.start)) return;
    token span = {start, end.end};
    if (is_refused(self, CONSTRUCTED, span))
        leave_unconstructed(self, span, first);
    else if (is_refused(self, LOCAL_DEVICE, span))
        copy_without(self, span, "__device__", "__device__");
}

bool dialect_mend(const char *log, const char *name, const char *text, buffer *to) {
    rewrite self = {log, name, text, text, to};
    size_t size_before = to->size;
    bool has_percents = strstr(log, LONE_PERCENT) != NULL;
    token before = {text, text}, start = token_from(text); /* of the statement, on this line */
    for (token at = start; !is_end(at); before = at, at = token_from(at.end)) {
        if (is_one_of(before, ";{}") || memchr(before.end, '\n', (size_t)(at.start - before.end)))
            start = at;
        if (start.start < self.copied || at.start < self.copied) continue;
        if (token_is(at, "__shared__"))
            mend_shared(&self, token_is(start, "#") ? at.start : start.start, at);
        else if (has_percents &&
                 (token_is(at, "asm") || token_is(at, "__asm") || token_is(at, "__asm__")))
            mend_assembly(&self, at);
    }
    copy_up_to(&self, text + strlen(text));
    return !to->failed && to->size - size_before != strlen(text);
}
