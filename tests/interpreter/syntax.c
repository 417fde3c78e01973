#include "interpreter/syntax.h"

#include "base/common.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORD = 80, ORDINARY_SCALARS = 106, TTMP_COUNT = 16 };

const char *after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static bool copy_text(char *to, size_t capacity, const char *from, size_t length) {
    if (length >= capacity) return false;
    memcpy(to, from, length);
    to[length] = '\0';
    return true;
}

/* Removes `open` and `close` from around the word, if it has both. */
static bool unwrap(char *word, const char *open, char close) {
    const char *inside = after(word, open);
    size_t length = inside ? strlen(inside) : 0;
    if (!length || inside[length - 1] != close) return false;
    memmove(word, inside, length - 1);
    word[length - 1] = '\0';
    return true;
}

static bool parse_named_register(const char *word, operand *parsed) {
    static const struct {
        const char *name;
        uint16_t first, count;
    } registers[] = {
        {"vcc", VCC, 2},
        {"vcc_lo", VCC, 1},
        {"vcc_hi", VCC + 1, 1},
        {"exec", EXEC, 2},
        {"exec_lo", EXEC, 1},
        {"exec_hi", EXEC + 1, 1},
        {"flat_scratch", FLAT_SCRATCH, 2},
        {"flat_scratch_lo", FLAT_SCRATCH, 1},
        {"flat_scratch_hi", FLAT_SCRATCH + 1, 1},
        {"m0", M0, 1},
        {"src_scc", SCC, 1},
        {"src_shared_base", SHARED_BASE, 2},
        {"src_private_base", PRIVATE_BASE, 2},
        {"null", DISCARDED, 0},
        {"off", DISCARDED, 0},
    };
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        if (strcmp(word, registers[i].name) != 0) continue;
        parsed->kind = registers[i].count ? SCALAR : ABSENT;
        parsed->first = registers[i].first;
        parsed->count = registers[i].count;
        return true;
    }
    return false;
}

/* `7`, `7.l`, `7.h` or `[4:7]`, in a file of `size` registers. */
static bool parse_register_range(const char *text, unsigned base, unsigned size, operand *parsed) {
    bool is_range = *text == '[';
    if (!isdigit((unsigned char)text[is_range])) return false;
    char *end;
    unsigned long first = strtoul(text + is_range, &end, 10), last = first;
    if (is_range) {
        if (*end != ':' || !isdigit((unsigned char)end[1])) return false;
        last = strtoul(end + 1, &end, 10);
        if (*end++ != ']') return false;
    }
    if (last < first || last >= size) return false;
    parsed->first = (uint16_t)(base + first);
    parsed->count = (uint16_t)(last - first + 1);
    if (strcmp(end, ".h") != 0) return !*end || strcmp(end, ".l") == 0;
    parsed->shift = parsed->bits = 16;
    return true;
}

static bool parse_numbered_register(const char *word, operand *parsed) {
    static const struct {
        const char *prefix;
        operand_kind kind;
        unsigned base, size;
    } files[] = {{"v", VECTOR, 0, FIRST_ACCUMULATOR},
                 {"a", VECTOR, FIRST_ACCUMULATOR, VECTOR_REGISTERS - FIRST_ACCUMULATOR},
                 {"s", SCALAR, 0, ORDINARY_SCALARS},
                 {"ttmp", SCALAR, TTMP, TTMP_COUNT}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *range = after(word, files[i].prefix);
        if (!range) continue;
        parsed->kind = files[i].kind;
        return parse_register_range(range, files[i].base, files[i].size, parsed);
    }
    return false;
}

static bool parse_constant(const char *word, operand *parsed) {
    char *end;
    if (strchr(word, '.')) {
        parsed->kind = REAL;
        parsed->real = strtod(word, &end);
        /* 1 / 2 pi is printed with too few digits. */
        if (after(word, "0.159")) parsed->real = 0x1.45f306dc9c882p-3;
    } else {
        parsed->kind = strstr(word, "0x") ? LITERAL : INTEGER;
        parsed->constant = strtoull(word, &end, 0);
    }
    return !*end;
}

static bool is_number(const char *word) { return isdigit((unsigned char)word[*word == '-']); }

static bool parse_operand(const char *text, operand *parsed) {
    char buffer[MAX_WORD], *word = buffer;
    memcpy(buffer, text, strlen(text) + 1);
    *parsed = (operand){.first = DISCARDED};
    parsed->negates = unwrap(word, "neg(", ')');
    parsed->extends_sign = unwrap(word, "sext(", ')');
    if (*word == '-' && !is_number(word)) {
        parsed->negates = true;
        word++;
    }
    parsed->is_absolute = unwrap(word, "|", '|');
    unwrap(word, "lit(", ')');
    if (is_number(word)) return parse_constant(word, parsed);
    return parse_named_register(word, parsed) || parse_numbered_register(word, parsed);
}

static bool parse_modifier(const char *word, modifier *parsed) {
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_");
    const char *value = word + length + (word[length] == ':');
    return length && strchr(":(", word[length]) &&
           copy_text(parsed->name, sizeof parsed->name, word, length) &&
           copy_text(parsed->value, sizeof parsed->value, value, strlen(value));
}

static bool add_word(statement *self, const char *word) {
    if (!*self->mnemonic)
        return copy_text(self->mnemonic, sizeof self->mnemonic, word, strlen(word));
    operand parsed;
    if (!parse_operand(word, &parsed))
        return self->modifier_count < MAX_MODIFIERS &&
               parse_modifier(word, &self->modifiers[self->modifier_count++]);
    if (self->operand_count == MAX_OPERANDS) return false;
    self->operands[self->operand_count++] = parsed;
    return true;
}

/* A word ends at a space or comma that is outside all brackets. */
static size_t word_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length] && (depth || !strchr(" \t,", text[length])); length++)
        depth += !!strchr("[(", text[length]) - !!strchr("])", text[length]);
    return length;
}

bool parse_statement(const char *text, statement *parsed) {
    *parsed = (statement){0};
    for (size_t i = 0; i < MAX_OPERANDS; i++) parsed->operands[i].first = DISCARDED;
    while (*(text += strspn(text, " \t,"))) {
        char word[MAX_WORD];
        size_t length = word_length(text);
        if (!copy_text(word, sizeof word, text, length) || !add_word(parsed, word)) return false;
        text += length;
    }
    return *parsed->mnemonic;
}

const char *take_modifier(statement *self, const char *name) {
    for (unsigned i = 0; i < self->modifier_count; i++) {
        if (strcmp(self->modifiers[i].name, name) != 0) continue;
        self->modifiers[i].was_taken = true;
        return self->modifiers[i].value;
    }
    return NULL;
}

int64_t take_number(statement *self, const char *name, int64_t otherwise) {
    const char *value = take_modifier(self, name);
    return value ? strtoll(value, NULL, 0) : otherwise;
}

unsigned take_bits(statement *self, const char *name, unsigned otherwise) {
    const char *value = take_modifier(self, name);
    if (!value) return otherwise;
    unsigned bits = 0;
    for (unsigned count = 0; *value && count < MAX_OPERANDS; value++)
        if (*value == '0' || *value == '1') bits |= (unsigned)(*value - '0') << count++;
    return bits;
}
