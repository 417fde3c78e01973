/* The three compilers. */
#ifndef COMPILE_COMPILERS_H
#define COMPILE_COMPILERS_H

#include "base/strings.h"
#include "compile/compile.h"

/* What the cache must know of one. None of it loads or runs the compiler. */
typedef struct compiler_traits {
    void (*add_flags)(const compile_target *target, uint64_t flags, strings *to);
    void (*identify)(const compile_target *target, buffer *identity); /* as in identity.h */
    /* Environment variables: those that choose its parts, and those that may add any flag at all,
     * even one that includes a file. */
    const char *const *part_variables, *const *flag_variables;
} compiler_traits;

extern const compiler_traits cxx_traits, nvrtc_traits, hiprtc_traits;

static inline const compiler_traits *traits_of(const compile_target *target) {
    if (target->backend == AW_BACKEND_CPU) return &cxx_traits;
    return target->backend == AW_BACKEND_CUDA ? &nvrtc_traits : &hiprtc_traits;
}

/* With NULL options, each only finds its compiler. What the compiler says is added to `log`. */
aw_status compile_for_gpu(const compile_target *target, const aw_compile_options *options,
                          image *compiled, buffer *log);
aw_status compile_for_cpu(const compile_target *target, const aw_compile_options *options,
                          image *compiled, buffer *log);

#endif
