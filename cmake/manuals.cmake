# Man pages, made from each command's --help so that the two cannot disagree.
find_program(HELP2MAN help2man)
if(NOT HELP2MAN OR CMAKE_CROSSCOMPILING)
    message(STATUS "No man pages: they need help2man, and a command that runs here")
    return()
endif()

set(pages)
macro(anywarp_manual command summary)
    string(REPLACE " " "-" page "${command}.1")
    add_custom_command(OUTPUT ${page} DEPENDS anywarp_command VERBATIM
                       WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                       COMMAND ${HELP2MAN} --no-info --name ${summary} --source anywarp
                               --version-string ${PROJECT_VERSION}
                               --output ${PROJECT_BINARY_DIR}/${page} "./${command}")
    list(APPEND pages ${PROJECT_BINARY_DIR}/${page})
endmacro()

anywarp_manual("anywarp" "stress tests, a sparse solver and kernels for any GPU")
anywarp_manual("anywarp devices" "list the GPUs and the CPU")
anywarp_manual("anywarp cc" "compile a CUDA or HIP program for NVIDIA, AMD and the CPU")
anywarp_manual("anywarp compile" "compile kernels for many devices into one bundle")
anywarp_manual("anywarp burn" "load GPUs fully, and check every answer")
anywarp_manual("anywarp report" "merge the records of many burns")
anywarp_manual("anywarp solve" "solve a sparse symmetric system")
anywarp_manual("anywarp bench" "time anywarp beside the vendor's direct calls")

add_custom_target(anywarp_manuals ALL DEPENDS ${pages})
install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
