/* The three compilers. */
#ifndef COMPILE_COMPILERS_H
#define COMPILE_COMPILERS_H

#include "base/strings.h"
#include "compile/compile.h"

typedef struct compiler_traits {
    /* With NULL options, it only finds the compiler. What that says is added to `log`. */
    aw_status (*compile)(const compile_target *target, const aw_compile_options *options,
                         image *compiled, buffer *log);
    /* The rest is what the cache must know. None of it loads or runs the compiler. */
    void (*add_flags)(const compile_target *target, uint64_t flags, strings *to);
    void (*identify)(const compile_target *target, buffer *identity); /* as in identity.h */
    /* Environment variables: those that choose its parts, and those that may add any flag at all,
     * even one that includes a file. */
    const char *const *part_variables, *const *flag_variables;
} compiler_traits;

extern const compiler_traits cxx_traits, nvrtc_traits, hiprtc_traits;

static inline const compiler_traits *traits_of(const compile_target *target) {
    static const compiler_traits *const all[] = {[AW_BACKEND_CUDA] = &nvrtc_traits,
                                                 [AW_BACKEND_HIP] = &hiprtc_traits,
                                                 [AW_BACKEND_CPU] = &cxx_traits};
    return all[target->backend];
}

aw_status compile_for_gpu(const compile_target *target, const aw_compile_options *options,
                          image *compiled, buffer *log);

#endif
