! The calls of cholesky.h that take values or vectors, for one REAL_KIND. Their shapes come from the
! arrays: values(value_count [, members]), and vectors(rows [, count] [, members]).
  use anywarp_base
  use anywarp_constants
  use anywarp_cholesky_c
  use anywarp_cholesky, only: aw_cholesky, info_of, check_element_size, check_list, or_zero
  implicit none
  private
  public :: aw_cholesky_factor, aw_cholesky_load, aw_cholesky_solve, aw_cholesky_forward, &
            aw_cholesky_backward, aw_cholesky_multiply, aw_cholesky_multiply_schur, &
            aw_cholesky_refine, aw_cholesky_pcg, aw_cholesky_storage, aw_cholesky_invert

  interface aw_cholesky_factor
    module procedure factor
  end interface
  interface aw_cholesky_load
    module procedure load
  end interface
  interface aw_cholesky_solve
    module procedure solve
  end interface
  interface aw_cholesky_forward
    module procedure forward
  end interface
  interface aw_cholesky_backward
    module procedure backward
  end interface
  interface aw_cholesky_multiply
    module procedure multiply
  end interface
  interface aw_cholesky_multiply_schur
    module procedure multiply_schur
  end interface
  interface aw_cholesky_refine
    module procedure refine
  end interface
  interface aw_cholesky_pcg
    module procedure pcg
  end interface
  interface aw_cholesky_storage
    module procedure storage
  end interface
  interface aw_cholesky_invert
    module procedure invert
  end interface

contains

  integer(c_int64_t) function stride_of(solver, values) result(stride)
    type(aw_cholesky), intent(in) :: solver
    real(REAL_KIND), intent(in) :: values(..)
    type(c_cholesky_info), pointer :: info
    info => info_of(solver)
    call check_element_size(solver, storage_size(values))
    stride = size(values, kind=c_int64_t)/info%members
    if (stride < info%value_count .or. stride*info%members /= size(values, kind=c_int64_t)) &
      call give_up('an array does not have the values of each member')
    if (rank(values) == 2 .and. info%members > 1) then
      if (size(values, 2) /= info%members) call give_up('there is not one column for each member')
    end if
  end function

  type(c_values_options) function values_options(solver, values, damping, relative_damping, &
                                                 added_diagonal) result(options)
    type(aw_cholesky), intent(in) :: solver
    real(REAL_KIND), intent(in) :: values(..)
    real(c_double), intent(in), optional :: damping, relative_damping
    real(REAL_KIND), intent(in), optional, target :: added_diagonal(..)
    type(c_cholesky_info), pointer :: info
    options = c_values_options(c_sizeof(options), stride_of(solver, values), or_zero(damping), &
                               or_zero(relative_damping))
    if (.not. present(added_diagonal)) return
    info => info_of(solver)
    if (size(added_diagonal, kind=c_int64_t) /= info%rows*info%members) &
      call give_up('added_diagonal does not have a vector for each member')
    options%added_diagonal = address_of(added_diagonal)
  end function

  subroutine regularize(options, solver, signs, shift, pivot_threshold, pivot_replacement)
    type(c_values_options), intent(inout) :: options
    type(aw_cholesky), intent(in) :: solver
    integer(c_int8_t), intent(in), optional, target :: signs(:)
    real(c_double), intent(in), optional :: shift, pivot_threshold, pivot_replacement
    type(c_cholesky_info), pointer :: info
    options%shift = or_zero(shift)
    options%pivot_threshold = or_zero(pivot_threshold)
    options%pivot_replacement = or_zero(pivot_replacement)
    if (.not. present(signs)) return
    info => info_of(solver)
    if (size(signs) /= info%rows) call give_up('there is not one sign for each row')
    options%signs = address_of(signs)
  end subroutine

  type(c_vectors) function shape_of(solver, given, result) result(vectors)
    type(aw_cholesky), intent(in) :: solver
    real(REAL_KIND), intent(in) :: given(..), result(..)
    type(c_cholesky_info), pointer :: info
    integer(c_int64_t) :: elements, leading, count
    info => info_of(solver)
    call check_element_size(solver, storage_size(given))
    if (rank(given) /= rank(result)) call give_up('the two arrays of vectors differ in shape')
    if (any(shape(given) /= shape(result))) &
      call give_up('the two arrays of vectors differ in shape')
    elements = size(given, kind=c_int64_t)
    leading = info%rows
    if (rank(given) > 1) leading = size(given, 1, c_int64_t)
    count = max(1_c_int64_t, elements/max(1_c_int64_t, leading*info%members))
    if (leading < info%rows .or. leading*count*info%members /= elements) &
      call give_up('an array does not have whole vectors for each member')
    vectors = c_vectors(c_sizeof(vectors), count, leading, 0)
  end function

  type(c_iteration_options) function iteration_options(tolerance, most_iterations) result(options)
    real(c_double), intent(in), optional :: tolerance
    class(*), intent(in), optional :: most_iterations
    options = c_iteration_options(c_sizeof(options), or_zero(tolerance), wide(most_iterations), 0)
  end function

  subroutine make_reports(solver, vectors, found, wanted)
    type(aw_cholesky), intent(in) :: solver
    type(c_vectors), intent(in) :: vectors
    type(c_iteration_report), allocatable, intent(out) :: found(:)
    type(c_iteration_report), intent(in), optional :: wanted(:)
    type(c_cholesky_info), pointer :: info
    info => info_of(solver)
    if (present(wanted)) call check_list(size(wanted), vectors%count*info%members)
    allocate (found(vectors%count*info%members))
  end subroutine

  subroutine factor(stream, solver, values, damping, relative_damping, added_diagonal, signs, &
                    shift, pivot_threshold, pivot_replacement, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    real(REAL_KIND), intent(in), target :: values(..)
    real(c_double), intent(in), optional :: damping, relative_damping
    real(REAL_KIND), intent(in), optional, target :: added_diagonal(..)
    integer(c_int8_t), intent(in), optional, target :: signs(:)
    real(c_double), intent(in), optional :: shift, pivot_threshold, pivot_replacement
    integer, intent(out), optional :: stat
    type(c_values_options) :: options
    options = values_options(solver, values, damping, relative_damping, added_diagonal)
    call regularize(options, solver, signs, shift, pivot_threshold, pivot_replacement)
    call settle(c_cholesky_factor(stream%handle, solver%handle, address_of(values), options), stat)
  end subroutine

  subroutine load(stream, solver, values, damping, relative_damping, added_diagonal, signs, &
                  shift, pivot_threshold, pivot_replacement, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    real(REAL_KIND), intent(in), target :: values(..)
    real(c_double), intent(in), optional :: damping, relative_damping
    real(REAL_KIND), intent(in), optional, target :: added_diagonal(..)
    integer(c_int8_t), intent(in), optional, target :: signs(:)
    real(c_double), intent(in), optional :: shift, pivot_threshold, pivot_replacement
    integer, intent(out), optional :: stat
    type(c_values_options) :: options
    options = values_options(solver, values, damping, relative_damping, added_diagonal)
    call regularize(options, solver, signs, shift, pivot_threshold, pivot_replacement)
    call settle(c_cholesky_load(stream%handle, solver%handle, address_of(values), options), stat)
  end subroutine

  subroutine solve(stream, solver, b, x, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    real(REAL_KIND), intent(in), target :: b(..)
    real(REAL_KIND), intent(inout), target :: x(..)
    integer, intent(out), optional :: stat
    call settle(c_cholesky_solve(stream%handle, solver%handle, shape_of(solver, b, x), &
                                 address_of(b), address_of(x)), stat)
  end subroutine

  subroutine forward(stream, solver, from_cut, to_cut, b, x, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    class(*), intent(in) :: from_cut, to_cut
    real(REAL_KIND), intent(in), target :: b(..)
    real(REAL_KIND), intent(inout), target :: x(..)
    integer, intent(out), optional :: stat
    call settle(c_cholesky_forward(stream%handle, solver%handle, wide(from_cut), wide(to_cut), &
                                   shape_of(solver, b, x), address_of(b), address_of(x)), stat)
  end subroutine

  subroutine backward(stream, solver, from_cut, to_cut, b, x, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    class(*), intent(in) :: from_cut, to_cut
    real(REAL_KIND), intent(in), target :: b(..)
    real(REAL_KIND), intent(inout), target :: x(..)
    integer, intent(out), optional :: stat
    call settle(c_cholesky_backward(stream%handle, solver%handle, wide(from_cut), wide(to_cut), &
                                    shape_of(solver, b, x), address_of(b), address_of(x)), stat)
  end subroutine

  subroutine multiply(stream, solver, values, alpha, x, beta, y, damping, relative_damping, &
                      added_diagonal, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    real(REAL_KIND), intent(in), target :: values(..)
    real(c_double), intent(in) :: alpha, beta
    real(REAL_KIND), intent(in), target :: x(..)
    real(REAL_KIND), intent(inout), target :: y(..)
    real(c_double), intent(in), optional :: damping, relative_damping
    real(REAL_KIND), intent(in), optional, target :: added_diagonal(..)
    integer, intent(out), optional :: stat
    type(c_values_options) :: options
    options = values_options(solver, values, damping, relative_damping, added_diagonal)
    call settle(c_cholesky_multiply(stream%handle, solver%handle, address_of(values), options, &
                                    shape_of(solver, x, y), alpha, address_of(x), beta, &
                                    address_of(y)), stat)
  end subroutine

  subroutine multiply_schur(stream, solver, cut, alpha, x, beta, y, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    class(*), intent(in) :: cut
    real(c_double), intent(in) :: alpha, beta
    real(REAL_KIND), intent(in), target :: x(..)
    real(REAL_KIND), intent(inout), target :: y(..)
    integer, intent(out), optional :: stat
    call settle(c_cholesky_multiply_schur(stream%handle, solver%handle, wide(cut), &
                                          shape_of(solver, x, y), alpha, address_of(x), beta, &
                                          address_of(y)), stat)
  end subroutine

  subroutine refine(stream, solver, values, b, x, damping, relative_damping, added_diagonal, &
                    tolerance, most_iterations, reports, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    real(REAL_KIND), intent(in), target :: values(..)
    real(REAL_KIND), intent(in), target :: b(..)
    real(REAL_KIND), intent(inout), target :: x(..)
    real(c_double), intent(in), optional :: damping, relative_damping
    real(REAL_KIND), intent(in), optional, target :: added_diagonal(..)
    real(c_double), intent(in), optional :: tolerance
    class(*), intent(in), optional :: most_iterations
    type(c_iteration_report), intent(out), optional :: reports(:)
    integer, intent(out), optional :: stat
    type(c_iteration_report), allocatable :: found(:)
    type(c_values_options) :: options
    options = values_options(solver, values, damping, relative_damping, added_diagonal)
    call make_reports(solver, shape_of(solver, b, x), found, reports)
    call settle(c_cholesky_refine(stream%handle, solver%handle, address_of(values), options, &
                                  iteration_options(tolerance, most_iterations), &
                                  shape_of(solver, b, x), address_of(b), address_of(x), found), &
                stat)
    if (present(reports)) reports(:size(found)) = found
  end subroutine

  subroutine pcg(stream, solver, cut, b, x, tolerance, most_iterations, preconditioner, reports, &
                 stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    class(*), intent(in) :: cut
    real(REAL_KIND), intent(in), target :: b(..)
    real(REAL_KIND), intent(inout), target :: x(..)
    real(c_double), intent(in), optional :: tolerance
    class(*), intent(in), optional :: most_iterations
    type(c_iteration_report), intent(out), optional :: reports(:)
    integer, intent(in), optional :: preconditioner
    integer, intent(out), optional :: stat
    type(c_iteration_report), allocatable :: found(:)
    type(c_iteration_options) :: options
    options = iteration_options(tolerance, most_iterations)
    if (present(preconditioner)) options%preconditioner = preconditioner
    call make_reports(solver, shape_of(solver, b, x), found, reports)
    call settle(c_cholesky_pcg(stream%handle, solver%handle, wide(cut), options, &
                               shape_of(solver, b, x), address_of(b), address_of(x), found), stat)
    if (present(reports)) reports(:size(found)) = found
  end subroutine

  ! A device array with a column for each member. It is null until the solver is reserved.
  subroutine storage(solver, array)
    type(aw_cholesky), intent(in) :: solver
    real(REAL_KIND), pointer, contiguous, intent(out) :: array(:, :)
    type(c_cholesky_info), pointer :: info
    type(c_ptr) :: address
    info => info_of(solver)
    if (REAL_KIND /= merge(c_double, c_float, solver%precision == AW_PRECISION_DOUBLE)) &
      call give_up('an array does not have the precision of the factor')
    address = c_cholesky_storage(solver%handle)
    array => null()
    if (c_associated(address)) call c_f_pointer(address, array, [info%storage_size, info%members])
  end subroutine

  subroutine invert(stream, solver, inverse, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    real(REAL_KIND), intent(inout), target :: inverse(..)
    integer, intent(out), optional :: stat
    call settle(c_cholesky_invert(stream%handle, solver%handle, stride_of(solver, inverse), &
                                  address_of(inverse)), stat)
  end subroutine

#undef REAL_KIND
