# The sanitizers' run-time library may be another compiler's than gfortran's.
if(NOT gfortran OR ANYWARP_SANITIZE)
    return()
endif()

add_compile_options(-std=f2018 -fimplicit-none)
add_library(fortran_module STATIC ${PROJECT_SOURCE_DIR}/bindings/fortran/anywarp.F90)
target_link_libraries(fortran_module PUBLIC anywarp::anywarp_static)

add_executable(fit ${PROJECT_SOURCE_DIR}/examples/fortran/fit.f90)
add_executable(fortran_tests checks.f90 runtime.f90 routines.F90 solver.f90 main.f90)
target_link_libraries(fit PRIVATE fortran_module)
target_link_libraries(fortran_tests PRIVATE fortran_module)

anywarp_test(fortran_example COMMAND fit)
anywarp_test(fortran COMMAND fortran_tests)
anywarp_test(fortran_solver COMMAND fortran_tests solver)
anywarp_test(fortran_stops COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/stops.sh
                                      $<TARGET_FILE:fortran_tests>)
anywarp_test(fortran_matches_c COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/matches_c.sh
                                          ${PROJECT_SOURCE_DIR} ${gfortran})

# Here the host must not touch device memory, as on a real GPU.
add_dependencies(fortran_tests hip_mocks)
set(mocks ${PROJECT_BINARY_DIR}/tests/hip_mock/7)
anywarp_test(fortran_on_hip COMMAND fortran_tests
             ENVIRONMENT ANYWARP_LIBRARY_PATH=${mocks} ANYWARP_CACHE_DIR=${mocks}/cache
                         ANYWARP_DEVICE=hip OPENBLAS_NUM_THREADS=1)
