// HIP's bfloat16 is CUDA's.
#pragma once
#include "../cuda_bf16.h"
