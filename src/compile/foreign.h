/* The vendors' own files: cubins, fatbins, PTX, AMD code objects and offload bundles. */
#ifndef COMPILE_FOREIGN_H
#define COMPILE_FOREIGN_H

#include "compile/bundle.h"

/* Gives their code as a bundle's images. The drivers take no size and follow a file's offsets
 * wherever they lead, so this checks that those stay inside. `opened` is empty after a failure. */
aw_status foreign_read(const void *bytes, size_t size, bundle *opened);

typedef struct parameter_list {
    size_t count;
    uint32_t sizes[MAX_KERNEL_ARGS];
    size_t offsets[MAX_KERNEL_ARGS];
    char types[MAX_KERNEL_ARGS]; /* each a parameter_type */
} parameter_list;

/* What the code of an image for a GPU says of a kernel's parameters. False if it has no such
 * kernel, or is compressed. */
bool foreign_parameters(const image *code, const char *kernel, parameter_list *found);

/* As aw_image_size. */
size_t foreign_size(const char *bytes);

#endif
