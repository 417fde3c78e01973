# Random kernels must give the same bits on the CPU and on AMD's machine code.
set(count 36)
add_executable(generate_kernels generate.c)
add_custom_command(OUTPUT kernels.cu COMMAND generate_kernels 1 ${count} >kernels.cu
                   DEPENDS generate_kernels)
cc_program(cc_differential ${CMAKE_CURRENT_BINARY_DIR}/kernels.cu -w -I${CMAKE_CURRENT_SOURCE_DIR})
cc_amd_test(cc_differential ${CMAKE_CURRENT_SOURCE_DIR}/compare.sh
            ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cc_differential ${count})
