! Device arrays of one type of element. Each is a contiguous pointer, whose shape the host may ask
! for, but whose elements it may touch only if the memory's kind allows.
  use anywarp_base
  use anywarp_constants
  use anywarp_kernels, only: aw_argument
  use anywarp_runtime_c
  implicit none
  private
  public :: aw_alloc, aw_free, aw_host_register, aw_copy, aw_copy_async, aw_fill, aw_fill_async, &
            aw_arg, aw_module_global

  interface aw_alloc
    module procedure alloc_1, alloc_2, alloc_3, alloc_4, alloc_5, alloc_6
  end interface
  interface aw_free
    module procedure free_1, free_2, free_3, free_4, free_5, free_6
  end interface
  interface aw_host_register
    module procedure host_register
  end interface
  interface aw_copy
    module procedure copy
  end interface
  interface aw_copy_async
    module procedure copy_async
  end interface
  interface aw_fill
    module procedure fill
  end interface
  interface aw_fill_async
    module procedure fill_async
  end interface
  interface aw_arg
    module procedure scalar_arg, arg_1, arg_2, arg_3, arg_4, arg_5, arg_6
  end interface
  interface aw_module_global
    module procedure module_global
  end interface

  ELEMENT :: sample
  integer(c_size_t), parameter :: element_bytes = storage_size(sample)/8

contains

  subroutine reserve(device, extents, memory, counts, address, stat)
    type(aw_device), intent(in) :: device
    class(*), intent(in) :: extents(:)
    integer, intent(in), optional :: memory
    integer(c_int64_t), intent(out) :: counts(:)
    type(c_ptr), intent(out) :: address
    integer, intent(out), optional :: stat
    integer(c_size_t) :: bytes
    integer(c_int) :: memory_kind
    if (size(extents) /= size(counts)) call give_up('there is not one extent for each dimension')
    memory_kind = AW_MEMORY_DEVICE
    if (present(memory)) memory_kind = int(memory, c_int)
    counts = max(all_wide(extents), 0_c_int64_t)
    ! An empty array has an address too. A size that would overflow is left for C to refuse.
    bytes = huge(bytes)
    if (product(real(counts, c_double)) < 2d0**56) &
      bytes = max(product(counts), 1_c_int64_t)*element_bytes
    call settle(c_alloc(device%handle, memory_kind, bytes, address), stat)
  end subroutine

#define ALLOC_OF_RANK alloc_1
#define FREE_OF_RANK free_1
#define ARG_OF_RANK arg_1
#define DIMENSIONS (:)
#include "one_rank.inc"
#define ALLOC_OF_RANK alloc_2
#define FREE_OF_RANK free_2
#define ARG_OF_RANK arg_2
#define DIMENSIONS (:, :)
#include "one_rank.inc"
#define ALLOC_OF_RANK alloc_3
#define FREE_OF_RANK free_3
#define ARG_OF_RANK arg_3
#define DIMENSIONS (:, :, :)
#include "one_rank.inc"
#define ALLOC_OF_RANK alloc_4
#define FREE_OF_RANK free_4
#define ARG_OF_RANK arg_4
#define DIMENSIONS (:, :, :, :)
#include "one_rank.inc"
#define ALLOC_OF_RANK alloc_5
#define FREE_OF_RANK free_5
#define ARG_OF_RANK arg_5
#define DIMENSIONS (:, :, :, :, :)
#include "one_rank.inc"
#define ALLOC_OF_RANK alloc_6
#define FREE_OF_RANK free_6
#define ARG_OF_RANK arg_6
#define DIMENSIONS (:, :, :, :, :, :)
#include "one_rank.inc"

  subroutine host_register(device, array, stat)
    type(aw_device), intent(in) :: device
    ELEMENT, intent(in), target :: array(..)
    integer, intent(out), optional :: stat
    call settle(c_host_register(device%handle, address_of(array), &
                                size(array, kind=c_size_t)*element_bytes, c_null_ptr), stat)
  end subroutine

  integer(c_size_t) function bytes_to_copy(to, from)
    ELEMENT, intent(in) :: to(..), from(..)
    if (size(to, kind=c_size_t) /= size(from, kind=c_size_t)) &
      call give_up('the two arrays of a copy differ in size')
    bytes_to_copy = size(to, kind=c_size_t)*element_bytes
  end function

  subroutine copy(stream, to, from, stat)
    type(aw_stream), intent(in) :: stream
    ELEMENT, intent(inout), target :: to(..)
    ELEMENT, intent(in), target :: from(..)
    integer, intent(out), optional :: stat
    call settle(c_copy(stream%handle, address_of(to), address_of(from), bytes_to_copy(to, from)), &
                stat)
  end subroutine

  subroutine copy_async(stream, to, from, stat)
    type(aw_stream), intent(in) :: stream
    ELEMENT, intent(inout), target, asynchronous :: to(..)
    ELEMENT, intent(in), target, asynchronous :: from(..)
    integer, intent(out), optional :: stat
    call settle(c_copy_async(stream%handle, address_of(to), address_of(from), &
                             bytes_to_copy(to, from)), stat)
  end subroutine

  subroutine fill(stream, to, value, stat)
    type(aw_stream), intent(in) :: stream
    ELEMENT, intent(inout), target :: to(..)
    ELEMENT, intent(in), target :: value
    integer, intent(out), optional :: stat
    call settle(c_fill(stream%handle, address_of(to), c_loc(value), element_bytes, &
                       size(to, kind=c_size_t)), stat)
  end subroutine

  subroutine fill_async(stream, to, value, stat)
    type(aw_stream), intent(in) :: stream
    ELEMENT, intent(inout), target, asynchronous :: to(..)
    ELEMENT, intent(in), target :: value
    integer, intent(out), optional :: stat
    call settle(c_fill_async(stream%handle, address_of(to), c_loc(value), element_bytes, &
                             size(to, kind=c_size_t)), stat)
  end subroutine

  type(aw_argument) function scalar_arg(value) result(argument)
    ELEMENT, intent(in) :: value
    integer(c_int8_t), parameter :: padding(40) = 0
    argument%bits = transfer([transfer(value, padding), padding], argument%bits, &
                             size(argument%bits))
    argument%bytes = element_bytes + type_note(value)
  end function

  ! A variable of the module, as a device array of as many elements as it holds.
  subroutine module_global(module, name, array, stat)
    type(aw_module), intent(in) :: module
    character(*), intent(in) :: name
    ELEMENT, pointer, contiguous, intent(out) :: array(:)
    integer, intent(out), optional :: stat
    type(c_ptr) :: address
    integer(c_size_t) :: bytes
    call settle(c_module_global(module%handle, to_c(name), address, bytes), stat)
    array => null()
    if (c_associated(address)) call c_f_pointer(address, array, [bytes/element_bytes])
  end subroutine

#undef ELEMENT
