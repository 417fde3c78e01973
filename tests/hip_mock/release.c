#include "hip_mock/mock.h"

const int hip_major = HIP_MAJOR;
