! Devices, memory, streams, events, kernels and graphs.
module runtime_tests
  use, intrinsic :: iso_c_binding
  use checks
  implicit none
  private
  public :: test_runtime

contains

  subroutine test_runtime()
    call test_devices()
    call test_arrays()
    call test_host_memory()
    call test_events()
    call test_kernels()
    call test_graphs()
    call test_formats()
  end subroutine

  subroutine test_devices()
    type(aw_device_info), allocatable :: list(:)
    type(aw_device_info) :: info
    type(aw_device) :: cpu
    integer(c_size_t) :: free, total
    integer :: status
    call aw_device_list(list)
    call check('the CPU is listed last', list(size(list))%id == 'cpu')
    call aw_device_open('cpu   ', cpu)
    info = aw_device_describe(cpu)
    call check('description', info%backend == AW_BACKEND_CPU .and. info%uuid == '')
    call aw_device_memory(cpu, free)
    call aw_device_memory(cpu, total_bytes=total)
    call check('memory', free > 0 .and. free <= total .and. total == info%memory_bytes)
    call check('a feature', aw_device_supports(cpu, AW_FEATURE_GRAPHS))
    call check('a missing feature', .not. aw_device_supports(cpu, AW_FEATURE_NATIVE_STREAMS))
    call aw_device_close(cpu)
    call aw_device_connect(device, cpu, status)
    call check_failure('peer', status, AW_ERROR_INVALID_ARGUMENT)
    call aw_device_open('cuda:99', cpu, status)
    call check('a missing device', status /= AW_OK .and. .not. c_associated(cpu%handle))
    call check('a status name', aw_status_name(AW_ERROR_OUT_OF_MEMORY) == 'out of memory')
    call check('the version', verify(aw_version(), '0123456789.') == 0)
  end subroutine

  subroutine test_arrays()
    integer(c_int32_t), pointer, contiguous :: a(:, :), six(:, :, :, :, :, :), inner(:)
    complex(c_double_complex), pointer, contiguous :: z(:)
    complex(c_double_complex) :: last
    integer(c_int32_t) :: host(6), i
    integer :: status
    call aw_alloc(device, a, [3_c_int64_t, 2_c_int64_t])
    call aw_alloc(device, six, [1, 2, 1, 3, 1, 1])
    call check('shapes', all(shape(a) == [3, 2]) .and. all(shape(six) == [1, 2, 1, 3, 1, 1]))
    call aw_copy(stream, a, [(i, i=1, 6)])
    call aw_fill(stream, a(2:3, 2), -1)
    call aw_copy_async(stream, six, a)
    call aw_copy(stream, host, six)
    call check('sections and ranks', all(host == [1, 2, 3, 4, -1, -1]))
    inner => a(:, 2)
    call aw_free(device, inner, status)
    call check_failure('not the start', status, AW_ERROR_INVALID_ARGUMENT)
    call aw_free(device, a)
    call aw_free(device, six)
    call check('only a free that works nullifies', associated(inner) .and. .not. associated(a))
    call aw_free(device, a)

    call aw_alloc(device, a, [0, 5])
    call check('an empty array', associated(a) .and. size(a) == 0)
    call aw_free(device, a)
    call aw_alloc(device, a, [2_c_int64_t**32, 2_c_int64_t**32], stat=status)
    call check('too large an array', status == AW_ERROR_OUT_OF_MEMORY .and. .not. associated(a))

    call aw_alloc(device, z, [2])
    call aw_copy(stream, z, [(1d0, 2d0), (3d0, 4d0)])
    call aw_copy(stream, last, z(2))
    call check('one element', abs(last - (3d0, 4d0)) <= 0)
    call aw_free(device, z)
  end subroutine

  subroutine test_host_memory()
    integer(c_int8_t), pointer, contiguous :: mapped(:)
    integer(c_int8_t), allocatable, target :: own(:)
    integer :: status
    call aw_alloc(device, mapped, [5], AW_MEMORY_MAPPED)
    call aw_fill_async(stream, mapped, 7_c_int8_t)
    call aw_device_wait(device)
    call check('mapped memory', all(mapped == 7))
    call aw_free(device, mapped)
    allocate (own(2**20))
    call aw_host_register(device, own)
    call aw_host_register(device, own(size(own):), status)
    call check_failure('registered already', status, AW_ERROR_INVALID_ARGUMENT)
    call aw_host_unregister(device, own)
  end subroutine

  subroutine test_events()
    type(aw_stream) :: other, wrapped
    type(aw_event) :: start, finish, untimed
    real(c_double) :: milliseconds
    logical :: is_reached, is_idle
    integer :: status
    call aw_stream_create(device, other, priority=-1, stat=status)
    call check_failure('priority is -1', status, AW_ERROR_INVALID_ARGUMENT)
    call aw_stream_create(device, other, priority=1)
    call aw_event_create(device, start)
    call aw_event_create(device, finish)
    call aw_event_create(device, untimed, AW_EVENT_NO_TIMING)
    call aw_event_record(start, stream)
    call aw_stream_wait_event(other, start)
    call aw_event_record(finish, other)
    call aw_event_wait(finish)
    call aw_event_query(start, is_reached)
    call aw_stream_wait(other)
    call aw_stream_query(other, is_idle)
    milliseconds = -1
    call aw_event_elapsed(start, finish, milliseconds)
    call check('events', is_reached .and. is_idle .and. milliseconds >= 0)
    call aw_event_elapsed(start, untimed, milliseconds, status)
    call check_failure('AW_EVENT_NO_TIMING', status, AW_ERROR_INVALID_ARGUMENT)
    if (aw_device_supports(device, AW_FEATURE_NATIVE_STREAMS)) then
      call aw_stream_wrap(device, aw_stream_native(other), wrapped)
      call check('a native stream', &
                 c_associated(aw_stream_native(wrapped), aw_stream_native(other)))
      call aw_stream_destroy(wrapped)
    end if
    call aw_event_destroy(start)
    call aw_event_destroy(finish)
    call aw_event_destroy(untimed)
    call aw_stream_destroy(other)
  end subroutine

  subroutine test_kernels()
    character(*), parameter :: source = '#include "base.h"'//c_new_line// &
      '__device__ long long table[3];'// &
      'struct pair { double re, im; };'// &
      '__global__ void note() { table[2] = 9; }'// &
      '__global__ void mix(long long *out, signed char a, float b, long long c, pair d) {'// &
      '    extern __shared__ long long room[];'// &
      '    room[threadIdx.y] = BASE + STEP * (blockIdx.x * 2 + threadIdx.y) + table[1];'// &
      '    out[blockIdx.x * 2 + threadIdx.y] = room[threadIdx.y] + a + b + c + d.im;'// &
      '}'
    type(aw_module) :: module
    type(aw_kernel) :: mix, note
    type(aw_header) :: header
    integer(c_int64_t), pointer, contiguous :: out(:), table(:)
    integer(c_int64_t) :: host(5)
    integer :: status, blocks, threads
    header = aw_header('base.h', '#define BASE 100000')
    call aw_module_compile(device, source, [character(4) :: 'mix', 'note'], module, &
                           headers=[header], defines=['STEP=10000'], globals=['table'])
    call aw_module_kernel(module, 'mix', mix)
    call aw_module_kernel(module, 'note', note)
    call aw_module_global(module, 'table', table)
    call aw_alloc(device, out, [5])
    call aw_fill(stream, out, 0_c_int64_t)
    call aw_fill(stream, table, 5000_c_int64_t)
    call aw_launch(stream, mix, [2], [1, 2], [aw_arg(aw_address(out(2))), aw_arg(1_c_int8_t), &
                   aw_arg(20.0), aw_arg(300_c_int64_t), aw_arg((0d0, 2d0))], shared_bytes=16)
    call aw_copy(stream, host, out)
    call check('a launch', all(host == [0, 105323, 115323, 125323, 135323]))
    call aw_launch(stream, note, [1], [1])
    call aw_copy(stream, host(:3), table)
    call check('a variable', all(host(:3) == [5000, 5000, 9]))

    call aw_launch(stream, mix, [1], [1], [aw_arg(out)], stat=status)
    call check_failure('5', status, AW_ERROR_INVALID_ARGUMENT)
    call aw_launch(stream, mix, [1], [1], [aw_arg(out), aw_arg(1_c_int8_t), aw_arg(20d0), &
                   aw_arg(300_c_int64_t), aw_arg((0d0, 2d0))], stat=status)
    call check_failure('bytes', status, AW_ERROR_INVALID_ARGUMENT)
    call aw_launch(stream, mix, [1], [1], [aw_arg(out), aw_arg(1_c_int8_t), aw_arg(20), &
                   aw_arg(300_c_int64_t), aw_arg((0d0, 2d0))], stat=status)
    call check_failure('3 is an integer', status, AW_ERROR_INVALID_ARGUMENT)
    call aw_launch(stream, mix, [1], [1], [aw_arg(out), aw_arg(1_c_int8_t), aw_arg(20.0), &
                   aw_arg(300d0), aw_arg((0d0, 2d0))], stat=status)
    call check_failure('4 is a floating-point', status, AW_ERROR_INVALID_ARGUMENT)
    call aw_kernel_suggest_block(mix, 0, 8, threads)
    call aw_kernel_occupancy(mix, threads, 8*threads, blocks)
    call check('occupancy', threads >= 32 .and. blocks >= 1)
    call aw_free(device, out)
    call aw_module_destroy(module)

    call aw_module_compile(device, 'no code', ['none'], module, name='broken.cu', stat=status)
    call check_failure('broken.cu', status, AW_ERROR_COMPILE)
    call aw_module_load_file(device, 'absent.bundle', module, status)
    call check_failure('absent.bundle', status, AW_ERROR_NOT_FOUND)
  end subroutine

  subroutine test_graphs()
    type(aw_graph) :: graph
    real(c_double), pointer, contiguous :: x(:)
    real(c_double) :: host(2)
    call aw_alloc(device, x, [2])
    call aw_copy(stream, x, [1d0, 5d0])
    call aw_capture_begin(stream)
    call aw_dscal(stream, 2, 3d0, x, 1)
    call aw_capture_end(stream, graph)
    call aw_graph_launch(stream, graph)
    call aw_graph_launch(stream, graph)
    call aw_copy(stream, host, x)
    call check('a graph', all(nint(host) == [9, 45]))
    call aw_graph_destroy(graph)
    call aw_free(device, x)
  end subroutine

  subroutine test_formats()
    type(aw_format_info) :: info
    integer(c_int8_t), pointer, contiguous :: a(:, :)
    integer(c_int32_t), pointer, contiguous :: c(:)
    integer(c_int32_t) :: host(2)
    info = aw_format_describe(AW_FORMAT_INT8)
    call check('a format', info%name == 'int8' .and. info%result_bytes == 4*info%operand_bytes)
    info = aw_format_describe(99)
    call check('no format', info%name == '')
    call check('FP64 is supported', aw_gemm_supports(device, AW_FORMAT_FP64))
    if (.not. aw_gemm_supports(device, AW_FORMAT_INT8)) return
    call aw_alloc(device, a, [3, 3])
    call aw_alloc(device, c, [2])
    call aw_copy(stream, a, int([1, 2, 3, 4, 5, 6, 7, 8, 9], c_int8_t))
    call aw_gemm(stream, AW_FORMAT_INT8, AW_TRANS, AW_NO_TRANS, 2, 1, 3, 1d0, a, 3, a(1, 3), 3, &
                 0d0, c, 2)
    call aw_copy(stream, host, c)
    call check('a product of bytes', all(host == [50, 122]))
    call aw_free(device, a)
    call aw_free(device, c)
  end subroutine
end module
