/* All that a program gave to NVRTC. Written out as text, it is what stands for PTX here: the source
 * itself, which cuModuleLoadData compiles for whichever device it loads on. */
#ifndef COMPAT_CUDA_HIP_STORED_PROGRAM_H
#define COMPAT_CUDA_HIP_STORED_PROGRAM_H

#include "cuda_hip.h"

#include "base/strings.h"

/* Users keep these in files, so these letters cannot change. */
typedef enum item_kind {
    SOURCE = 'S',
    SOURCE_NAME = 'N',
    HEADER_NAME = 'H', /* the next item is its text */
    HEADER_TEXT = 'T',
    DEFINE = 'D',
    EXPRESSION = 'E', /* a kernel or variable that must be there, with no & or :: before it */
    FOR_NVRTC = 'C',  /* and not for hipRTC */
    FAST_MATH = 'F',
    NO_FUSION = 'U',
} item_kind;

/* Each item is its kind's letter and then its text. */
typedef strings stored_program;

void stored_program_add(stored_program *self, item_kind kind, const char *text);

/* The first text of that kind from `*at` on, or NULL. It moves `*at` past it. */
const char *stored_program_next(const stored_program *self, item_kind kind, size_t *at);

static inline const char *stored_program_first(const stored_program *self, item_kind kind) {
    return stored_program_next(self, kind, &(size_t){0});
}

bool stored_program_has(const stored_program *self, item_kind kind, const char *text);

void stored_program_write(const stored_program *self, buffer *text);
bool is_stored_program(const char *image);
cudaError_t stored_program_read(const char *text, stored_program *self);

/* Adds the files that the source and the headers include, from beside them or from `folders`. */
cudaError_t stored_program_add_includes(stored_program *self, const strings *folders);

aw_status stored_program_build(const stored_program *self, aw_device *device, aw_module **module);

#endif
