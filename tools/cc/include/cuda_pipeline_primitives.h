// CUDA's copies to shared memory that may go on in the background. These are done at once, so there
// is never anything to wait for.
#pragma once
#pragma GCC system_header

#include "aw_language.h"

AW_INLINE_ void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                        size_t zeros = 0) {
    if (zeros) {
        memcpy(to, from, bytes - zeros);
        memset((char *)to + bytes - zeros, 0, zeros);
    } else if (bytes == 16) {
        *(uint4 *)to = *(const uint4 *)from;
    } else if (bytes == 8) {
        *(uint2 *)to = *(const uint2 *)from;
    } else {
        *(unsigned *)to = *(const unsigned *)from;
    }
}

AW_INLINE_ void __pipeline_commit() {}
AW_INLINE_ void __pipeline_wait_prior(size_t) {}
