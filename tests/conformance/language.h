/* How to compile language.cu, which uses all of the prelude. */
#ifndef TESTS_CONFORMANCE_LANGUAGE_H
#define TESTS_CONFORMANCE_LANGUAGE_H

#include <anywarp/kernel.h>

extern const char language_cu[];

static const aw_compile_options language_recipe = {
    .struct_size = sizeof(aw_compile_options),
    .name = "language.cu",
    .source = language_cu,
    .kernels = AW_NAMES("barriers", "early_exit", "dynamic_shared", "shuffles", "votes",
                        "warp_reductions", "packed_integers", "memory_forms", "short_warp",
                        "atomics", "types", "integers", "maths", "half_conversions",
                        "bfloat16_conversions", "half_arithmetic", "always_fails", "prints"),
};

#endif
