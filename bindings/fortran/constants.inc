! The constants of the C headers.
module anywarp_constants
  implicit none

  ! base.h
  integer, parameter :: AW_OK = 0
  integer, parameter :: AW_ERROR_INVALID_ARGUMENT = 1
  integer, parameter :: AW_ERROR_OUT_OF_MEMORY = 2
  integer, parameter :: AW_ERROR_UNSUPPORTED = 3
  integer, parameter :: AW_ERROR_NO_LIBRARY = 4
  integer, parameter :: AW_ERROR_VERSION = 5
  integer, parameter :: AW_ERROR_MISSING_SYMBOL = 6
  integer, parameter :: AW_ERROR_NO_DEVICE = 7
  integer, parameter :: AW_ERROR_COMPILE = 8
  integer, parameter :: AW_ERROR_NOT_FOUND = 9
  integer, parameter :: AW_ERROR_BAD_IMAGE = 10
  integer, parameter :: AW_ERROR_DEVICE_LOST = 11
  integer, parameter :: AW_ERROR_FORKED = 12
  integer, parameter :: AW_ERROR_SYSTEM = 13
  integer, parameter :: AW_ERROR_VENDOR = 14
  integer, parameter :: AW_ERROR_NOT_POSITIVE_DEFINITE = 15
  integer, parameter :: AW_ERROR_NOT_CONVERGED = 16
  integer, parameter :: AW_ERROR_SINGULAR = 17

  ! device.h
  integer, parameter :: AW_BACKEND_CUDA = 0
  integer, parameter :: AW_BACKEND_HIP = 1
  integer, parameter :: AW_BACKEND_CPU = 2
  integer, parameter :: AW_FEATURE_COMPILER = 0
  integer, parameter :: AW_FEATURE_MAPPED_MEMORY = 1
  integer, parameter :: AW_FEATURE_MANAGED_MEMORY = 2
  integer, parameter :: AW_FEATURE_HOST_FUNCTIONS = 3
  integer, parameter :: AW_FEATURE_POOLS = 4
  integer, parameter :: AW_FEATURE_GRAPHS = 5
  integer, parameter :: AW_FEATURE_PITCHED_COPIES = 6
  integer, parameter :: AW_FEATURE_HOST_REGISTRATION = 7
  integer, parameter :: AW_FEATURE_NATIVE_STREAMS = 8
  integer, parameter :: AW_FEATURE_OCCUPANCY = 9
  integer, parameter :: AW_FEATURE_TEXTURES = 10
  integer, parameter :: AW_FEATURE_EXTERNAL_MEMORY = 11
  integer, parameter :: AW_FEATURE_EXTERNAL_SEMAPHORES = 12
  integer, parameter :: AW_FEATURE_VIRTUAL_MEMORY = 13

  ! memory.h
  integer, parameter :: AW_MEMORY_DEVICE = 0
  integer, parameter :: AW_MEMORY_PINNED = 1
  integer, parameter :: AW_MEMORY_MAPPED = 2
  integer, parameter :: AW_MEMORY_MANAGED = 3

  ! stream.h
  integer, parameter :: AW_EVENT_NO_TIMING = 1
  integer, parameter :: AW_EVENT_SLEEP = 2

  ! kernel.h
  integer, parameter :: AW_COMPILE_FAST_MATH = 1
  integer, parameter :: AW_COMPILE_NO_CACHE = 2
  integer, parameter :: AW_COMPILE_NO_FUSION = 4
  integer, parameter :: AW_COMPILE_LINK_NAMES = 8

  ! blas.h
  character, parameter :: AW_NO_TRANS = 'N'
  character, parameter :: AW_TRANS = 'T'
  character, parameter :: AW_LOWER = 'L'
  character, parameter :: AW_UPPER = 'U'
  character, parameter :: AW_LEFT = 'L'
  character, parameter :: AW_RIGHT = 'R'
  character, parameter :: AW_NON_UNIT = 'N'
  character, parameter :: AW_UNIT = 'U'
  integer, parameter :: AW_FORMAT_FP64 = 0
  integer, parameter :: AW_FORMAT_FP32 = 1
  integer, parameter :: AW_FORMAT_TF32 = 2
  integer, parameter :: AW_FORMAT_FP16 = 3
  integer, parameter :: AW_FORMAT_BF16 = 4
  integer, parameter :: AW_FORMAT_FP8 = 5
  integer, parameter :: AW_FORMAT_INT8 = 6

  ! sparse.h
  integer, parameter :: AW_CSR_WIDE_INDICES = 1
  integer, parameter :: AW_CSR_ONE_BASED = 2
  integer, parameter :: AW_CSR_CHANGING = 4

  ! cholesky.h
  integer, parameter :: AW_PATTERN_WIDE_INDICES = 1
  integer, parameter :: AW_PATTERN_ONE_BASED = 2
  integer, parameter :: AW_PATTERN_BY_COLUMNS = 4
  integer, parameter :: AW_PATTERN_ONE_TRIANGLE = 8
  integer, parameter :: AW_ORDER_AUTOMATIC = 0
  integer, parameter :: AW_ORDER_MINIMUM_DEGREE = 1
  integer, parameter :: AW_ORDER_NESTED_DISSECTION = 2
  integer, parameter :: AW_ORDER_NATURAL = 3
  integer, parameter :: AW_ORDER_GIVEN = 4
  integer, parameter :: AW_PRECISION_DOUBLE = 0
  integer, parameter :: AW_PRECISION_FLOAT = 1
  integer, parameter :: AW_PRECISION_MIXED = 2
  integer, parameter :: AW_MATRIX_POSITIVE_DEFINITE = 0
  integer, parameter :: AW_MATRIX_SYMMETRIC = 1
  integer, parameter :: AW_CHOLESKY_PARTIAL = 1
  integer, parameter :: AW_CHOLESKY_NO_RANGE_DETECTION = 2
  integer, parameter :: AW_CHOLESKY_KERNELS = 4
  integer, parameter :: AW_CHOLESKY_ALLOW_SINGULAR = 8
  integer, parameter :: AW_CHOLESKY_UNREFINED = 16
  integer, parameter :: AW_INERTIA_UNCERTAIN = 1
  integer, parameter :: AW_PRECONDITION_BLOCK_JACOBI = 0
  integer, parameter :: AW_PRECONDITION_BLOCK_GAUSS_SEIDEL = 1
  integer, parameter :: AW_PRECONDITION_FLOAT_FACTOR = 2
  integer, parameter :: AW_PRECONDITION_NONE = 3
end module
