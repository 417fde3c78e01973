// HIP's cooperative groups are CUDA's.
#include "../cooperative_groups.h"
#include "hip_runtime.h"
