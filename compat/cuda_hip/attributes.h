#ifndef COMPAT_CUDA_HIP_ATTRIBUTES_H
#define COMPAT_CUDA_HIP_ATTRIBUTES_H

#include "cuda_hip.h"

/* Of a block on NVIDIA, and so what the CPU says that it has. */
enum { USUAL_REGISTERS = 64 << 10 };

/* Adds the fields that aw_device_info does not tell. */
void attributes_fill(const aw_device_info *info, cudaDeviceProp *to);

/* `described` has the fields that it does tell. */
cudaError_t attribute_read(const aw_device_info *info, const cudaDeviceProp *described,
                           int attribute, int *value);

#endif
