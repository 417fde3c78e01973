// half, for kernels and for the host, in CUDA files and in plain C++ ones.
#pragma once
#pragma GCC system_header

#include <math.h>

#include "aw_common.cuh"
#include "vector_types.h"

#include "aw_half.cuh"
