/* The vendors' own files: cubins, fatbins, PTX, AMD code objects and offload bundles. */
#ifndef COMPILE_FOREIGN_H
#define COMPILE_FOREIGN_H

#include "compile/bundle.h"

/* Gives their code as a bundle's images. The drivers take no size and follow a file's offsets
 * wherever they lead, so this checks that those stay inside. `opened` is empty after a failure. */
aw_status foreign_read(const void *bytes, size_t size, bundle *opened);

/* As aw_image_size. */
size_t foreign_size(const char *bytes);

#endif
