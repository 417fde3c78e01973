! The structs and functions of cholesky.h.
module anywarp_cholesky_c
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: c_pattern
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: size
    type(c_ptr) :: starts, indices, block_sizes
    integer(c_int64_t) :: flags
  end type

  type, bind(c) :: c_cholesky_options
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: precision = 0, members = 0, right_sides = 0, ordering = 0
    type(c_ptr) :: order = c_null_ptr, ranges = c_null_ptr
    integer(c_int64_t) :: range_count = 0
    type(c_ptr) :: kept_last = c_null_ptr
    integer(c_int64_t) :: kept_count = 0
    integer(c_size_t) :: memory_limit = 0
    integer(c_int64_t) :: threads = 0, flags = 0, kind = 0
    type(c_ptr) :: typical_values = c_null_ptr
  end type

  type, bind(c) :: c_cholesky_step
    type(c_ptr) :: name
    real(c_double) :: seconds
  end type

  type, bind(c) :: c_cholesky_info
    integer(c_int64_t) :: rows, value_count, members, ordering, nonzeros
    real(c_double) :: flops
    integer(c_int64_t) :: storage_size
    integer(c_size_t) :: member_bytes, device_bytes
    integer(c_int64_t) :: found_blocks, fronts, levels, stage_count
    type(c_ptr) :: cut_rows, order, steps
    integer(c_int64_t) :: step_count
  end type

  type, bind(c) :: c_values_options
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: stride = 0
    real(c_double) :: damping = 0, relative_damping = 0
    type(c_ptr) :: added_diagonal = c_null_ptr, signs = c_null_ptr
    real(c_double) :: shift = 0, pivot_threshold = 0, pivot_replacement = 0
  end type

  type, bind(c) :: c_cholesky_report
    integer(c_int64_t) :: row = -1, block = -1
    real(c_double) :: log_determinant = 0, smallest_pivot = 0
  end type

  type, bind(c) :: c_cholesky_summary
    integer(c_int64_t) :: row = -1, block = -1, positive = 0, negative = 0
    integer(c_int64_t) :: replaced_pivots = 0, determinant_sign = 0
    real(c_double) :: log_determinant = 0, smallest_pivot = 0
    integer(c_int64_t) :: flags = 0
  end type

  type, bind(c) :: c_vectors
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: count, leading, stride
  end type

  type, bind(c) :: c_iteration_options
    integer(c_size_t) :: struct_size
    real(c_double) :: tolerance
    integer(c_int64_t) :: most_iterations, preconditioner
  end type

  type, bind(c) :: c_iteration_report
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: residual = 0
  end type

  type, bind(c) :: c_block
    integer(c_int64_t) :: offset
    integer(c_int32_t) :: down, across
  end type

  type, bind(c) :: c_block_map
    integer(c_int64_t) :: size
    type(c_ptr) :: first_rows, starts, columns, blocks
  end type

  type, bind(c) :: c_header
    type(c_ptr) :: name, text
  end type

  interface
    integer(c_int) function c_cholesky_analyze(device, matrix, options, solver) &
        bind(c, name='aw_cholesky_analyze')
      import
      type(c_ptr), value :: device
      type(c_pattern), intent(in) :: matrix
      type(c_cholesky_options), intent(in) :: options
      type(c_ptr), intent(out) :: solver
    end function

    integer(c_int) function c_cholesky_share(analysed, options, solver) &
        bind(c, name='aw_cholesky_share')
      import
      type(c_ptr), value :: analysed
      type(c_cholesky_options), intent(in) :: options
      type(c_ptr), intent(out) :: solver
    end function

    subroutine c_cholesky_destroy(solver) bind(c, name='aw_cholesky_destroy')
      import
      type(c_ptr), value :: solver
    end subroutine

    type(c_ptr) function c_cholesky_describe(solver) bind(c, name='aw_cholesky_describe')
      import
      type(c_ptr), value :: solver
    end function

    integer(c_int) function c_cholesky_reserve(solver, members) bind(c, name='aw_cholesky_reserve')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: members
    end function

    integer(c_int) function c_cholesky_factor(stream, solver, values, options) &
        bind(c, name='aw_cholesky_factor')
      import
      type(c_ptr), value :: stream, solver, values
      type(c_values_options), intent(in) :: options
    end function

    integer(c_int) function c_cholesky_load(stream, solver, values, options) &
        bind(c, name='aw_cholesky_load')
      import
      type(c_ptr), value :: stream, solver, values
      type(c_values_options), intent(in) :: options
    end function

    integer(c_int) function c_cholesky_advance(stream, solver, from_cut, to_cut) &
        bind(c, name='aw_cholesky_advance')
      import
      type(c_ptr), value :: stream, solver
      integer(c_int64_t), value :: from_cut, to_cut
    end function

    integer(c_int) function c_cholesky_check(stream, solver, tolerance, reports) &
        bind(c, name='aw_cholesky_check')
      import
      type(c_ptr), value :: stream, solver
      real(c_double), value :: tolerance
      type(c_cholesky_report), intent(inout) :: reports(*)
    end function

    integer(c_int) function c_cholesky_check_async(stream, solver, tolerance, reports) &
        bind(c, name='aw_cholesky_check_async')
      import
      type(c_ptr), value :: stream, solver, reports
      real(c_double), value :: tolerance
    end function

    integer(c_int) function c_cholesky_summarize(stream, solver, summaries, summary_size) &
        bind(c, name='aw_cholesky_summarize')
      import
      type(c_ptr), value :: stream, solver
      type(c_cholesky_summary), intent(inout) :: summaries(*)
      integer(c_size_t), value :: summary_size
    end function

    integer(c_int) function c_cholesky_summarize_async(stream, solver, summaries, &
        summary_size) bind(c, name='aw_cholesky_summarize_async')
      import
      type(c_ptr), value :: stream, solver, summaries
      integer(c_size_t), value :: summary_size
    end function

    integer(c_int) function c_cholesky_solve(stream, solver, shape, b, x) &
        bind(c, name='aw_cholesky_solve')
      import
      type(c_ptr), value :: stream, solver, b, x
      type(c_vectors), intent(in) :: shape
    end function

    integer(c_int) function c_cholesky_forward(stream, solver, from_cut, to_cut, shape, b, &
        x) bind(c, name='aw_cholesky_forward')
      import
      type(c_ptr), value :: stream, solver, b, x
      integer(c_int64_t), value :: from_cut, to_cut
      type(c_vectors), intent(in) :: shape
    end function

    integer(c_int) function c_cholesky_backward(stream, solver, from_cut, to_cut, shape, b, &
        x) bind(c, name='aw_cholesky_backward')
      import
      type(c_ptr), value :: stream, solver, b, x
      integer(c_int64_t), value :: from_cut, to_cut
      type(c_vectors), intent(in) :: shape
    end function

    integer(c_int) function c_cholesky_multiply(stream, solver, values, options, shape, alpha, &
        x, beta, y) bind(c, name='aw_cholesky_multiply')
      import
      type(c_ptr), value :: stream, solver, values, x, y
      type(c_values_options), intent(in) :: options
      type(c_vectors), intent(in) :: shape
      real(c_double), value :: alpha, beta
    end function

    integer(c_int) function c_cholesky_multiply_schur(stream, solver, cut, shape, alpha, x, &
        beta, y) bind(c, name='aw_cholesky_multiply_schur')
      import
      type(c_ptr), value :: stream, solver, x, y
      integer(c_int64_t), value :: cut
      type(c_vectors), intent(in) :: shape
      real(c_double), value :: alpha, beta
    end function

    integer(c_int) function c_cholesky_refine(stream, solver, values, values_options, options, &
        shape, b, x, reports) bind(c, name='aw_cholesky_refine')
      import
      type(c_ptr), value :: stream, solver, values, b, x
      type(c_values_options), intent(in) :: values_options
      type(c_iteration_options), intent(in) :: options
      type(c_vectors), intent(in) :: shape
      type(c_iteration_report), intent(inout) :: reports(*)
    end function

    integer(c_int) function c_cholesky_pcg(stream, solver, cut, options, shape, b, x, &
        reports) bind(c, name='aw_cholesky_pcg')
      import
      type(c_ptr), value :: stream, solver, b, x
      integer(c_int64_t), value :: cut
      type(c_iteration_options), intent(in) :: options
      type(c_vectors), intent(in) :: shape
      type(c_iteration_report), intent(inout) :: reports(*)
    end function

    integer(c_int) function c_cholesky_matrix_map(solver, for_host, for_kernels) &
        bind(c, name='aw_cholesky_matrix_map')
      import
      type(c_ptr), value :: solver
      type(c_block_map), intent(out), optional :: for_host, for_kernels
    end function

    integer(c_int) function c_cholesky_schur_map(solver, cut, for_host, for_kernels) &
        bind(c, name='aw_cholesky_schur_map')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: cut
      type(c_block_map), intent(out), optional :: for_host, for_kernels
    end function

    type(c_ptr) function c_cholesky_storage(solver) bind(c, name='aw_cholesky_storage')
      import
      type(c_ptr), value :: solver
    end function

    integer(c_int) function c_cholesky_export(stream, solver, member, starts, rows, values) &
        bind(c, name='aw_cholesky_export')
      import
      type(c_ptr), value :: stream, solver
      integer(c_int64_t), value :: member
      integer(c_int64_t), intent(out) :: starts(*), rows(*)
      real(c_double), intent(out) :: values(*)
    end function

    integer(c_int) function c_cholesky_invert(stream, solver, stride, inverse) &
        bind(c, name='aw_cholesky_invert')
      import
      type(c_ptr), value :: stream, solver, inverse
      integer(c_int64_t), value :: stride
    end function

    type(c_header) function c_blocks_header() bind(c, name='aw_blocks_header')
      import
    end function
  end interface
end module
