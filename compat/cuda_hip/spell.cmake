# Makes the headers of both spellings from list/, where each name is written once.
#
# The list is C in CUDA's spelling. Its names get the prefix aw_, so that no symbol is a vendor's,
# and each spelling is a header of macros for those. In the list:
#
#   - HIP's name follows from CUDA's by `hip_rules`. "// HIP: a b" gives other names to the line's
#     first new name, and "// HIP: -" gives it none.
#   - Where HIP's function differs, the list declares that too, under HIP's name.
#   - What lies between <real> and </real> is made twice: {S} is S or D, and {real} float or double.
#   - A status may have its description in a comment: // "out of memory"

set(hip_rules
    ^cudaDevAttr=hipDeviceAttribute ^cuda=hip ^cublas=hipblas ^cusolver=hipsolver
    ^cusparse=hipsparse ^nvrtc=hiprtc ^CUBLAS=HIPBLAS ^CUSOLVER=HIPSOLVER ^CUSPARSE=HIPSPARSE
    ^NVRTC=HIPRTC ^CUDA_R_=HIP_R_ ^CUDA_C_=HIP_C_ ^CU_FUNC=HIP_FUNC ^CU_LAUNCH=HIP_LAUNCH
    ^make_cu=make_hip)
set(name_pattern "((make_)?(cu|hip)(da|blas|solver|sparse|rtc)?[A-Z]|nvrtc[A-Z]|CU|HIP[A-Z_]|NVRTC_)")
set(headers ${CMAKE_CURRENT_BINARY_DIR}/include)

# Older C compilers would let a call of a function that we lack through to the linker.
set(no_implicit_functions "#if defined __GNUC__ && !defined __cplusplus
#pragma GCC diagnostic error \"-Wimplicit-function-declaration\"
#endif
")

function(write_if_changed path text)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/draft "${text}")
    configure_file(${CMAKE_CURRENT_BINARY_DIR}/draft ${path} COPYONLY)
endfunction()

function(write_header path text)
    string(MAKE_C_IDENTIFIER "AW_COMPAT_${path}" guard)
    string(TOUPPER ${guard} guard)
    write_if_changed(${headers}/${path}
        "/* Generated. Part of anywarp, and not of a vendor's SDK. */\n#ifndef ${guard}\n#define ${guard}\n${text}#endif\n")
endfunction()

function(read_list part result)
    set(text "")
    list(TRANSFORM ARGN PREPEND ${part}/)
    foreach(file ${part} ${ARGN})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS list/${file}.in)
        file(READ list/${file}.in more)
        string(APPEND text "${more}")
    endforeach()
    if(text MATCHES "<real>\n(.*)</real>\n")
        set(block "${CMAKE_MATCH_0}")
        string(REPLACE "{S}" S single "${CMAKE_MATCH_1}")
        string(REPLACE "{S}" D double "${CMAKE_MATCH_1}")
        string(REPLACE "{real}" float single "${single}")
        string(REPLACE "{real}" double double "${double}")
        string(REPLACE "${block}" "${single}\n${double}" text "${text}")
    endif()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(hip_name_by_rule name result)
    set(${result} "" PARENT_SCOPE)
    foreach(rule IN LISTS hip_rules)
        string(REPLACE = ";" rule ${rule})
        list(GET rule 0 from)
        if(name MATCHES "${from}(.*)")
            list(GET rule 1 to)
            set(${result} ${to}${CMAKE_MATCH_1} PARENT_SCOPE)
            return()
        endif()
    endforeach()
endfunction()

# Adds `name`, which `line` is the first to use, to cuda_macros and hip_macros.
macro(add_name)
    if(name MATCHES "^(hip|HIP)")
        string(APPEND hip_macros "#undef ${name}\n#define ${name} aw_${name}\n")
    else()
        string(APPEND cuda_macros "#define ${name} aw_${name}\n")
        if(NOT hip_names)
            hip_name_by_rule(${name} hip_names)
        endif()
        list(REMOVE_ITEM hip_names -)
        foreach(hip_name IN LISTS hip_names)
            if(line MATCHES "^CUresult ") # HIP has one type of result, and one last error
                string(APPEND hip_macros
                       "#define ${hip_name}(...) aw_hipNoteResult(aw_${name}(__VA_ARGS__))\n")
            else()
                string(APPEND hip_macros "#define ${hip_name} aw_${name}\n")
            endif()
        endforeach()
        list(POP_FRONT hip_names hip_name)
        if(hip_name)
            list(APPEND spelling_pairs "${name} ${hip_name}")
        endif()
        if(line MATCHES "^ +[A-Za-z_]*(Success|Error|SUCCESS|ERROR|STATUS)[A-Za-z_]* = ([0-9]+)")
            set(number ${CMAKE_MATCH_2})
            string(REGEX MATCH "\".*\"" description "${line}")
            string(APPEND statuses "{${number}, \"${name}\", \"${hip_name}\", \"\"${description}},\n")
        endif()
    endif()
    set(hip_names "")
endmacro()

# spell(PART [NEEDS parts...] [CUDA headers...] [HIP headers...] [MARKS macros...] [THEN files...])
# reads list/PART.in, and then each list/PART/FILE.in.
# The marks are the macros by which programs tell that NVIDIA's header has been included.
function(spell part)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NEEDS;CUDA;HIP;MARKS;THEN")
    read_list(${part} text ${arg_THEN})
    set(cuda_macros "#include \"${part}.h\"\n")
    set(hip_macros "${cuda_macros}")
    foreach(mark IN LISTS arg_MARKS)
        string(APPEND cuda_macros "#define ${mark}\n")
    endforeach()
    foreach(needed IN LISTS arg_NEEDS)
        string(APPEND includes "#include \"${needed}.h\"\n")
        string(APPEND cuda_macros "#include \"${needed}_cuda.h\"\n")
        string(APPEND hip_macros "#include \"${needed}_hip.h\"\n")
    endforeach()

    string(REGEX REPLACE "[][;\\]" " " lines "${text}")
    string(REPLACE "\n" ";" lines "${lines}")
    foreach(line IN LISTS lines)
        set(hip_names "")
        if(line MATCHES "// HIP: ([^\"]*)")
            string(REGEX MATCHALL "[^ ]+" hip_names "${CMAKE_MATCH_1}")
        endif()
        string(REGEX REPLACE "//.*" "" code "${line}")
        string(REGEX MATCHALL "[A-Za-z0-9_]+" words "${code}")
        list(FILTER words INCLUDE REGEX "^${name_pattern}")
        list(FILTER words EXCLUDE REGEX "(_st|[a-z]Context)$")
        foreach(name IN LISTS words)
            if(NOT name IN_LIST listed_names)
                list(APPEND listed_names ${name})
                add_name()
            endif()
        endforeach()
    endforeach()

    string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
    string(REGEX REPLACE "\n\n\n+" "\n\n" text "${text}")
    string(REGEX REPLACE "([^A-Za-z0-9_])${name_pattern}" "\\1aw_\\2" text "${text}")
    # Programs declare the handles' tags themselves, to spare their own headers an #include.
    string(REGEX REPLACE "struct aw_([A-Za-z]+(_st|Context))" "struct \\1" text "${text}")
    string(REGEX MATCHALL "\n(const char \\*|struct aw_stream \\*|void \\*?|unsigned |int |aw_[A-Za-z_]+ )aw_[A-Za-z0-9_]+\\(" declared
           "${text}")
    list(TRANSFORM declared REPLACE "^.*[ *](.*)\\($" "\\1")
    list(APPEND exports ${declared})
    write_header(parts/${part}.h "${no_implicit_functions}${includes}${text}")
    write_header(parts/${part}_cuda.h "${cuda_macros}")
    write_header(parts/${part}_hip.h "${hip_macros}")
    foreach(header IN LISTS arg_CUDA)
        write_header(${header} "#include \"parts/${part}_cuda.h\"\n")
    endforeach()
    foreach(header IN LISTS arg_HIP)
        write_header(${header} "#include \"../parts/${part}_hip.h\"\n")
    endforeach()
    foreach(kept listed_names spelling_pairs statuses exports)
        set(${kept} "${${kept}}" PARENT_SCOPE)
    endforeach()
endfunction()
