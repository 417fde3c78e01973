/* A translation's files on disk, for a compiler that runs as a program. */
#include "compile/translation.h"

#include <string.h>

aw_status translation_write(const translation *unit, const temp_folder *temp) {
    for (size_t i = 0; i < unit->names.count; i++) {
        char name[OS_PATH_MAX];
        snprintf(name, sizeof name, "source/%s", unit->names.items[i]);
        TRY(temp_folder_write(temp, name, unit->texts.items[i], strlen(unit->texts.items[i])));
    }
    return AW_OK;
}

/* The compiler may be a script that adds an -include. Its Makefile rule tells what it read. */
bool translation_read_outside(const temp_folder *temp) {
    buffer rule = {0};
    bool is_outside = false;
    const char *own = os_path_name(temp->path);
    temp_folder_read(temp, "module.d", &rule);
    for (const char *word = buffer_text(&rule), *end; *(word += strspn(word, " \\\r\n"));
         word = end) {
        for (end = word; !strchr(" \r\n", *end);) end += 1 + (end[0] == '\\' && end[1] == ' ');
        is_outside |= !memmem(word, (size_t)(end - word), own, strlen(own));
    }
    buffer_free(&rule);
    return is_outside;
}
