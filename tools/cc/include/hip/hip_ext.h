// HIP's launch between two events.
#pragma once
#pragma GCC system_header

#include "hip_runtime.h"

#ifdef AW_LANGUAGE_H
// The one flag lets the kernel start early, which it need not.
template <class... Parameters, class... Arguments>
void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                           unsigned shared_bytes, hipStream_t stream, hipEvent_t start,
                           hipEvent_t stop, unsigned /* flags */, Arguments... arguments) {
    if (start) hipEventRecord(start, stream);
    kernel<<<grid, block, shared_bytes, stream>>>(arguments...);
    if (stop) hipEventRecord(stop, stream);
}
#endif
