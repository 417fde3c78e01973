// bfloat16, for kernels and for the host, in CUDA files and in plain C++ ones.
#pragma once
#pragma GCC system_header

#include "cuda_fp16.h"

#include "aw_bfloat16.cuh"
