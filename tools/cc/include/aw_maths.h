// CUDA's maths, from Clang's own headers.
#include <__clang_cuda_math_forward_declares.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdlib.h>

#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION 12000
#include <__clang_cuda_libdevice_declares.h>
namespace aw_clang {
#include <__clang_cuda_device_functions.h>
}
using aw_clang::__finitef, aw_clang::__isfinited, aw_clang::__isinf, aw_clang::__isinff;
using aw_clang::__float2ll_rn, aw_clang::__expf, aw_clang::__logf, aw_clang::__float_as_int,
    aw_clang::__int_as_float;
using aw_clang::__isnan, aw_clang::__isnanf, aw_clang::__signbitd, aw_clang::__signbitf;
#include <__clang_cuda_math.h>

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
#pragma pop_macro("CUDA_VERSION")
