  ! aw_alloc, aw_free and aw_arg for one type of element and one rank.

  subroutine ALLOC_OF_RANK(device, array, extents, memory, stat)
    type(aw_device), intent(in) :: device
    ELEMENT, pointer, contiguous, intent(out) :: array DIMENSIONS
    class(*), intent(in) :: extents(:)
    integer, intent(in), optional :: memory
    integer, intent(out), optional :: stat
    integer(c_int64_t) :: counts(rank(array))
    type(c_ptr) :: address
    call reserve(device, extents, memory, counts, address, stat)
    array => null()
    if (c_associated(address)) call c_f_pointer(address, array, counts)
  end subroutine

  subroutine FREE_OF_RANK(device, array, stat)
    type(aw_device), intent(in) :: device
    ELEMENT, pointer, contiguous, intent(inout) :: array DIMENSIONS
    integer, intent(out), optional :: stat
    integer(c_int) :: status
    status = AW_OK
    if (associated(array)) status = c_free(device%handle, c_loc(array))
    if (status /= AW_ERROR_INVALID_ARGUMENT) array => null()
    call settle(status, stat)
  end subroutine

  type(aw_argument) function ARG_OF_RANK(array) result(argument)
    ELEMENT, intent(in), target :: array DIMENSIONS
    type(c_ptr) :: address
    address = address_of(array)
    argument%bits(1) = transfer(address, argument%bits(1))
    argument%bytes = c_sizeof(address) + type_note(aw_pointer(address))
  end function

#undef ARG_OF_RANK
#undef ALLOC_OF_RANK
#undef FREE_OF_RANK
#undef DIMENSIONS
