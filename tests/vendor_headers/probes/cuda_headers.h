/* NVIDIA's headers as C sees them: with no overloads, and each symbol under its own name. */
#ifndef TESTS_ABI_CUDA_HEADERS_H
#define TESTS_ABI_CUDA_HEADERS_H

#include "probe.h"

#include <stdio.h>

#pragma push_macro("__cplusplus")
#undef __cplusplus
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>
#undef __CUDA_API_VERSION_INTERNAL
#include <cublasLt.h>
#include <cusolverDn.h>
#include <nvrtc.h>
#pragma pop_macro("__cplusplus")

#endif
