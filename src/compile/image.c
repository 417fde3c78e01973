#include "compile/image.h"

#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

aw_status image_set_code(image *self, const void *code, size_t size) {
    self->code = malloc(size + 1);
    if (!self->code) return out_of_host_memory();
    memcpy(self->code, code, size);
    self->code[size] = '\0';
    self->code_size = size;
    return AW_OK;
}

aw_status image_add_symbol(image *self, symbol_kind kind, const char *name, const char *link_name,
                           const uint32_t *arg_sizes, size_t arg_count) {
    image_symbol *grown = realloc(self->symbols, (self->symbol_count + 1) * sizeof *grown);
    if (!grown) return out_of_host_memory();
    self->symbols = grown;
    image_symbol *added = &grown[self->symbol_count++];
    *added = (image_symbol){kind,
                            strdup(name),
                            strdup(link_name),
                            arg_count,
                            calloc(arg_count + 1, sizeof *arg_sizes),
                            calloc(arg_count + 1, 1),
                            calloc(arg_count + 1, sizeof(uint32_t))};
    if (!added->name || !added->link_name || !added->arg_sizes || !added->arg_types ||
        !added->arg_alignments)
        return out_of_host_memory();
    memset(added->arg_types, TYPE_OTHER, arg_count);
    for (size_t i = 0; i < arg_count; i++) added->arg_sizes[i] = arg_sizes[i];
    return AW_OK;
}

static bool is_same_but_for_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a) return *a == *b;
    }
}

aw_status image_find(const image *self, symbol_kind kind, const char *name,
                     const image_symbol **found) {
    buffer others = {0};
    for (size_t i = 0; i < self->symbol_count; i++) {
        *found = &self->symbols[i];
        if ((*found)->kind != kind) continue;
        if (is_same_but_for_spaces((*found)->name, name)) {
            buffer_free(&others);
            return AW_OK;
        }
        buffer_print(&others, "%s%s", others.size ? "; " : "", (*found)->name);
    }
    const char *list = kind == SYMBOL_KERNEL ? "kernels" : "globals";
    set_error("\"%s\" was not listed in `%s` when the module was compiled. It has: %s", name, list,
              others.size ? others.bytes : "none");
    buffer_free(&others);
    return AW_ERROR_NOT_FOUND;
}

static void free_contents(image *self) {
    for (size_t i = 0; i < self->symbol_count; i++) {
        free(self->symbols[i].name);
        free(self->symbols[i].link_name);
        free(self->symbols[i].arg_sizes);
        free(self->symbols[i].arg_types);
        free(self->symbols[i].arg_alignments);
    }
    free(self->symbols);
    free(self->code);
}

void image_free(image *self) {
    free_contents(self);
    for (image *each = self->wider, *next; each; each = next) {
        next = each->wider;
        free_contents(each);
        free(each);
    }
    *self = (image){0};
}
