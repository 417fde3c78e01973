! device.h, and the part of memory.h that takes arrays of any type alike.
module anywarp_devices
  use anywarp_base
  use anywarp_runtime_c
  implicit none
  private
  public :: aw_device_list, aw_device_open, aw_device_close, aw_device_describe, aw_device_memory, &
            aw_device_wait, aw_device_connect, aw_device_supports, aw_host_unregister

  type, public :: aw_device_info
    character(:), allocatable :: id, name, arch, uuid, pci_address, driver
    integer :: backend, ordinal, warp_size, multiprocessors
    integer(c_int64_t) :: memory_bytes, l2_cache_bytes, max_block_threads, max_block(3), max_grid(3)
    integer(c_int64_t) :: max_axis_threads, max_shared_bytes
    logical :: integrated
    integer :: clock_khz = 0, memory_clock_khz = 0, memory_bus_bits = 0
    integer :: max_block_registers = 0, max_resident_threads = 0, compute_mode = 0
  end type

contains

  subroutine read_info(address, info)
    type(c_ptr), intent(in) :: address
    type(aw_device_info), intent(out) :: info
    type(c_device_info), pointer :: c
    call c_f_pointer(address, c)
    call from_c(c%id, info%id)
    call from_c(c%name, info%name)
    call from_c(c%arch, info%arch)
    call from_c(c%uuid, info%uuid)
    call from_c(c%pci_address, info%pci_address)
    call from_c(c%driver, info%driver)
    info%backend = c%backend
    info%ordinal = c%ordinal
    info%warp_size = c%warp_size
    info%multiprocessors = c%multiprocessors
    info%memory_bytes = c%memory_bytes
    info%l2_cache_bytes = c%l2_cache_bytes
    info%max_block_threads = c%max_block_threads
    info%max_block = c%max_block
    info%max_grid = c%max_grid
    info%max_axis_threads = c%max_axis_threads
    info%max_shared_bytes = c%max_shared_bytes
    info%integrated = c%integrated
    info%clock_khz = c%clock_khz
    info%memory_clock_khz = c%memory_clock_khz
    info%memory_bus_bits = c%memory_bus_bits
    info%max_block_registers = c%max_block_registers
    info%max_resident_threads = c%max_resident_threads
    info%compute_mode = c%compute_mode
  end subroutine

  ! All that aw_device_at gives.
  subroutine aw_device_list(devices)
    type(aw_device_info), allocatable, intent(out) :: devices(:)
    integer(c_size_t) :: count, i
    count = 0
    do while (c_associated(c_device_at(count)))
      count = count + 1
    end do
    allocate (devices(count))
    do i = 1, count
      call read_info(c_device_at(i - 1), devices(i))
    end do
  end subroutine

  ! A blank `id` means $ANYWARP_DEVICE, or else the best device.
  subroutine aw_device_open(id, device, stat)
    character(*), intent(in) :: id
    type(aw_device), intent(out) :: device
    integer, intent(out), optional :: stat
    if (id == '') then
      call settle(c_device_open(device=device%handle), stat)
    else
      call settle(c_device_open(to_c(id), device%handle), stat)
    end if
  end subroutine

  subroutine aw_device_close(device)
    type(aw_device), intent(inout) :: device
    call c_device_close(device%handle)
    device = aw_device()
  end subroutine

  type(aw_device_info) function aw_device_describe(device) result(info)
    type(aw_device), intent(in) :: device
    if (.not. c_associated(device%handle)) call give_up('the device is not open')
    call read_info(c_device_describe(device%handle), info)
  end function

  subroutine aw_device_memory(device, free_bytes, total_bytes, stat)
    type(aw_device), intent(in) :: device
    integer(c_size_t), intent(out), optional :: free_bytes, total_bytes
    integer, intent(out), optional :: stat
    call settle(c_device_memory(device%handle, free_bytes, total_bytes), stat)
  end subroutine

  subroutine aw_device_wait(device, stat)
    type(aw_device), intent(in) :: device
    integer, intent(out), optional :: stat
    call settle(c_device_wait(device%handle), stat)
  end subroutine

  subroutine aw_device_connect(device, peer, stat)
    type(aw_device), intent(in) :: device, peer
    integer, intent(out), optional :: stat
    call settle(c_device_connect(device%handle, peer%handle), stat)
  end subroutine

  logical function aw_device_supports(device, feature)
    type(aw_device), intent(in) :: device
    integer, intent(in) :: feature
    aw_device_supports = c_device_supports(device%handle, int(feature, c_int)) == AW_OK
  end function

  subroutine aw_host_unregister(device, array, stat)
    type(aw_device), intent(in) :: device
    type(*), intent(in), target :: array(..)
    integer, intent(out), optional :: stat
    call settle(c_host_unregister(device%handle, address_of(array)), stat)
  end subroutine
end module
