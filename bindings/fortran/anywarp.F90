! anywarp for Fortran 2018. Compile this one file, which includes the others, and `use anywarp`.
!
! The names and the order of arguments are those of the C headers, which say what each call does.
! A call that can fail is a subroutine whose last argument is an optional `stat`. With it, the
! caller gets AW_OK or an error, and aw_last_error() says why. Without it, a failure stops the
! program. A size is an integer of any kind, and a string needs no NUL.

#include "constants.inc"
#include "base.inc"
#include "runtime_c.inc"
#include "devices.inc"
#include "streams.inc"
#include "kernels.inc"
#include "formats.inc"
#include "cholesky_c.inc"
#include "cholesky.inc"

module anywarp_real32_arrays
#define ELEMENT real(c_float)
#include "arrays.inc"
end module

module anywarp_real64_arrays
#define ELEMENT real(c_double)
#include "arrays.inc"
end module

module anywarp_complex32_arrays
#define ELEMENT complex(c_float_complex)
#include "arrays.inc"
end module

module anywarp_complex64_arrays
#define ELEMENT complex(c_double_complex)
#include "arrays.inc"
end module

module anywarp_int8_arrays
#define ELEMENT integer(c_int8_t)
#include "arrays.inc"
end module

module anywarp_int16_arrays
#define ELEMENT integer(c_int16_t)
#include "arrays.inc"
end module

module anywarp_int32_arrays
#define ELEMENT integer(c_int32_t)
#include "arrays.inc"
end module

module anywarp_int64_arrays
#define ELEMENT integer(c_int64_t)
#include "arrays.inc"
end module

module anywarp_address_arrays
#define ELEMENT type(aw_pointer)
#include "arrays.inc"
end module

module anywarp_double
#define REAL_KIND c_double
#define PREFIX 'aw_d'
#include "routines.inc"
end module

module anywarp_float
#define REAL_KIND c_float
#define PREFIX 'aw_s'
#include "routines.inc"
end module

module anywarp_cholesky_double
#define REAL_KIND c_double
#include "cholesky_numbers.inc"
end module

module anywarp_cholesky_float
#define REAL_KIND c_float
#include "cholesky_numbers.inc"
end module

module anywarp
  use anywarp_constants
  use anywarp_base, only: aw_device, aw_stream, aw_event, aw_graph, aw_module, aw_kernel, aw_csr, &
                          aw_pointer, aw_address, aw_last_error, aw_status_name, aw_version
  use anywarp_devices
  use anywarp_streams
  use anywarp_kernels
  use anywarp_formats
  use anywarp_cholesky, only: aw_cholesky, aw_cholesky_step, aw_cholesky_info, aw_cholesky_report, &
    aw_cholesky_summary, aw_iteration_report, aw_block, aw_block_map, aw_cholesky_analyze, &
    aw_cholesky_share, aw_cholesky_destroy, aw_cholesky_describe, aw_cholesky_reserve, &
    aw_cholesky_advance, aw_cholesky_check, aw_cholesky_check_async, aw_cholesky_summarize, &
    aw_cholesky_summarize_async, aw_cholesky_matrix_map, aw_cholesky_schur_map, &
    aw_cholesky_export, aw_blocks_header, aw_block_find, aw_arg
  use anywarp_cholesky_double
  use anywarp_cholesky_float
  use anywarp_real32_arrays
  use anywarp_real64_arrays
  use anywarp_complex32_arrays
  use anywarp_complex64_arrays
  use anywarp_int8_arrays
  use anywarp_int16_arrays
  use anywarp_int32_arrays
  use anywarp_int64_arrays
  use anywarp_address_arrays
  use anywarp_double, only: aw_ddot => dot, aw_dnrm2 => nrm2, aw_ddot_async => dot_async, &
    aw_dnrm2_async => nrm2_async, aw_daxpy => axpy, aw_dscal => scal, aw_dgemv => gemv, &
    aw_dgeam => geam, aw_dsymm => symm, aw_dsyrk => syrk, aw_dtrsm => trsm, aw_dgemm => gemm, &
    aw_dpotrf => potrf, aw_dpotrf_async => potrf_async, aw_dpotrs => potrs, &
    aw_dgemm_strided => gemm_strided, aw_dgemm_batched => gemm_batched, &
    aw_dsyrk_strided => syrk_strided, aw_dsyrk_batched => syrk_batched, &
    aw_dtrsm_strided => trsm_strided, aw_dtrsm_batched => trsm_batched, &
    aw_dpotrf_strided => potrf_strided, aw_dpotrf_batched => potrf_batched, &
    aw_dpotrs_strided => potrs_strided, aw_dpotrs_batched => potrs_batched, aw_dcsrmv => csrmv, &
    aw_dcsrmm => csrmm
  use anywarp_float, only: aw_sdot => dot, aw_snrm2 => nrm2, aw_sdot_async => dot_async, &
    aw_snrm2_async => nrm2_async, aw_saxpy => axpy, aw_sscal => scal, aw_sgemv => gemv, &
    aw_sgeam => geam, aw_ssymm => symm, aw_ssyrk => syrk, aw_strsm => trsm, aw_sgemm => gemm, &
    aw_spotrf => potrf, aw_spotrf_async => potrf_async, aw_spotrs => potrs, &
    aw_sgemm_strided => gemm_strided, aw_sgemm_batched => gemm_batched, &
    aw_ssyrk_strided => syrk_strided, aw_ssyrk_batched => syrk_batched, &
    aw_strsm_strided => trsm_strided, aw_strsm_batched => trsm_batched, &
    aw_spotrf_strided => potrf_strided, aw_spotrf_batched => potrf_batched, &
    aw_spotrs_strided => potrs_strided, aw_spotrs_batched => potrs_batched, aw_scsrmv => csrmv, &
    aw_scsrmm => csrmm
  implicit none
end module
