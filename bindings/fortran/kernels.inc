! kernel.h. arrays.inc has aw_arg, which makes a launch's arguments, and aw_module_global.
module anywarp_kernels
  use anywarp_base
  use anywarp_runtime_c
  implicit none
  private
  public :: aw_module_compile, aw_module_load_file, aw_module_destroy, aw_module_kernel, &
            aw_kernel_occupancy, aw_kernel_suggest_block, aw_launch

  type, public :: aw_header
    character(:), allocatable :: name, text
  end type

  ! A copy of the value, since an expression's own storage is gone before the launch.
  type, public :: aw_argument
    integer(c_int64_t) :: bits(5) = 0 ! an aw_block_map is the largest
    integer(c_size_t) :: bytes = 0
  end type

  ! A list of C strings. It ends with two NULLs, so that it also serves as a list of aw_header.
  type :: string_list
    character(:, c_char), allocatable :: letters
    type(c_ptr), allocatable :: starts(:)
  end type

contains

  subroutine add_string(list, text)
    type(string_list), intent(inout) :: list
    character(*), intent(in) :: text
    if (.not. allocated(list%letters)) list%letters = ''
    list%letters = list%letters//to_c(text)
  end subroutine

  subroutine add_strings(list, texts)
    type(string_list), intent(inout) :: list
    character(*), intent(in) :: texts(:)
    integer :: i
    do i = 1, size(texts)
      call add_string(list, texts(i))
    end do
  end subroutine

  type(c_ptr) function finished(list)
    type(string_list), intent(inout), target :: list
    integer :: start
    finished = c_null_ptr
    if (.not. allocated(list%letters)) return
    allocate (list%starts(0))
    start = 1
    do while (start <= len(list%letters))
      list%starts = [list%starts, c_loc(list%letters(start:start))]
      start = start + index(list%letters(start:), c_null_char)
    end do
    list%starts = [list%starts, c_null_ptr, c_null_ptr]
    finished = c_loc(list%starts)
  end function

  ! The arguments after `module` are the other fields of aw_compile_options.
  subroutine aw_module_compile(device, source, kernels, module, name, headers, defines, globals, &
                               flags, stat)
    type(aw_device), intent(in) :: device
    character(*), intent(in) :: source, kernels(:)
    type(aw_module), intent(out) :: module
    character(*), intent(in), optional :: name, defines(:), globals(:)
    type(aw_header), intent(in), optional :: headers(:)
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    character(:, c_char), allocatable, target :: c_source, c_name
    type(string_list), target :: c_kernels, c_headers, c_defines, c_globals
    type(c_compile_options) :: options
    integer :: i
    c_source = to_c(source)
    call add_strings(c_kernels, kernels)
    if (present(defines)) call add_strings(c_defines, defines)
    if (present(globals)) call add_strings(c_globals, globals)
    if (present(headers)) then
      do i = 1, size(headers)
        call add_string(c_headers, headers(i)%name)
        call add_string(c_headers, headers(i)%text)
      end do
    end if
    options = c_compile_options(c_sizeof(options), c_loc(c_source), finished(c_kernels), &
                                c_null_ptr, finished(c_headers), finished(c_defines), &
                                finished(c_globals), wide(flags))
    if (present(name)) then
      c_name = to_c(name)
      options%name = c_loc(c_name)
    end if
    call settle(c_module_compile(device%handle, options, module%handle), stat)
  end subroutine

  subroutine aw_module_load_file(device, path, module, stat)
    type(aw_device), intent(in) :: device
    character(*), intent(in) :: path
    type(aw_module), intent(out) :: module
    integer, intent(out), optional :: stat
    call settle(c_module_load_file(device%handle, to_c(path), module%handle), stat)
  end subroutine

  subroutine aw_module_destroy(module)
    type(aw_module), intent(inout) :: module
    call c_module_destroy(module%handle)
    module = aw_module()
  end subroutine

  subroutine aw_module_kernel(module, name, kernel, stat)
    type(aw_module), intent(in) :: module
    character(*), intent(in) :: name
    type(aw_kernel), intent(out) :: kernel
    integer, intent(out), optional :: stat
    call settle(c_module_kernel(module%handle, to_c(name), kernel%handle), stat)
  end subroutine

  subroutine aw_kernel_occupancy(kernel, block_threads, shared_bytes, blocks, stat)
    type(aw_kernel), intent(in) :: kernel
    class(*), intent(in) :: block_threads, shared_bytes
    integer, intent(out) :: blocks
    integer, intent(out), optional :: stat
    integer(c_size_t) :: answer
    call settle(c_kernel_occupancy(kernel%handle, wide(block_threads), wide(shared_bytes), &
                                   answer), stat)
    blocks = int(answer)
  end subroutine

  subroutine aw_kernel_suggest_block(kernel, shared_bytes, shared_bytes_per_thread, block_threads, &
                                     stat)
    type(aw_kernel), intent(in) :: kernel
    class(*), intent(in) :: shared_bytes, shared_bytes_per_thread
    integer, intent(out) :: block_threads
    integer, intent(out), optional :: stat
    integer(c_size_t) :: answer
    call settle(c_kernel_suggest_block(kernel%handle, wide(shared_bytes), &
                                       wide(shared_bytes_per_thread), answer), stat)
    block_threads = int(answer)
  end subroutine

  function along_axes(counts)
    class(*), intent(in) :: counts(:)
    integer(c_size_t) :: along_axes(3)
    if (size(counts) > 3) call give_up('a grid or a block has at most three axes')
    along_axes = 0
    along_axes(:size(counts)) = all_wide(counts)
  end function

  !     call aw_launch(stream, scale, [512], [256], [aw_arg(x), aw_arg(2.0), aw_arg(n)])
  subroutine aw_launch(stream, kernel, grid, block, args, shared_bytes, stat)
    type(aw_stream), intent(in) :: stream
    type(aw_kernel), intent(in) :: kernel
    class(*), intent(in) :: grid(:), block(:)
    type(aw_argument), intent(in), optional, target :: args(:)
    class(*), intent(in), optional :: shared_bytes
    integer, intent(out), optional :: stat
    type(c_arg), allocatable :: list(:)
    type(c_shape) :: shape
    integer :: count, i
    count = 0
    if (present(args)) count = size(args)
    allocate (list(count + 1), source=c_arg(c_null_ptr, 0))
    do i = 1, count
      list(i) = c_arg(c_loc(args(i)%bits), args(i)%bytes)
    end do
    shape = c_shape(along_axes(grid), along_axes(block), wide(shared_bytes))
    call settle(c_launch(stream%handle, kernel%handle, shape, list), stat)
  end subroutine
end module
