/* From source in CUDA spelling to an image. */
#ifndef COMPILE_COMPILE_H
#define COMPILE_COMPILE_H

#include <anywarp/kernel.h>

#include "compile/image.h"

typedef struct compile_target {
    aw_backend backend;
    const char *arch; /* "sm_90", "compute_75", "gfx942", "x86_64" */
    int warp_size;
    /* The code may use all that this CPU has, or be PTX for a GPU that the compiler predates. */
    bool is_for_this_machine;
    int runtime_major;          /* 0 if any compiler will do */
    const char *runtime_folder; /* may be NULL */
} compile_target;

/* Copies and checks a caller's options, and fills in the defaults. */
aw_status compile_options_read(const aw_compile_options *given, aw_compile_options *options);

aw_status compiler_probe(const compile_target *target);

static inline bool means_no_compiler(aw_status status) {
    return status == AW_ERROR_NO_LIBRARY || status == AW_ERROR_VERSION;
}

/* `compiled` is empty after a failure. */
aw_status compile_image(const compile_target *target, const aw_compile_options *given,
                        image *compiled);

#endif
