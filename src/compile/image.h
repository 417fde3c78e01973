/* Compiled code for one target, and the names in it. */
#ifndef COMPILE_IMAGE_H
#define COMPILE_IMAGE_H

#include "base/status.h"

typedef enum symbol_kind { SYMBOL_KERNEL = 0, SYMBOL_GLOBAL = 1 } symbol_kind;

/* Bundles hold these letters. Any other, as for a struct, takes any argument of the right size. */
typedef enum parameter_type {
    TYPE_INTEGER = 'i',
    TYPE_FLOAT = 'f',
    TYPE_POINTER = 'p',
    TYPE_OTHER = '?',
} parameter_type;

typedef struct image_symbol {
    symbol_kind kind;
    char *name;      /* as the user listed it */
    char *link_name; /* as the code knows it */
    size_t arg_count;
    uint32_t *arg_sizes;
    char *arg_types;          /* a parameter_type for each, and a NUL */
    uint32_t *arg_alignments; /* each 0 if it is not known */
} image_symbol;

enum { TARGET_NAME_MAX = 48, MAX_KERNEL_ARGS = 256 };

/* It owns all that it points to. A zeroed image is empty. */
typedef struct image {
    char target[TARGET_NAME_MAX]; /* "sm_90", "compute_75", "gfx942", "cpu-x86_64-32" */
    char *code;                   /* with a NUL after the end */
    size_t code_size;
    image_symbol *symbols;
    size_t symbol_count;
    bool is_foreign;        /* from a vendor's own file, so its symbols are not listed */
    bool has_hidden_inputs; /* the compiler read a file that it was not given */
    struct image *wider;    /* just compiled for a bundle: the same for a CPU with wider vectors */
} image;

/* Both copy what they are given. A new symbol's parameters are all of TYPE_OTHER, with no
 * alignment. */
aw_status image_set_code(image *self, const void *code, size_t size);
aw_status image_add_symbol(image *self, symbol_kind kind, const char *name, const char *link_name,
                           const uint32_t *arg_sizes, size_t arg_count);

/* Spaces in a name do not count. */
aw_status image_find(const image *self, symbol_kind kind, const char *name,
                     const image_symbol **found);

void image_free(image *self);

#endif
