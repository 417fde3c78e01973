! Handles, statuses, and turning Fortran's values into C's.
module anywarp_base
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use anywarp_constants, only: AW_OK
  implicit none

  ! Each `handle` is the C pointer, for a program that is partly in C.
  type :: aw_device
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: aw_stream
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: aw_event
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: aw_graph
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: aw_module
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: aw_kernel
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: aw_csr
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! An address as data. A bare c_ptr will not do, since gfortran ignores its rank in generic calls.
  type :: aw_pointer
    type(c_ptr) :: address
  end type

  interface
    type(c_ptr) function c_last_error() bind(c, name='aw_last_error')
      import
    end function

    type(c_ptr) function c_status_name(status) bind(c, name='aw_status_name')
      import
      integer(c_int), value :: status
    end function

    type(c_ptr) function c_version() bind(c, name='aw_version')
      import
    end function

    pure integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  function aw_last_error() result(text)
    character(:), allocatable :: text
    call from_c(c_last_error(), text)
  end function

  function aw_status_name(status) result(text)
    integer, intent(in) :: status
    character(:), allocatable :: text
    call from_c(c_status_name(int(status, c_int)), text)
  end function

  function aw_version() result(text)
    character(:), allocatable :: text
    call from_c(c_version(), text)
  end function

  ! Where an array or an element is, for a batch's list or for a kernel.
  type(aw_pointer) function aw_address(array)
    type(*), intent(in), target :: array(..)
    aw_address%address = address_of(array)
  end function

  type(c_ptr) function address_of(array)
    type(*), intent(in), target :: array(..)
    if (rank(array) > 0) then
      if (.not. is_contiguous(array)) call give_up('an array is not contiguous')
    end if
    address_of = c_loc(array)
  end function

  subroutine give_up(message)
    character(*), intent(in) :: message
    write (error_unit, '(2a)') 'anywarp: ', message
    flush (error_unit)
    error stop 1
  end subroutine

  subroutine settle(status, stat)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    character(:), allocatable :: cause
    if (present(stat)) then
      stat = status
    else if (status /= AW_OK) then
      call from_c(c_last_error(), cause)
      call give_up(cause)
    end if
  end subroutine

  ! Not a function: gfortran keeps the length of a function's string in a static variable, which
  ! threads would share.
  subroutine from_c(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(address, letters, [strlen(address)])
    allocate (character(size(letters)) :: text)
    text(:) = transfer(letters, text)
  end subroutine

  pure function to_c(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: to_c
    to_c = trim(text)//c_null_char
  end function

  ! One that is absent is 0, which is C's default for every option.
  integer(c_int64_t) function wide(number)
    class(*), intent(in), optional :: number
    wide = 0
    if (.not. present(number)) return
    select type (number)
    type is (integer(c_int64_t)); wide = number
    type is (integer(c_int32_t)); wide = number
    type is (integer(c_int16_t)); wide = number
    type is (integer(c_int8_t)); wide = number
    class default; call give_up('a size is not an integer')
    end select
  end function

  function all_wide(numbers)
    class(*), intent(in) :: numbers(:)
    integer(c_int64_t) :: all_wide(size(numbers))
    integer :: i
    do i = 1, size(numbers)
      all_wide(i) = wide(numbers(i))
    end do
  end function

  ! What AW_ARGS in kernel.h adds to a value's size, so that a launch can check its type.
  integer(c_size_t) function type_note(value)
    class(*), intent(in) :: value
    integer(c_size_t), parameter :: unchecked = 0, an_integer = 1, a_pointer = 5, a_float = 8
    select type (value)
    type is (real(c_float))
      type_note = a_float
    type is (real(c_double))
      type_note = a_float
    type is (complex(c_float_complex))
      type_note = unchecked
    type is (complex(c_double_complex))
      type_note = unchecked
    type is (aw_pointer)
      type_note = a_pointer
    class default
      type_note = an_integer
    end select
    type_note = ishft(type_note, 56)
  end function
end module
