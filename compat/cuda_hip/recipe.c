/* A recipe as text: a line with the format's number, each item after its length, and a last line.
 */
#include "recipe.h"

#include <string.h>

#define MARK "// anywarp program "
#define FORMAT "1\n"
#define END "end\n"

void recipe_add(recipe *self, ingredient kind, const char *text) {
    strings_add(self, "%c%s", kind, text);
}

const char *recipe_next(const recipe *self, ingredient kind, size_t *at) {
    while (*at < self->count)
        if (self->items[(*at)++][0] == (char)kind) return self->items[*at - 1] + 1;
    return NULL;
}

bool recipe_has(const recipe *self, ingredient kind, const char *text) {
    const char *each;
    for (size_t at = 0; (each = recipe_next(self, kind, &at));)
        if (!strcmp(each, text)) return true;
    return false;
}

void recipe_write(const recipe *self, buffer *text) {
    buffer_print(text, MARK FORMAT);
    for (size_t i = 0; i < self->count; i++)
        buffer_print(text, "%zu %s\n", strlen(self->items[i]), self->items[i]);
    buffer_print(text, END);
}

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

bool is_recipe(const char *image) { return starts_with(image, MARK); }

static cudaError_t damaged(void) {
    return refuse(cudaErrorInvalidKernelImage,
                  "the program is cut short or changed. Keep it as a binary file");
}

cudaError_t recipe_read(const char *text, recipe *self) {
    if (!starts_with(text, MARK FORMAT))
        return strpbrk(text, "\r\n") == strchr(text, '\n') && strchr(text, '\n')
                   ? refuse(cudaErrorInvalidKernelImage, "the program is from a later anywarp")
                   : damaged();
    for (text += strlen(MARK FORMAT); !starts_with(text, END);) {
        char *item;
        size_t length = strtoull(text, &item, 10);
        if (*item++ != ' ' || !length || length > INT_MAX || strnlen(item, length) < length ||
            item[length] != '\n')
            return damaged();
        strings_add(self, "%.*s", (int)length, item);
        text = item + length + 1;
    }
    if (self->failed) return no_host_memory();
    return recipe_first(self, SOURCE) && recipe_first(self, SOURCE_NAME) ? cudaSuccess : damaged();
}
