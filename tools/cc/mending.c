#include "cc/mending.h"

#include "cli.h"
#include "compile/dialect.h"

#include <stdlib.h>
#include <string.h>

/* Clang stops after 20 errors, and one error can hide another. */
enum { MAX_ROUNDS = 16 };

/* The files that start lines of the log, as in "x.cu:3:1: note". */
static void list_named_files(const char *log, strings *names) {
    for (const char *line = log; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        while (*line == '\033' && strchr(line, 'm')) line = strchr(line, 'm') + 1; /* a colour */
        char name[OS_PATH_MAX];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(line, ":\n"), line);
        os_file_status status;
        if (line[strlen(name)] == ':' && !os_file_stat(name, &status) && !status.is_directory &&
            !has_word(names, name))
            ADD(names, name);
    }
}

/* A file has one copy, however the log spells its name. Clang reads the copy in its place, but
 * names the file itself in messages and dependencies. */
static bool mend_file(build *self, const char *log, const char *name, strings *originals,
                      strings *flags) {
    char whole[OS_PATH_MAX], *text;
    if (!realpath(name, whole)) return false;
    size_t index = 0, size;
    while (index < originals->count && strcmp(originals->items[index], whole) != 0) index++;
    bool is_new = index == originals->count;
    const char *copy = build_text(self, "%s/mended.%zu", self->scratch, index);
    if (!build_read(is_new ? name : copy, &text, &size)) return false;
    buffer mended = {0};
    bool is_mended = dialect_mend(log, name, text, &mended) && build_write(self, copy, &mended);
    buffer_free(&mended);
    free(text);
    if (is_mended && is_new) {
        ADD(originals, whole);
        ADD(flags, "-Xclang", "-remap-file", "-Xclang", build_text(self, "%s;%s", name, copy));
    }
    return is_mended;
}

static bool mend_files(build *self, const char *log, strings *originals, strings *flags) {
    strings names = {0};
    if (dialect_may_mend(log)) list_named_files(log, &names);
    bool is_any_mended = false;
    for (size_t i = 0; i < names.count; i++)
        is_any_mended |= mend_file(self, log, names.items[i], originals, flags);
    strings_free(&names);
    return is_any_mended;
}

bool run_with_mending(build *self, strings *commands, size_t count) {
    strings originals = {0};
    buffer log = {0};
    bool is_done = false, is_mended = true;
    for (int round = 0; round < MAX_ROUNDS && is_mended; round++) {
        buffer_free(&log);
        is_done = build_try(self, commands, count, &log);
        strings flags = {0};
        is_mended = !is_done && mend_files(self, buffer_text(&log), &originals, &flags);
        for (size_t i = 0; i < count; i++) add_all(&commands[i], &flags);
        strings_free(&flags);
    }
    fputs(buffer_text(&log), stderr);
    buffer_free(&log);
    strings_free(&originals);
    for (size_t i = 0; i < count; i++) strings_free(&commands[i]);
    return is_done;
}
