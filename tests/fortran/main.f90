! Runs on any device, a real GPU too. With an argument, it makes that one of stops.sh's mistakes.
program main
  use checks
  use runtime_tests, only: test_runtime
  use solver_tests, only: test_solver, misuse_solver
  use double_tests, only: test_doubles => test_routines
  use float_tests, only: test_floats => test_routines
  implicit none
  character(16) :: mistake
  real, pointer, contiguous :: x(:)
  real :: host(4) = 0

  call aw_device_open('', device)
  call aw_stream_create(device, stream)
  call aw_alloc(device, x, [2])
  call get_command_argument(1, mistake)
  select case (mistake)
  case ('no-stat'); call aw_spotrf(stream, 'L', 2, x, 1)
  case ('strided'); call aw_copy(stream, x, host(::2))
  case ('uneven'); call aw_copy(stream, x, host)
  case ('real-size'); call aw_sscal(stream, 2.0, 1.0, x, 1)
  case ('rank'); call aw_alloc(device, x, [2, 2])
  case ('precision', 'vectors', 'values'); call misuse_solver(mistake)
  case ('solver'); call test_solver()
  case default
    call test_runtime()
    call test_doubles()
    call test_floats()
  end select
  call aw_stream_destroy(stream)
  call aw_device_close(device)
  print '(i0, a, i0, a)', passed, ' checks passed, ', failed, ' failed'
  if (failed > 0) error stop 1
end program
