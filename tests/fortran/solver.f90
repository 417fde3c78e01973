! The sparse solver. Each call of the module is made at least once.
module solver_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none
  private
  public :: test_solver, misuse_solver

  ! A chain of four springs, whose determinant is 5. It takes 1 2 3 4 to 0 0 0 5.
  integer, parameter :: starts(5) = [1, 2, 4, 6, 8], columns(7) = [1, 1, 2, 2, 3, 3, 4]
  real(8), parameter :: chain(7) = [2, -1, 2, -1, 2, -1, 2]
  real(8), parameter :: load(4) = [0, 0, 0, 5], solution(4) = [1, 2, 3, 4]
  real(8), pointer, contiguous :: values(:), b(:), x(:)

contains

  subroutine make_arrays()
    call aw_alloc(device, values, [7])
    call aw_alloc(device, b, [4])
    call aw_alloc(device, x, [4])
    call aw_copy(stream, values, chain)
    call aw_copy(stream, b, load)
  end subroutine

  logical function holds(array, wanted)
    real(8), intent(in), contiguous :: array(:)
    real(8), intent(in) :: wanted(:)
    real(8) :: host(size(array))
    call aw_copy(stream, host, array)
    holds = all(abs(host - wanted) < 1d-11)
  end function

  subroutine test_solver()
    call make_arrays()
    call test_one_matrix()
    call test_batch_in_float()
    call test_schur_complement()
    call test_assembly()
    call test_saddle_point()
  end subroutine

  subroutine test_one_matrix()
    type(aw_cholesky) :: solver, mixed
    type(aw_cholesky_info) :: info
    type(aw_cholesky_report) :: reports(1)
    type(aw_iteration_report) :: steps(1)
    integer(c_int64_t), allocatable :: l_starts(:), l_rows(:)
    real(8), allocatable :: l(:)
    real(8), pointer, contiguous :: inverse(:), raw(:)
    real(8) :: report(4)
    integer :: status
    call aw_cholesky_analyze(device, starts, columns, solver, order=[4, 3, 2, 1], threads=1)
    info = aw_cholesky_describe(solver)
    call check('sizes', info%rows == 4 .and. info%nonzeros == 7 .and. info%cut_rows(1) == 4)
    call check('the order', all(info%order == [4, 3, 2, 1]) .and. info%steps(1)%name == 'pattern')
    call aw_cholesky_factor(stream, solver, values)
    call aw_cholesky_check(stream, solver, reports=reports)
    call check('the report', reports(1)%row == 0 .and. &
               abs(reports(1)%log_determinant - log(5d0)) < 1d-14)
    call aw_alloc(device, raw, [4])
    call aw_cholesky_check_async(stream, solver, reports=raw)
    call aw_copy(stream, report, raw)
    call check('the report on the device', abs(report(3) - log(5d0)) < 1d-14)
    call aw_cholesky_solve(stream, solver, b, x)
    call check('a solve', holds(x, solution))
    call aw_cholesky_multiply(stream, solver, values, 2d0, x, -1d0, b, damping=1d0)
    call check('a product', holds(b, load + 2*solution))
    call aw_copy(stream, b, load)

    call aw_cholesky_export(stream, solver, 1, l_starts, l_rows, l)
    call check('L', all(l_starts == [1, 3, 5, 7, 8]) .and. all(l_rows == [1, 2, 2, 3, 3, 4, 4]) &
               .and. abs(l(1) - sqrt(2d0)) < 1d-14)
    call aw_alloc(device, inverse, [7])
    call aw_cholesky_invert(stream, solver, inverse)
    call check('the inverse', holds(inverse, [4, 3, 6, 4, 6, 3, 4]/5d0))

    call aw_cholesky_share(solver, mixed, precision=AW_PRECISION_MIXED)
    call aw_cholesky_factor(stream, mixed, values)
    call aw_cholesky_refine(stream, mixed, values, b, x, reports=steps)
    call check('refinement', holds(x, solution) .and. steps(1)%iterations > 0)
    call aw_cholesky_destroy(mixed)

    call aw_cholesky_factor(stream, solver, values, damping=-3d0)
    call aw_cholesky_check(stream, solver, reports=reports, stat=status)
    call check_failure('not positive definite', status, AW_ERROR_NOT_POSITIVE_DEFINITE)
    call check('the bad row', reports(1)%row == 4)
    call aw_cholesky_destroy(solver)
    call aw_cholesky_analyze(device, starts, columns + 1, solver, stat=status)
    call check_failure('outside a size of 4', status, AW_ERROR_INVALID_ARGUMENT)
  end subroutine

  ! Every array has a row to spare.
  subroutine test_batch_in_float()
    type(aw_cholesky) :: solver
    real, pointer, contiguous :: batch(:, :), vectors(:, :, :)
    real :: matrices(8, 2), host(5, 3, 2)
    integer :: side
    call aw_cholesky_analyze(device, int(starts - 1, c_int64_t), columns - 1, solver, &
                             zero_based=.true., precision=AW_PRECISION_FLOAT)
    call aw_cholesky_reserve(solver, 2)
    matrices = real(reshape([chain, 0d0, 2*chain, 0d0], shape(matrices)))
    do side = 1, 3
      host(:, side, :) = spread(real([side*load, 9d0]), 2, 2)
    end do
    call aw_alloc(device, batch, shape(matrices))
    call aw_alloc(device, vectors, shape(host))
    call aw_copy(stream, batch, matrices)
    call aw_copy(stream, vectors, host)
    call aw_cholesky_factor(stream, solver, batch)
    call aw_cholesky_solve(stream, solver, vectors, vectors)
    call aw_copy(stream, host, vectors)
    call check('a batch', all(abs(host(:4, 2, 1) - 2*solution) < 1e-4) .and. &
               all(abs(host(:4, 3, 2) - 1.5*solution) < 1e-4) .and. &
               all(nint(host(5, :, :)) == 9))
    call aw_cholesky_destroy(solver)
  end subroutine

  ! Without the first two rows, the complement is 4/3 -1 / -1 2.
  subroutine test_schur_complement()
    type(aw_cholesky) :: solver
    type(aw_block_map) :: map
    type(aw_block) :: block
    real(8), pointer, contiguous :: storage(:, :), y(:)
    real(8) :: element
    call aw_cholesky_analyze(device, starts, columns, solver, ranges=[1, 2], kept_last=[4])
    call aw_cholesky_load(stream, solver, values)
    call aw_cholesky_advance(stream, solver, 0, 1)
    call aw_cholesky_schur_map(solver, 1, map)
    call aw_cholesky_storage(solver, storage)
    block = aw_block_find(map, 3, 3)
    call aw_copy(stream, element, storage(block%offset, 1))
    call check('the complement', abs(element - 4/3d0) < 1d-14)
    block = aw_block_find(map, 1, 1)
    call check('a block that is gone', block%offset == 0)
    call aw_cholesky_forward(stream, solver, 0, 1, b, x)
    call aw_cholesky_pcg(stream, solver, 1, x, x, preconditioner=AW_PRECONDITION_NONE)
    call aw_alloc(device, y, [4])
    call aw_fill(stream, y, 0d0)
    call aw_cholesky_multiply_schur(stream, solver, 1, 1d0, x, 0d0, y)
    call check('its product', holds(y, load))
    call aw_cholesky_backward(stream, solver, 0, 1, x, x)
    call check('conjugate gradients', holds(x, solution))
    call aw_cholesky_destroy(solver)
  end subroutine

  ! Blocks of 2 and 1 rows. The kernel counts from 0.
  subroutine test_assembly()
    character(*), parameter :: source = '#include "anywarp/blocks.h"'//new_line('a')// &
      '__global__ void mark(aw_block_map map, double *values) {'// &
      '  values[aw_block_element(aw_block_find(&map, 0, 1), 1, 0)] = 7; }'
    type(aw_cholesky) :: solver
    type(aw_block_map) :: map
    type(aw_module) :: module
    type(aw_kernel) :: mark
    type(aw_header) :: headers(1)
    real(8), pointer, contiguous :: blocks(:)
    call aw_cholesky_analyze(device, [1, 2, 4], [1, 1, 2], solver, block_sizes=[2, 1])
    call aw_cholesky_matrix_map(solver, for_kernels=map)
    headers(1) = aw_blocks_header()
    call aw_module_compile(device, source, ['mark'], module, headers=headers)
    call aw_module_kernel(module, 'mark', mark)
    call aw_alloc(device, blocks, [7])
    call aw_fill(stream, blocks, 0d0)
    call aw_launch(stream, mark, [1], [1], [aw_arg(map), aw_arg(blocks)])
    call check('a map in a kernel', holds(blocks, [0, 0, 0, 0, 0, 7, 0]*1d0))
    call aw_module_destroy(module)
    call aw_cholesky_destroy(solver)
  end subroutine

  ! The chain with a zero at its first place, which makes the determinant -3.
  subroutine test_saddle_point()
    real(8), parameter :: saddle(7) = [0d0, chain(2:)]
    type(aw_cholesky) :: solver
    type(aw_cholesky_summary) :: summaries(1)
    integer(c_int8_t), pointer, contiguous :: signs(:)
    integer(c_int64_t), pointer, contiguous :: raw(:)
    integer(c_int64_t) :: summary(9)
    call aw_cholesky_analyze(device, starts, columns, solver, kind=AW_MATRIX_SYMMETRIC, &
                             typical_values=saddle)
    call aw_copy(stream, values, saddle)
    call aw_copy(stream, b, [-2, 0, 0, 5]*1d0)
    call aw_cholesky_factor(stream, solver, values)
    call aw_cholesky_summarize(stream, solver, summaries)
    call check('the inertia', summaries(1)%positive == 3 .and. summaries(1)%negative == 1 .and. &
               summaries(1)%replaced_pivots == 0 .and. summaries(1)%row == 0)
    call check('the determinant', summaries(1)%determinant_sign == -1 .and. &
               abs(summaries(1)%log_determinant - log(3d0)) < 1d-14)
    call aw_alloc(device, raw, shape(summary))
    call aw_cholesky_summarize_async(stream, solver, raw)
    call aw_copy(stream, summary, raw)
    call check('the inertia on the device', all(summary(3:4) == [3, 1]))

    call aw_alloc(device, signs, [4])
    call aw_copy(stream, signs, int([-1, 1, 1, 1], c_int8_t))
    call aw_cholesky_factor(stream, solver, values, signs=signs, shift=1d-6)
    call aw_cholesky_summarize(stream, solver, summaries)
    call check('a shift', abs(summaries(1)%log_determinant - log(3d0)) > 1d-7)
    call aw_cholesky_solve(stream, solver, b, x)
    call check('a refined solve', holds(x, solution))
    call aw_cholesky_destroy(solver)
  end subroutine

  subroutine misuse_solver(mistake)
    character(*), intent(in) :: mistake
    type(aw_cholesky) :: solver
    real :: floats(7) = 0
    call make_arrays()
    call aw_cholesky_analyze(device, starts, columns, solver)
    select case (mistake)
    case ('precision'); call aw_cholesky_factor(stream, solver, floats)
    case ('values'); call aw_cholesky_factor(stream, solver, values(:6))
    case ('vectors'); call aw_cholesky_solve(stream, solver, b(:3), x(:3))
    end select
  end subroutine
end module
