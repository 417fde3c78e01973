# The tests of a build for Windows. They run under Wine, which CMAKE_CROSSCOMPILING_EMULATOR names.

# Wine has no C++ compiler, so this g++.exe passes its work to the cross-compiler outside.
find_program(CROSS_CXX x86_64-w64-mingw32-g++ REQUIRED)
add_executable(compiler_for_wine compiler/compiler.c)
target_compile_definitions(compiler_for_wine PRIVATE CROSS_CXX="${CROSS_CXX}")
target_link_libraries(compiler_for_wine PRIVATE helper_base)
set_target_properties(compiler_for_wine PROPERTIES OUTPUT_NAME g++
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/compiler)

set(mocks ${PROJECT_BINARY_DIR}/tests/hip_mock)
set(over_hip_6 ANYWARP_LIBRARY_PATH=${mocks}/6 ANYWARP_CACHE_DIR=${mocks}/6/cache)
set(over_hip_7 ANYWARP_LIBRARY_PATH=${mocks}/7 ANYWARP_CACHE_DIR=${mocks}/7/cache)

anywarp_test_program(windows_tests)
anywarp_test(windows_system COMMAND windows_tests file_*|module_*|search_*|worker_*)
anywarp_test(windows_commands COMMAND windows_tests command_* ENVIRONMENT ${over_hip_7})
anywarp_test(windows_hip_6 COMMAND windows_tests hip_* ENVIRONMENT ${over_hip_6})
anywarp_test(windows_hip_7 COMMAND windows_tests hip_* ENVIRONMENT ${over_hip_7})
anywarp_test(windows_runtime_alone COMMAND windows_tests missing_companions_*)
anywarp_test(windows_mixed_releases COMMAND windows_tests missing_blas_*)

# A part of the conformance suite.
set(parts main memory stream launch)
list(TRANSFORM parts REPLACE ".+" "../conformance/\\0.c")
add_executable(windows_conformance ${parts})
target_link_libraries(windows_conformance PRIVATE test_support)
set(runtime "memory_*|stream_*|event_*")
anywarp_test(windows_cpu COMMAND windows_conformance --device cpu
             "${runtime}|kernel_*_loses_the_device|kernel_gets_all_*")
foreach(major 6 7)
    anywarp_test(windows_hip_${major}_runtime COMMAND windows_conformance --device hip:0
                 --exclusive ${runtime} ENVIRONMENT ${over_hip_${major}})
endforeach()

add_executable(square_with_dll ${PROJECT_SOURCE_DIR}/examples/square.c)
target_link_libraries(square_with_dll PRIVATE anywarp::anywarp)
anywarp_test(square_with_dll COMMAND square_with_dll)

foreach(name memory graphs kernels)
    add_executable(compat_${name}_with_dll ../cuda_hip/programs/${name}.c)
    target_link_libraries(compat_${name}_with_dll PRIVATE anywarp::compat)
    anywarp_test(compat_${name}_with_dll COMMAND compat_${name}_with_dll)
endforeach()

anywarp_test(windows_exports COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh ${CMAKE_OBJDUMP}
             ${CMAKE_NM} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
