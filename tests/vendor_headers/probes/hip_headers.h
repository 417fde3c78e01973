/* AMD's headers as C sees them, with no overloads. */
#ifndef TESTS_ABI_HIP_HEADERS_H
#define TESTS_ABI_HIP_HEADERS_H

#include "probe.h"

#define __HIP_PLATFORM_AMD__
#pragma push_macro("__cplusplus")
#undef __cplusplus
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#pragma pop_macro("__cplusplus")

#endif
