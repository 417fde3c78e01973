! The structs and functions of the C headers, but for those that come in two precisions.
module anywarp_runtime_c
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: c_device_info
    type(c_ptr) :: id, name, arch, uuid, pci_address, driver
    integer(c_int) :: backend, ordinal, warp_size, multiprocessors
    integer(c_size_t) :: memory_bytes, l2_cache_bytes, max_block_threads, max_block(3), max_grid(3)
    integer(c_size_t) :: max_axis_threads, max_shared_bytes
    logical(c_bool) :: integrated
    integer(c_int) :: clock_khz, memory_clock_khz, memory_bus_bits
    integer(c_int) :: max_block_registers, max_resident_threads, compute_mode
  end type

  type, bind(c) :: c_stream_options
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: priority
  end type

  type, bind(c) :: c_event_options
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: flags
  end type

  type, bind(c) :: c_compile_options
    integer(c_size_t) :: struct_size
    type(c_ptr) :: source, kernels, name, headers, defines, globals
    integer(c_int64_t) :: flags
  end type

  type, bind(c) :: c_shape
    integer(c_size_t) :: grid(3), block(3), shared_bytes
  end type

  type, bind(c) :: c_arg
    type(c_ptr) :: value
    integer(c_size_t) :: size
  end type

  type, bind(c) :: c_format_info
    type(c_ptr) :: name
    integer(c_size_t) :: operand_bytes, result_bytes
  end type

  type, bind(c) :: c_csr_options
    integer(c_size_t) :: struct_size
    integer(c_int64_t) :: rows, columns, nonzeros
    type(c_ptr) :: row_offsets, column_indices, values
    integer(c_int64_t) :: format, flags
  end type

  interface
    type(c_ptr) function c_device_at(index) bind(c, name='aw_device_at')
      import
      integer(c_size_t), value :: index
    end function

    integer(c_int) function c_device_open(id, device) bind(c, name='aw_device_open')
      import
      character(kind=c_char), intent(in), optional :: id(*)
      type(c_ptr), intent(out) :: device
    end function

    subroutine c_device_close(device) bind(c, name='aw_device_close')
      import
      type(c_ptr), value :: device
    end subroutine

    type(c_ptr) function c_device_describe(device) bind(c, name='aw_device_describe')
      import
      type(c_ptr), value :: device
    end function

    integer(c_int) function c_device_memory(device, free_bytes, total_bytes) &
        bind(c, name='aw_device_memory')
      import
      type(c_ptr), value :: device
      integer(c_size_t), intent(out), optional :: free_bytes, total_bytes
    end function

    integer(c_int) function c_device_wait(device) bind(c, name='aw_device_wait')
      import
      type(c_ptr), value :: device
    end function

    integer(c_int) function c_device_connect(device, peer) bind(c, name='aw_device_connect')
      import
      type(c_ptr), value :: device, peer
    end function

    integer(c_int) function c_device_supports(device, feature) bind(c, name='aw_device_supports')
      import
      type(c_ptr), value :: device
      integer(c_int), value :: feature
    end function

    integer(c_int) function c_alloc(device, kind, bytes, pointer) bind(c, name='aw_alloc')
      import
      type(c_ptr), value :: device
      integer(c_int), value :: kind
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(out) :: pointer
    end function

    integer(c_int) function c_free(device, pointer) bind(c, name='aw_free')
      import
      type(c_ptr), value :: device, pointer
    end function

    integer(c_int) function c_host_register(device, start, bytes, for_kernels) &
        bind(c, name='aw_host_register')
      import
      type(c_ptr), value :: device, start, for_kernels
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function c_host_unregister(device, start) bind(c, name='aw_host_unregister')
      import
      type(c_ptr), value :: device, start
    end function

    integer(c_int) function c_copy_async(stream, to, from, bytes) bind(c, name='aw_copy_async')
      import
      type(c_ptr), value :: stream, to, from
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function c_copy(stream, to, from, bytes) bind(c, name='aw_copy')
      import
      type(c_ptr), value :: stream, to, from
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function c_fill_async(stream, to, value, value_bytes, count) &
        bind(c, name='aw_fill_async')
      import
      type(c_ptr), value :: stream, to, value
      integer(c_size_t), value :: value_bytes, count
    end function

    integer(c_int) function c_fill(stream, to, value, value_bytes, count) &
        bind(c, name='aw_fill')
      import
      type(c_ptr), value :: stream, to, value
      integer(c_size_t), value :: value_bytes, count
    end function

    integer(c_int) function c_stream_create(device, options, stream) &
        bind(c, name='aw_stream_create')
      import
      type(c_ptr), value :: device
      type(c_stream_options), intent(in) :: options
      type(c_ptr), intent(out) :: stream
    end function

    subroutine c_stream_destroy(stream) bind(c, name='aw_stream_destroy')
      import
      type(c_ptr), value :: stream
    end subroutine

    integer(c_int) function c_stream_wrap(device, native, stream) bind(c, name='aw_stream_wrap')
      import
      type(c_ptr), value :: device, native
      type(c_ptr), intent(out) :: stream
    end function

    type(c_ptr) function c_stream_native(stream) bind(c, name='aw_stream_native')
      import
      type(c_ptr), value :: stream
    end function

    integer(c_int) function c_stream_wait(stream) bind(c, name='aw_stream_wait')
      import
      type(c_ptr), value :: stream
    end function

    integer(c_int) function c_stream_query(stream, done) bind(c, name='aw_stream_query')
      import
      type(c_ptr), value :: stream
      logical(c_bool), intent(out) :: done
    end function

    integer(c_int) function c_event_create(device, options, event) bind(c, name='aw_event_create')
      import
      type(c_ptr), value :: device
      type(c_event_options), intent(in) :: options
      type(c_ptr), intent(out) :: event
    end function

    subroutine c_event_destroy(event) bind(c, name='aw_event_destroy')
      import
      type(c_ptr), value :: event
    end subroutine

    integer(c_int) function c_event_record(event, stream) bind(c, name='aw_event_record')
      import
      type(c_ptr), value :: event, stream
    end function

    integer(c_int) function c_stream_wait_event(stream, event) bind(c, name='aw_stream_wait_event')
      import
      type(c_ptr), value :: stream, event
    end function

    integer(c_int) function c_event_wait(event) bind(c, name='aw_event_wait')
      import
      type(c_ptr), value :: event
    end function

    integer(c_int) function c_event_query(event, done) bind(c, name='aw_event_query')
      import
      type(c_ptr), value :: event
      logical(c_bool), intent(out) :: done
    end function

    integer(c_int) function c_event_elapsed(start, end, milliseconds) &
        bind(c, name='aw_event_elapsed')
      import
      type(c_ptr), value :: start, end
      real(c_double), intent(out) :: milliseconds
    end function

    integer(c_int) function c_capture_begin(stream) bind(c, name='aw_capture_begin')
      import
      type(c_ptr), value :: stream
    end function

    integer(c_int) function c_capture_end(stream, graph) bind(c, name='aw_capture_end')
      import
      type(c_ptr), value :: stream
      type(c_ptr), intent(out) :: graph
    end function

    integer(c_int) function c_graph_launch(stream, graph) bind(c, name='aw_graph_launch')
      import
      type(c_ptr), value :: stream, graph
    end function

    subroutine c_graph_destroy(graph) bind(c, name='aw_graph_destroy')
      import
      type(c_ptr), value :: graph
    end subroutine

    integer(c_int) function c_module_compile(device, options, module) &
        bind(c, name='aw_module_compile')
      import
      type(c_ptr), value :: device
      type(c_compile_options), intent(in) :: options
      type(c_ptr), intent(out) :: module
    end function

    integer(c_int) function c_module_load_file(device, path, module) &
        bind(c, name='aw_module_load_file')
      import
      type(c_ptr), value :: device
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: module
    end function

    subroutine c_module_destroy(module) bind(c, name='aw_module_destroy')
      import
      type(c_ptr), value :: module
    end subroutine

    integer(c_int) function c_module_kernel(module, name, kernel) bind(c, name='aw_module_kernel')
      import
      type(c_ptr), value :: module
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: kernel
    end function

    integer(c_int) function c_module_global(module, name, pointer, bytes) &
        bind(c, name='aw_module_global')
      import
      type(c_ptr), value :: module
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: pointer
      integer(c_size_t), intent(out) :: bytes
    end function

    integer(c_int) function c_kernel_occupancy(kernel, block_threads, shared_bytes, blocks) &
        bind(c, name='aw_kernel_occupancy')
      import
      type(c_ptr), value :: kernel
      integer(c_size_t), value :: block_threads, shared_bytes
      integer(c_size_t), intent(out) :: blocks
    end function

    integer(c_int) function c_kernel_suggest_block(kernel, shared_bytes, shared_bytes_per_thread, &
        block_threads) bind(c, name='aw_kernel_suggest_block')
      import
      type(c_ptr), value :: kernel
      integer(c_size_t), value :: shared_bytes, shared_bytes_per_thread
      integer(c_size_t), intent(out) :: block_threads
    end function

    integer(c_int) function c_launch(stream, kernel, shape, args) bind(c, name='aw_launch')
      import
      type(c_ptr), value :: stream, kernel
      type(c_shape), intent(in) :: shape
      type(c_arg), intent(in) :: args(*)
    end function

    type(c_ptr) function c_format_describe(format) bind(c, name='aw_format_describe')
      import
      integer(c_int), value :: format
    end function

    integer(c_int) function c_gemm_supports(device, format) bind(c, name='aw_gemm_supports')
      import
      type(c_ptr), value :: device
      integer(c_int), value :: format
    end function

    integer(c_int) function c_gemm(stream, format, trans_a, trans_b, m, n, k, alpha, a, lda, b, &
        ldb, beta, c, ldc) bind(c, name='aw_gemm')
      import
      type(c_ptr), value :: stream, a, b, c
      integer(c_int), value :: format, trans_a, trans_b
      integer(c_int64_t), value :: m, n, k, lda, ldb, ldc
      real(c_double), value :: alpha, beta
    end function

    integer(c_int) function c_csr_create(stream, options, matrix) bind(c, name='aw_csr_create')
      import
      type(c_ptr), value :: stream
      type(c_csr_options), intent(in) :: options
      type(c_ptr), intent(out) :: matrix
    end function

    subroutine c_csr_destroy(matrix) bind(c, name='aw_csr_destroy')
      import
      type(c_ptr), value :: matrix
    end subroutine
  end interface
end module
