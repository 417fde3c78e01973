# The manual's code compiles, its links lead somewhere, and its tutorials print what they show.
if(ANYWARP_SANITIZE)
    return()
endif()

file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/docs/*.md)
list(APPEND pages README.md CONTRIBUTING.md examples/README.md)
list(TRANSFORM pages PREPEND ${PROJECT_SOURCE_DIR}/)

find_program(NVCC nvcc HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
set(tools ANYWARP=$<TARGET_FILE:anywarp_command> FC=${gfortran} NVCC=$<$<BOOL:${NVCC}>:${NVCC}>
          CPATH=${PROJECT_BINARY_DIR}/compat/cuda_hip/include)
anywarp_test(manual COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/snippets.sh ${pages} ENVIRONMENT ${tools})
anywarp_test(manual_mistakes COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.sh ENVIRONMENT ${tools})
anywarp_test(manual_links COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/links.sh ${PROJECT_SOURCE_DIR})

set(tutorial sh ${CMAKE_CURRENT_SOURCE_DIR}/tutorial.sh)
set(start ${PROJECT_SOURCE_DIR}/docs/start)
foreach(name kernel solve)
    anywarp_test(tutorial_${name} ENVIRONMENT ${tools}
        COMMAND ${tutorial} ${start}/first-${name}.md ${PROJECT_SOURCE_DIR}/examples/first_${name}.c)
endforeach()
anywarp_test(tutorial_burn COMMAND ${tutorial} ${start}/first-burn.md
             ENVIRONMENT ${tools} ANYWARP_DEVICE=cpu)
