/* Looking inside an AMD code object, with AMD's own library for that, comgr. */
#ifndef TESTS_COMPILE_AMD_CODE_H
#define TESTS_COMPILE_AMD_CODE_H

#include "compile/compile.h"

/* Its metadata must name the target and its wave size, and agree with each kernel's signature. */
void check_amd_metadata(const compile_target *target, const image *compiled);

/* A kernel's instructions, one a line. */
const char *disassemble_amd_kernel(const compile_target *target, const image *compiled,
                                   const char *link_name);

/* On MI300: the write-backs of L2, and those that a store or an atomic follows with no wait. */
typedef struct fence_counts {
    int all, unawaited;
} fence_counts;
fence_counts count_write_backs(const char *listing_text);

#endif
