# A host program that uses the CUDA runtime, where the toolkit is installed.
find_path(CUDA_RUNTIME_INCLUDE_DIR cuda_runtime_api.h
          HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
find_library(CUDA_RUNTIME_ARCHIVE libcudart_static.a
             HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES lib64 lib)
if(CUDA_RUNTIME_INCLUDE_DIR AND CUDA_RUNTIME_ARCHIVE)
    anywarp_test_program(anywarp-interop)
    target_include_directories(anywarp-interop SYSTEM PRIVATE ${CUDA_RUNTIME_INCLUDE_DIR})
    target_link_libraries(anywarp-interop PRIVATE ${CUDA_RUNTIME_ARCHIVE} rt)
    anywarp_test(interop COMMAND anywarp-interop)
else()
    anywarp_skipped_test(interop "the CUDA toolkit's runtime library")
endif()
