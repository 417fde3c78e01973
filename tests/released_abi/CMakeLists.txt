# The installed shared libraries, against the records of their ABI in this folder.
if(ANYWARP_SANITIZE)
    return()
endif()

add_custom_target(record_abi)

# anywarp_abi(TARGET HEADERS...), where a header is a path or a pattern.
function(anywarp_abi target)
    file(GLOB headers CONFIGURE_DEPENDS ${ARGN})
    set(folders $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
    set(script ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER} CPATH=$<JOIN:${folders},:>
               sh ${CMAKE_CURRENT_SOURCE_DIR}/abi.sh)
    set(files ${CMAKE_CURRENT_SOURCE_DIR}/lib$<TARGET_FILE_BASE_NAME:${target}>.abi
              $<TARGET_FILE:${target}> ${headers})
    anywarp_test(released_abi_${target} COMMAND ${script} check ${files})
    add_custom_target(record_${target} COMMAND ${script} record ${files} DEPENDS ${target} VERBATIM)
    add_dependencies(record_abi record_${target})
endfunction()

anywarp_abi(anywarp ${PROJECT_SOURCE_DIR}/include/anywarp/*.h)
anywarp_abi(anywarp_simple_gpu ${PROJECT_SOURCE_DIR}/compat/simple_gpu/include/*.h)
anywarp_abi(anywarp_compat ${PROJECT_BINARY_DIR}/compat/cuda_hip/include/parts/*.h)

anywarp_test(released_abi_rules COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/rules.sh)
