# anywarp_embed_file(TARGET SYMBOL FILE [DEPENDS...]) puts a file's bytes into a target, as
#
#     extern const char SYMBOL[];       /* with a NUL after the end */
#     extern const size_t SYMBOL_size;
#
# Run as a script, this file writes that C source.
if(CMAKE_SCRIPT_MODE_FILE AND DEFINED EMBED_SYMBOL)
    file(READ "${EMBED_INPUT}" hex HEX)
    string(REPEAT ".." 24 line)
    string(REGEX REPLACE "(${line})" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${hex}")
    file(WRITE "${EMBED_OUTPUT}"
         "#include <stddef.h>\n"
         "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
         "extern const char ${EMBED_SYMBOL}[];\nextern const size_t ${EMBED_SYMBOL}_size;\n"
         "const char ${EMBED_SYMBOL}[] = {\n${bytes}0};\n"
         "const size_t ${EMBED_SYMBOL}_size = sizeof ${EMBED_SYMBOL} - 1;\n"
         "#ifdef __cplusplus\n}\n#endif\n")
    return()
endif()

function(anywarp_embed_file target symbol file)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}/${symbol}.c)
    if(NOT C IN_LIST languages)
        string(APPEND output pp)
    endif()
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DEMBED_SYMBOL=${symbol} -DEMBED_INPUT=${file}
                -DEMBED_OUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${file} ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Embedding ${symbol}"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()

# anywarp_embed_kernels(TARGET [FOLDER]) embeds every kernel file below the folder, by default the
# current one: gemm.cu as gemm_cu, and lanes.cuh as lanes_cuh.
function(anywarp_embed_kernels target)
    get_filename_component(folder ./${ARGN} ABSOLUTE)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cu ${folder}/*.cuh)
    foreach(file IN LISTS files)
        get_filename_component(name ${file} NAME)
        string(MAKE_C_IDENTIFIER ${name} symbol)
        anywarp_embed_file(${target} ${symbol} ${file})
    endforeach()
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)
