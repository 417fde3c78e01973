/* A stored program as text: a line with the format's number, each item after its length, and a last
 * line.
 */
#include "stored_program.h"

#include <string.h>

#define MARK "// anywarp program "
#define END "end"
enum { FORMAT = 1 };

void stored_program_add(stored_program *self, item_kind kind, const char *text) {
    strings_add(self, "%c%s", kind, text);
}

const char *stored_program_next(const stored_program *self, item_kind kind, size_t *at) {
    while (*at < self->count)
        if (self->items[(*at)++][0] == (char)kind) return self->items[*at - 1] + 1;
    return NULL;
}

bool stored_program_has(const stored_program *self, item_kind kind, const char *text) {
    const char *each;
    for (size_t at = 0; (each = stored_program_next(self, kind, &at));)
        if (!strcmp(each, text)) return true;
    return false;
}

void stored_program_write(const stored_program *self, buffer *text) {
    buffer_print(text, MARK "%d\n", FORMAT);
    for (size_t i = 0; i < self->count; i++)
        buffer_print(text, "%zu %s\n", strlen(self->items[i]), self->items[i]);
    buffer_print(text, END "\n");
}

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

bool is_stored_program(const char *image) { return starts_with(image, MARK); }

static cudaError_t damaged(void) {
    return refuse(cudaErrorInvalidKernelImage, "the program is cut short or changed");
}

static cudaError_t read_items(const char *text, stored_program *self) {
    while (!starts_with(text, END)) {
        char *item;
        size_t length = strtoull(text, &item, 10);
        if (*item++ != ' ' || !length || length > INT_MAX || strnlen(item, length) < length ||
            item[length] != '\n')
            return damaged();
        strings_add(self, "%.*s", (int)length, item);
        text = item + length + 1;
    }
    if (self->failed) return no_host_memory();
    return stored_program_first(self, SOURCE) && stored_program_first(self, SOURCE_NAME)
               ? cudaSuccess
               : damaged();
}

cudaError_t stored_program_read(const char *text, stored_program *self) {
    char *rest;
    long format = strtol(text + strlen(MARK), &rest, 10);
    if (format > FORMAT)
        return refuse(cudaErrorInvalidKernelImage, "the program is from a later anywarp");
    if (format != FORMAT) return damaged();
    if (*rest == '\n') return read_items(rest + 1, self);
    if (!starts_with(rest, "\r\n")) return damaged();

    /* Programs write PTX as text, which on Windows puts a return before each newline. */
    buffer plain = {0};
    for (rest += 2; *rest; rest++)
        if (!starts_with(rest, "\r\n")) buffer_append(&plain, rest, 1);
    cudaError_t error = plain.failed ? no_host_memory() : read_items(buffer_text(&plain), self);
    buffer_free(&plain);
    return error;
}
