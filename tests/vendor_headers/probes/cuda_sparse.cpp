#include "probe.h"

#include <cusparse.h>

#include "linalg/gpu/sparse_abi.h"

CHECK_SYMBOLS(sparse_api, CUSPARSE_SYMBOLS)
CUSPARSE_CONSTANTS(CHECK_CONSTANT)
CHECK_VALUE(BLAS_SUCCESS, CUSPARSE_STATUS_SUCCESS)
