# What only the CPU's code needs to show. With ANYWARP_DEVICE, bin/cc_volta also runs on NVIDIA.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
string(REGEX REPLACE "gfx[^,]*," "" ANYWARP_CC_TEST_TARGETS ${ANYWARP_CC_TEST_TARGETS})
cc_program(cc_volta ${here}/volta.cu)

set(ANYWARP_CC_TEST_TARGETS cpu)
cc_program(cc_strides ${here}/strides.cu)
cc_program(cc_idle ${here}/idle.cu)
foreach(level 1 3 4)
    foreach(name volta strides idle divergence exchanges)
        anywarp_test(cc_${name}_at_level_${level} COMMAND ${bin}/cc_${name}
                     ENVIRONMENT ANYWARP_DEVICE=cpu ANYWARP_CPU_LEVEL=${level})
    endforeach()
endforeach()

cc_program(cc_sanitized ${here}/faulty.cu -g -fsanitize=address)
anywarp_test(cc_sanitizer COMMAND sh ${here}/sanitizer.sh ${bin}/cc_sanitized ${here}/faulty.cu
             ENVIRONMENT ANYWARP_DEVICE=cpu)

find_program(GDB gdb)
if(GDB)
    cc_program(cc_debugged ${here}/faulty.cu -g)
    anywarp_test(cc_debugger COMMAND sh ${here}/debugger.sh ${GDB} ${bin}/cc_debugged ${here}/faulty.cu
                 ENVIRONMENT ANYWARP_DEVICE=cpu)
else()
    anywarp_skipped_test(cc_debugger "gdb")
endif()
