! What cholesky.h has for every precision alike. cholesky_numbers.inc has the rest. Rows, blocks and
! members count from 1, and 0 stands for none.
module anywarp_cholesky
  use anywarp_base
  use anywarp_constants
  use anywarp_cholesky_c, aw_cholesky_report => c_cholesky_report, &
    aw_cholesky_summary => c_cholesky_summary, aw_iteration_report => c_iteration_report, &
    aw_block_map => c_block_map
  use anywarp_kernels, only: aw_argument, aw_header
  implicit none

  type :: aw_cholesky
    type(c_ptr) :: handle = c_null_ptr
    integer :: precision = AW_PRECISION_DOUBLE
  end type

  type :: aw_cholesky_step
    character(:), allocatable :: name
    real(c_double) :: seconds = 0
  end type

  type :: aw_cholesky_info
    integer(c_int64_t) :: rows, value_count, members, ordering, nonzeros
    real(c_double) :: flops
    integer(c_int64_t) :: storage_size, member_bytes, device_bytes
    integer(c_int64_t) :: found_blocks, fronts, levels, stage_count
    integer(c_int64_t), allocatable :: cut_rows(:) ! from cut 0
    integer(c_int64_t), allocatable :: order(:)
    type(aw_cholesky_step), allocatable :: steps(:)
  end type

  ! Element (r, c) is at offset + (r - 1)*down + (c - 1)*across. A missing block has offset 0.
  type :: aw_block
    integer(c_int64_t) :: offset = 0, down = 0, across = 0
  end type

  interface aw_arg
    module procedure map_arg
  end interface

contains

  function info_of(solver) result(info)
    type(aw_cholesky), intent(in) :: solver
    type(c_cholesky_info), pointer :: info
    if (.not. c_associated(solver%handle)) call give_up('the solver has not been analysed')
    call c_f_pointer(c_cholesky_describe(solver%handle), info)
  end function

  subroutine check_element_size(solver, bits)
    type(aw_cholesky), intent(in) :: solver
    integer, intent(in) :: bits
    if (bits /= merge(32, 64, solver%precision == AW_PRECISION_FLOAT)) &
      call give_up('an array does not have the precision of the solver')
  end subroutine

  subroutine check_list(length, needed)
    integer, intent(in) :: length
    integer(c_int64_t), intent(in) :: needed
    if (length < needed) call give_up('an array of reports is too short')
  end subroutine

  real(c_double) function or_zero(number)
    real(c_double), intent(in), optional :: number
    or_zero = 0
    if (present(number)) or_zero = number
  end function

  type(c_cholesky_options) function factor_options(precision, members, right_sides, memory_limit, &
                                                   flags) result(options)
    integer, intent(in), optional :: precision
    class(*), intent(in), optional :: members, right_sides, memory_limit, flags
    options = c_cholesky_options(c_sizeof(options), members=wide(members), &
                                 right_sides=wide(right_sides), memory_limit=wide(memory_limit), &
                                 flags=wide(flags))
    if (present(precision)) options%precision = precision
  end function

  ! A copy of a list that counts from 0, as C's does. An empty one has an address too.
  subroutine copy_from_zero(numbers, copy, address)
    class(*), intent(in) :: numbers(:)
    integer(c_int64_t), allocatable, target, intent(out) :: copy(:)
    type(c_ptr), intent(out) :: address
    allocate (copy(size(numbers) + 1), source=0_c_int64_t)
    copy(:size(numbers)) = all_wide(numbers) - 1
    address = c_loc(copy)
  end subroutine

  ! How many values the pattern has, or 0 if it is one that C will refuse.
  integer(c_int64_t) function count_values(starts, indices, block_sizes) result(total)
    integer(c_int64_t), intent(in) :: starts(:), indices(:)
    integer(c_int32_t), intent(in), optional :: block_sizes(:)
    integer :: line
    total = starts(size(starts))
    if (.not. present(block_sizes)) return
    total = 0
    if (any(starts < 0 .or. starts > starts(size(starts)))) return
    if (any(indices < 0 .or. indices >= size(block_sizes))) return
    do line = 1, size(block_sizes)
      total = total + block_sizes(line)* &
              sum(int(block_sizes(indices(starts(line) + 1:starts(line + 1)) + 1), c_int64_t))
    end do
  end function

  ! The arguments after `solver` are the other fields of aw_pattern and aw_cholesky_options.
  ! `ranges` has the first and the last block of each range in turn.
  subroutine aw_cholesky_analyze(device, starts, indices, solver, block_sizes, pattern_flags, &
                                 zero_based, kind, precision, members, right_sides, ordering, &
                                 order, ranges, kept_last, memory_limit, threads, flags, &
                                 typical_values, stat)
    type(aw_device), intent(in) :: device
    class(*), intent(in) :: starts(:), indices(:)
    type(aw_cholesky), intent(out) :: solver
    class(*), intent(in), optional :: block_sizes(:), order(:), ranges(:), kept_last(:)
    class(*), intent(in), optional :: members, right_sides, memory_limit, threads, flags
    class(*), intent(in), optional :: typical_values(:)
    integer, intent(in), optional :: pattern_flags, kind, precision, ordering
    logical, intent(in), optional :: zero_based
    integer, intent(out), optional :: stat
    integer(c_int64_t), allocatable, target :: c_starts(:), c_indices(:), c_order(:), c_ranges(:)
    integer(c_int64_t), allocatable, target :: c_kept(:)
    integer(c_int32_t), allocatable, target :: c_sizes(:)
    real(c_double), allocatable, target :: doubles(:)
    real(c_float), allocatable, target :: floats(:)
    type(c_pattern) :: matrix
    type(c_cholesky_options) :: options
    integer(c_int64_t) :: base, entries

    if (size(starts) == 0) call give_up('starts is empty')
    base = 1
    if (present(zero_based)) base = merge(0, 1, zero_based)
    allocate (c_starts, source=all_wide(starts))
    allocate (c_indices, source=[all_wide(indices), base]) ! so that it is never empty
    entries = c_starts(size(starts)) - base
    if (any(c_starts - base > size(indices))) call give_up('indices is shorter than starts says')
    matrix = c_pattern(c_sizeof(matrix), size(starts) - 1, c_loc(c_starts), c_loc(c_indices), &
                       c_null_ptr, AW_PATTERN_WIDE_INDICES + base*AW_PATTERN_ONE_BASED)
    if (present(pattern_flags)) matrix%flags = ior(matrix%flags, &
      int(iand(pattern_flags, not(AW_PATTERN_ONE_BASED)), c_int64_t))
    if (present(block_sizes)) then
      if (size(block_sizes) /= matrix%size) call give_up('there is not one size for each block')
      c_sizes = int(max(0_c_int64_t, min(all_wide(block_sizes), int(huge(0_c_int32_t), c_int64_t))))
      if (matrix%size > 0) matrix%block_sizes = c_loc(c_sizes)
    end if

    options = factor_options(precision, members, right_sides, memory_limit, flags)
    options%threads = wide(threads)
    solver%precision = int(options%precision)
    if (present(kind)) options%kind = kind
    if (present(ordering)) options%ordering = ordering
    if (present(order)) then
      if (size(order) /= matrix%size) call give_up('order does not have every block')
      call copy_from_zero(order, c_order, options%order)
    end if
    if (present(ranges)) then
      if (mod(size(ranges), 2) /= 0) call give_up('a range has no last block')
      call copy_from_zero(ranges, c_ranges, options%ranges)
      c_ranges(2::2) = c_ranges(2::2) + 1
      options%range_count = size(ranges)/2
    end if
    if (present(kept_last)) then
      call copy_from_zero(kept_last, c_kept, options%kept_last)
      options%kept_count = size(kept_last)
    end if
    if (present(typical_values)) then
      if (size(typical_values) < &
          count_values(c_starts - base, c_indices(:entries) - base, c_sizes)) &
        call give_up('typical_values is shorter than the pattern says')
      select type (typical_values)
      type is (real(c_double))
        call check_element_size(solver, 64)
        doubles = [typical_values, 0.0_c_double]
        options%typical_values = c_loc(doubles)
      type is (real(c_float))
        call check_element_size(solver, 32)
        floats = [typical_values, 0.0_c_float]
        options%typical_values = c_loc(floats)
      class default
        call give_up('typical_values is not real')
      end select
    end if
    call settle(c_cholesky_analyze(device%handle, matrix, options, solver%handle), stat)
  end subroutine

  subroutine aw_cholesky_share(analysed, solver, precision, members, right_sides, memory_limit, &
                               flags, stat)
    type(aw_cholesky), intent(in) :: analysed
    type(aw_cholesky), intent(out) :: solver
    integer, intent(in), optional :: precision
    class(*), intent(in), optional :: members, right_sides, memory_limit, flags
    integer, intent(out), optional :: stat
    type(c_cholesky_options) :: options
    options = factor_options(precision, members, right_sides, memory_limit, flags)
    solver%precision = int(options%precision)
    call settle(c_cholesky_share(analysed%handle, options, solver%handle), stat)
  end subroutine

  subroutine aw_cholesky_destroy(solver)
    type(aw_cholesky), intent(inout) :: solver
    call c_cholesky_destroy(solver%handle)
    solver = aw_cholesky()
  end subroutine

  type(aw_cholesky_info) function aw_cholesky_describe(solver) result(info)
    type(aw_cholesky), intent(in) :: solver
    type(c_cholesky_info), pointer :: c
    type(c_cholesky_step), pointer :: steps(:)
    integer(c_int64_t), pointer :: numbers(:)
    integer :: i
    c => info_of(solver)
    info = aw_cholesky_info(c%rows, c%value_count, c%members, c%ordering, c%nonzeros, c%flops, &
                            c%storage_size, c%member_bytes, c%device_bytes, c%found_blocks, &
                            c%fronts, c%levels, c%stage_count)
    call c_f_pointer(c%cut_rows, numbers, [c%stage_count + 1])
    allocate (info%cut_rows(0:c%stage_count), source=numbers)
    call c_f_pointer(c%order, numbers, [c%rows])
    info%order = numbers + 1
    call c_f_pointer(c%steps, steps, [c%step_count])
    allocate (info%steps(size(steps)))
    do i = 1, size(steps)
      call from_c(steps(i)%name, info%steps(i)%name)
      info%steps(i)%seconds = steps(i)%seconds
    end do
  end function

  subroutine aw_cholesky_reserve(solver, members, stat)
    type(aw_cholesky), intent(in) :: solver
    class(*), intent(in), optional :: members
    integer, intent(out), optional :: stat
    call settle(c_cholesky_reserve(solver%handle, wide(members)), stat)
  end subroutine

  subroutine aw_cholesky_advance(stream, solver, from_cut, to_cut, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    class(*), intent(in) :: from_cut, to_cut
    integer, intent(out), optional :: stat
    call settle(c_cholesky_advance(stream%handle, solver%handle, wide(from_cut), wide(to_cut)), &
                stat)
  end subroutine

  subroutine aw_cholesky_check(stream, solver, tolerance, reports, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    real(c_double), intent(in), optional :: tolerance
    type(aw_cholesky_report), intent(out), optional :: reports(:)
    integer, intent(out), optional :: stat
    type(aw_cholesky_report), allocatable :: found(:)
    type(c_cholesky_info), pointer :: info
    info => info_of(solver)
    if (present(reports)) call check_list(size(reports), info%members)
    allocate (found(info%members))
    call settle(c_cholesky_check(stream%handle, solver%handle, or_zero(tolerance), found), stat)
    found%row = found%row + 1
    found%block = found%block + 1
    if (present(reports)) reports(:size(found)) = found
  end subroutine

  subroutine aw_cholesky_summarize(stream, solver, summaries, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    type(aw_cholesky_summary), intent(out) :: summaries(:)
    integer, intent(out), optional :: stat
    type(c_cholesky_info), pointer :: info
    info => info_of(solver)
    call check_list(size(summaries), info%members)
    call settle(c_cholesky_summarize(stream%handle, solver%handle, summaries, &
                                     c_sizeof(summaries(1))), stat)
    summaries%row = summaries%row + 1
    summaries%block = summaries%block + 1
  end subroutine

  ! These two write C's structs for a kernel to read, so there rows count from 0.
  subroutine aw_cholesky_check_async(stream, solver, tolerance, reports, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    real(c_double), intent(in), optional :: tolerance
    type(*), intent(inout), target, asynchronous :: reports(..)
    integer, intent(out), optional :: stat
    call settle(c_cholesky_check_async(stream%handle, solver%handle, or_zero(tolerance), &
                                       address_of(reports)), stat)
  end subroutine

  subroutine aw_cholesky_summarize_async(stream, solver, summaries, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    type(*), intent(inout), target, asynchronous :: summaries(..)
    integer, intent(out), optional :: stat
    type(aw_cholesky_summary) :: sample
    call settle(c_cholesky_summarize_async(stream%handle, solver%handle, address_of(summaries), &
                                           c_sizeof(sample)), stat)
  end subroutine

  type(aw_header) function aw_blocks_header() result(header)
    type(c_header) :: c
    c = c_blocks_header()
    call from_c(c%name, header%name)
    call from_c(c%text, header%text)
  end function

  subroutine aw_cholesky_matrix_map(solver, for_host, for_kernels, stat)
    type(aw_cholesky), intent(in) :: solver
    type(aw_block_map), intent(out), optional :: for_host, for_kernels
    integer, intent(out), optional :: stat
    call settle(c_cholesky_matrix_map(solver%handle, for_host, for_kernels), stat)
  end subroutine

  subroutine aw_cholesky_schur_map(solver, cut, for_host, for_kernels, stat)
    type(aw_cholesky), intent(in) :: solver
    class(*), intent(in) :: cut
    type(aw_block_map), intent(out), optional :: for_host, for_kernels
    integer, intent(out), optional :: stat
    call settle(c_cholesky_schur_map(solver%handle, wide(cut), for_host, for_kernels), stat)
  end subroutine

  ! In a map for the host.
  type(aw_block) function aw_block_find(map, i, j) result(block)
    type(aw_block_map), intent(in) :: map
    class(*), intent(in) :: i, j
    integer(c_int64_t), pointer :: starts(:)
    integer(c_int32_t), pointer :: columns(:)
    type(c_block), pointer :: blocks(:)
    integer(c_int64_t) :: row, place
    row = wide(i)
    if (row < 1 .or. row > map%size) return
    call c_f_pointer(map%starts, starts, [map%size + 1])
    call c_f_pointer(map%columns, columns, [starts(map%size + 1)])
    call c_f_pointer(map%blocks, blocks, shape(columns))
    place = findloc(columns(starts(row) + 1:starts(row + 1)) + 1_c_int64_t, wide(j), dim=1)
    if (place == 0) return
    place = place + starts(row)
    block = aw_block(blocks(place)%offset + 1, blocks(place)%down, blocks(place)%across)
  end function

  type(aw_argument) function map_arg(map) result(argument)
    type(aw_block_map), intent(in) :: map
    argument%bits = transfer(map, argument%bits)
    argument%bytes = c_sizeof(map)
  end function

  ! It allocates the three arrays.
  subroutine aw_cholesky_export(stream, solver, member, starts, rows, values, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_cholesky), intent(in) :: solver
    class(*), intent(in) :: member
    integer(c_int64_t), allocatable, intent(out) :: starts(:), rows(:)
    real(c_double), allocatable, intent(out) :: values(:)
    integer, intent(out), optional :: stat
    type(c_cholesky_info), pointer :: info
    integer(c_int) :: status
    info => info_of(solver)
    allocate (starts(info%rows + 1), rows(info%nonzeros), values(info%nonzeros))
    status = c_cholesky_export(stream%handle, solver%handle, wide(member) - 1, starts, rows, values)
    call settle(status, stat)
    if (status /= AW_OK) return
    starts = starts + 1
    rows = rows + 1
  end subroutine
end module
