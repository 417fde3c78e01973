# A host program that uses the CUDA runtime, where the toolkit is installed.
find_path(CUDA_RUNTIME_INCLUDE_DIR cuda_runtime_api.h
          HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
find_library(CUDA_RUNTIME_ARCHIVE libcudart_static.a
             HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES lib64 lib)
if(CUDA_RUNTIME_INCLUDE_DIR AND CUDA_RUNTIME_ARCHIVE)
    anywarp_test_program(interop_tests)
    set_source_files_properties(cuda_runtime.c PROPERTIES COMPILE_OPTIONS "-isystem;${CUDA_RUNTIME_INCLUDE_DIR}")
    set_source_files_properties(through_compat.c PROPERTIES
                                INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/compat/cuda_hip/include)
    target_link_libraries(interop_tests PRIVATE $<TARGET_FILE:anywarp_compat_static> anywarp_internal
                                                  ${CUDA_RUNTIME_ARCHIVE} rt)
    add_dependencies(interop_tests anywarp_compat_static)
    anywarp_test(interop COMMAND interop_tests)
else()
    anywarp_skipped_test(interop "the CUDA toolkit's runtime library")
endif()
