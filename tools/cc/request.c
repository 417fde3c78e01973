/* Matches the words of a command line with the rows of the tables. */
#include "cc/flags.h"

#include <string.h>

enum { MAX_DEPTH = 16 };

typedef struct match {
    const flag_row *row;
    const char *value; /* NULL if it is the next word */
    size_t score;      /* -lineinfo is nvcc's flag, and not -l with the value "ineinfo" */
    bool is_hipcc;
} match;

/* Among choices, # stands for any number. */
static bool is_choice(const flag_row *row, const char *value) {
    size_t length = row->is_list ? strcspn(value, ",") : strlen(value);
    bool is_number = length && strspn(value, "0123456789") == length;
    if (is_number && strchr(row->choices, '#')) return true;
    return *value != '#' && is_among(value, length, row->choices);
}

/* `rest` is what the word has after the row's name. */
static bool find_value(const flag_row *row, const char *word, const char *rest, const char *next,
                       const char **value) {
    if (row->form == BARE || row->form == PREFIX) {
        *value = word;
        return row->form == PREFIX || !*rest;
    }
    *value = !*rest ? NULL : *rest == '=' ? rest + 1 : rest;
    if (*value == rest && (row->form == VALUE || word[1] == '-')) return false;
    const char *given = *value ? *value : next;
    return row->form != OPTIONAL || (given && is_choice(row, given));
}

static void search(const flag_row *table, const char *word, const char *next, match *best) {
    for (const flag_row *row = table; row->names; row++) {
        size_t length;
        for (const char *name = row->names; *name; name += length + (name[length] == ' ')) {
            length = strcspn(name, " ");
            const char *value;
            if (length > best->score && !strncmp(word, name, length) &&
                find_value(row, word, word + length, next, &value))
                *best = (match){row, value, length, table == hipcc_flags};
        }
    }
}

static match find_flag(reader self, const char *word, const char *next) {
    match best = {0};
    if (!self.is_for_host) {
        search(nvcc_flags, word, next, &best);
        search(hipcc_flags, word, next, &best);
    }
    search(host_flags, word, next, &best);
    return best;
}

static bool apply_one(reader self, const flag_row *row, const char *word, const char *value) {
    if (row->choices && !is_choice(row, value))
        return REFUSE(self, "%.*s does not take \"%s\", but one of: %s", (int)strcspn(word, "="),
                      word, value, row->choices);
    return row->act(self, row, row->act == refuse ? word : value);
}

static bool apply(reader self, const flag_row *row, const char *word, const char *value) {
    if (!row->is_list || self.asked->persona >= AS_HIPCC) return apply_one(self, row, word, value);
    strings pieces = {0};
    split_at_commas(value, &pieces);
    bool is_good = !pieces.failed || REFUSE(self, "out of memory");
    for (size_t i = 0; is_good && i < pieces.count; i++)
        is_good = apply_one(self, row, word, pieces.items[i]);
    strings_free(&pieces);
    return is_good;
}

void add_input(request *asked, const char *word, language kind) {
    ADD(&asked->inputs, word);
    buffer_append(&asked->languages, &(char){(char)kind}, 1);
}

static bool read_other(reader self, const char *word) {
    if (*word == '@') return read_file(self, NULL, word + 1);
    if (!strcmp(word, "-")) return REFUSE(self, "a source is read twice, so it must be a file");
    if (has_prefix(word, "--"))
        return REFUSE(self, "cc has no flag %s. `anywarp cc --help` tells more", word);
    if (*word == '-')
        ADD(&self.asked->common, word);
    else if (*word) /* as from an empty variable of make's */
        add_input(self.asked, word, self.is_for_host ? LANGUAGE_LINKER_FLAG : self.asked->language);
    return true;
}

bool read_words(reader self, const char *const *words, size_t count) {
    if (++self.depth > MAX_DEPTH)
        return REFUSE(self, "options files are nested too deeply. Does one name itself?");
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i], *next = i + 1 < count ? words[i + 1] : NULL;
        match found = find_flag(self, word, next);
        if (!found.row) {
            if (!read_other(self, word)) return false;
            continue;
        }
        const char *value = found.value ? found.value : next;
        if (!value || !*value) return REFUSE(self, "%s needs a value", word);
        i += !found.value;
        self.asked->shows_hip |= found.is_hipcc;
        if (!apply(self, found.row, word, value)) return false;
    }
    return true;
}

#define LISTS(self)                                                                     \
    (strings *[]) {                                                                     \
        &(self)->inputs, &(self)->kept, &(self)->folders, &(self)->system_folders,      \
            &(self)->library_folders, &(self)->common, &(self)->host, &(self)->device,  \
            &(self)->clang, &(self)->link, &(self)->rule_names, &(self)->run_arguments, \
            &(self)->exact_targets, &(self)->added_targets, NULL                        \
    }

bool request_read(request *self, const char *const *words, size_t count) {
    reader top = {.asked = self};
    if (!read_words(top, words, count)) return false;
    bool failed = self->languages.failed;
    for (strings **list = LISTS(self); *list; list++) failed |= (*list)->failed;
    return !failed || REFUSE(top, "out of memory");
}

void request_free(request *self) {
    for (strings **list = LISTS(self); *list; list++) strings_free(*list);
    buffer_free(&self->languages);
    buffer_free(&self->problem);
}
