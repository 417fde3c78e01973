# Every snippet of code in the manual compiles.
if(ANYWARP_SANITIZE)
    return()
endif()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
list(APPEND pages README.md examples/README.md)
list(TRANSFORM pages PREPEND ${PROJECT_SOURCE_DIR}/)

find_program(NVCC nvcc HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
set(tools ANYWARP=$<TARGET_FILE:anywarp_command> FC=${gfortran} NVCC=$<$<BOOL:${NVCC}>:${NVCC}>
          CPATH=${PROJECT_BINARY_DIR}/compat/cuda_hip/include)
anywarp_test(manual COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/snippets.sh ${pages} ENVIRONMENT ${tools})
anywarp_test(manual_mistakes COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.sh ENVIRONMENT ${tools})
