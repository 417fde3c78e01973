/* The files that a compiler is given: the user's, with the prelude before them. */
#ifndef COMPILE_TRANSLATION_H
#define COMPILE_TRANSLATION_H

#include "base/strings.h"
#include "compile/compile.h"
#include "compile/temp_folder.h"

/* The first is the main file, and the rest are headers. */
typedef struct translation {
    strings names, texts;
    bool is_plain_cxx;  /* for a compiler that knows nothing of CUDA */
    bool may_read_disk; /* as through an #include of a macro */
} translation;

/* Flags of our own, beside the caller's in aw_compile_options. */
#define COMPILE_FOR_LOWERING (UINT64_C(1) << 62) /* on the CPU, by Clang in its CUDA mode */
#define COMPILE_ONLY_NVRTCS_NAMES                                   \
    (UINT64_C(1) << 63) /* int64_t, half and so on need an #include \
                         */

/* `options` has been through compile_options_read. */
aw_status translation_create(const compile_target *target, const aw_compile_options *options,
                             translation *unit);

static inline void translation_free(translation *unit) {
    strings_free(&unit->names);
    strings_free(&unit->texts);
}

/* Writes the files under source/. The compiler is to write its Makefile rule to module.d, from
 * which the second tells whether it read any other file. */
aw_status translation_write(const translation *unit, const temp_folder *temp);
bool translation_read_outside(const temp_folder *temp);

bool is_prelude_file(const char *name);

/* Appends the text with each `extern __shared__ T name[]` made into a reference to the block's
 * memory, which no macro can do. Lines keep their numbers. */
void append_with_dynamic_shared_bound(buffer *to, const char *text);

/* The first line that declares volatile what may be shared memory, or 0. */
unsigned line_of_volatile_sharing(const char *text);

/* On the CPU, these and a number name the entries for the listed kernels and variables. */
#define CPU_KERNEL_SYMBOL "aw_kernel_"
#define CPU_GLOBAL_SYMBOL "aw_global_"

#endif
