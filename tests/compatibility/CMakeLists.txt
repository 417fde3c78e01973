# The installed shared libraries, against the records of their ABI in this folder.
if(ANYWARP_SANITIZE)
    return()
endif()

add_custom_target(record_abi)

# anywarp_abi(TARGET HEADERS...), where a header is a path or a pattern from the project's root.
function(anywarp_abi target)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE patterns)
    file(GLOB headers CONFIGURE_DEPENDS ${patterns})
    set(folders $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
    set(script ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER} CPATH=$<JOIN:${folders},:>
               sh ${CMAKE_CURRENT_SOURCE_DIR}/abi.sh)
    set(files ${CMAKE_CURRENT_SOURCE_DIR}/lib$<TARGET_FILE_BASE_NAME:${target}>.abi
              $<TARGET_FILE:${target}> ${headers})
    anywarp_test(compatibility_${target} COMMAND ${script} check ${files})
    add_custom_target(record_${target} COMMAND ${script} record ${files} DEPENDS ${target} VERBATIM)
    add_dependencies(record_abi record_${target})
endfunction()

anywarp_abi(anywarp include/anywarp/*.h)
anywarp_abi(anywarp_simple_gpu compat/simple_gpu/include/*.h)

anywarp_test(compatibility_rules COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/rules.sh)
