#include "base/strings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void adopt(strings *self, char *text) {
    char **grown = text ? realloc(self->items, (self->count + 2) * sizeof *grown) : NULL;
    if (!grown) {
        free(text);
        self->failed = true;
        return;
    }
    grown[self->count++] = text;
    grown[self->count] = NULL;
    self->items = grown;
}

void strings_add(strings *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    adopt(self, length < 0 ? NULL : text);
}

void strings_take(strings *self, buffer *text) {
    adopt(self, text->failed ? NULL : strdup(buffer_text(text)));
    buffer_free(text);
}

void strings_free(strings *self) {
    for (size_t i = 0; i < self->count; i++) free(self->items[i]);
    free(self->items);
    *self = (strings){0};
}
