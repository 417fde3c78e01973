# Makes the headers of both spellings from list/, where each name is written once.
#
# The list is C in CUDA's spelling. Its names get the prefix aw_, so that no symbol is a vendor's,
# and each spelling is a header of macros for those. In the list:
#
#   - HIP's name follows from CUDA's by `hip_rules`. "// HIP: a b" gives other names to the line's
#     first new name, and "// HIP: -" gives it none. "// HIP: none" holds to the end of an enum.
#   - Where HIP's function differs, the list declares that too, under HIP's name.
#   - What lies between <real> and </real> is made twice: {S} is S or D, and {real} float or double.
#   - A status may have its description in a comment: // "out of memory"

set(hip_rules
    ^cudaDevAttr=hipDeviceAttribute ^cuda=hip ^cublas=hipblas ^cusolver=hipsolver
    ^cusparse=hipsparse ^nvrtc=hiprtc ^CUBLAS=HIPBLAS ^CUSOLVER=HIPSOLVER ^CUSPARSE=HIPSPARSE
    ^NVRTC=HIPRTC ^CUDA_R_=HIP_R_ ^CUDA_C_=HIP_C_ ^CU_FUNC=HIP_FUNC ^CU_LAUNCH=HIP_LAUNCH
    ^CU_POINTER=HIP_POINTER ^make_cu=make_hip)
set(name_pattern "((make_)?(cu|hip)(da|blas|solver|sparse|rtc)?[A-Z]|nv(rtc|ml)[A-Z]|CU|HIP[A-Z_]|NV(RTC|ML)_)")
# Programs declare the handles' tags themselves, and define the last, so these keep their names.
set(kept_names "[A-Za-z]+_st|cu(blas|solver|sparse)[A-Za-z]*Context|[A-Z]+_API_PER_THREAD_DEFAULT_STREAM")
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

function(write_forward path to)
    if(path MATCHES /)
        set(up ../)
    endif()
    write_header(${path} "#include \"${up}${to}\"\n")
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

# Sets `parameters` and `arguments` from the function's declaration in the text.
function(signature_of name text)
    string(REGEX MATCH "[ *]aw_${name}\\(([^;{]*)\\);" declaration "${text}")
    string(REGEX REPLACE "[ \n]+" " " parameters "${CMAKE_MATCH_1}")
    string(REGEX REPLACE " AW_DEFAULT_\\([^)]*\\)|^void$" "" arguments "${parameters}")
    string(REGEX REPLACE "[^,]*[ *]" "" arguments "${arguments}")
    set(parameters "${parameters}" PARENT_SCOPE)
    set(arguments "${arguments}" PARENT_SCOPE)
endfunction()

# A source file may ask that the default stream be each thread's own. After each function that takes
# a stream comes a twin that passes that one for NULL, and takes over the name in such a file.
function(add_per_thread_twins text result)
    string(REGEX MATCHALL "\naw_(cudaError_t|CUresult) aw_[A-Za-z0-9]+\\([^;{]*aw_(cudaStream_t|CUstream) stream[^;{]*\\);"
           declarations "${text}")
    foreach(declaration IN LISTS declarations)
        if(declaration MATCHES "^\n([^ ]+) aw_([^(]+)")
            set(type ${CMAKE_MATCH_1})
            set(name ${CMAKE_MATCH_2})
            signature_of(${name} "${declaration};")
            string(REGEX REPLACE "(^|,)stream(,|$)" "\\1AW_STREAM_(stream)\\2" arguments ${arguments})
            string(REPLACE "${declaration};" "${declaration};
#ifdef AW_PER_THREAD_STREAMS_
static inline ${type} aw_${name}_ptsz(${parameters}) { return aw_${name}(${arguments}); }
#define aw_${name} aw_${name}_ptsz
#endif" text "${text}")
        endif()
    endforeach()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Adds `name`, which `line` is the first to use, to cuda_macros and hip_macros.
macro(add_name)
    if(name MATCHES "^(hip|HIP)")
        string(APPEND hip_macros "#undef ${name}\n#define ${name} aw_${name}\n")
    else()
        string(APPEND cuda_macros "#define ${name} aw_${name}\n")
        if(NOT hip_names AND NOT lacks_hip_names)
            hip_name_by_rule(${name} hip_names)
        endif()
        list(REMOVE_ITEM hip_names -)
        foreach(hip_name IN LISTS hip_names)
            if(line MATCHES "^CUresult ") # HIP has one type of result, and one last error
                signature_of(${name} "${text}")
                string(APPEND hip_macros
                       "static inline aw_cudaError_t aw_noted_${name}(${parameters}) {\n"
                       "    return aw_hipNoteResult((aw_${name})(${arguments}));\n}\n"
                       "#define ${hip_name} aw_noted_${name}\n")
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
    string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
    string(REGEX REPLACE "\n\n\n+" "\n\n" text "${text}")
    string(REGEX REPLACE "([^A-Za-z0-9_])${name_pattern}" "\\1aw_\\2" text "${text}")
    string(REGEX REPLACE "aw_((${kept_names})[^A-Za-z0-9_])" "\\1" text "${text}")
    foreach(line IN LISTS lines)
        set(hip_names "")
        if(line MATCHES "// HIP: none")
            set(lacks_hip_names ON)
        elseif(line MATCHES "^}")
            set(lacks_hip_names OFF)
        elseif(line MATCHES "// HIP: ([^\"]*)")
            string(REGEX MATCHALL "[^ ]+" hip_names "${CMAKE_MATCH_1}")
        endif()
        string(REGEX REPLACE "//.*" "" code "${line}")
        string(REGEX MATCHALL "[A-Za-z0-9_]+" words "${code}")
        list(FILTER words INCLUDE REGEX "^${name_pattern}")
        list(FILTER words EXCLUDE REGEX "^(${kept_names})$")
        foreach(name IN LISTS words)
            get_property(is_listed GLOBAL PROPERTY listed_${name})
            if(NOT is_listed)
                set_property(GLOBAL PROPERTY listed_${name} ON)
                add_name()
            endif()
        endforeach()
    endforeach()

    string(REGEX MATCHALL "\n(const char \\*|struct aw_stream \\*|void \\*?|unsigned |int |aw_[A-Za-z_]+ )aw_[A-Za-z0-9_]+\\([^;{]*;"
           declared "${text}")
    list(FILTER declared INCLUDE REGEX .)
    list(TRANSFORM declared REPLACE "^[^(]*[ *]([^(]*)\\(.*" "\\1")
    add_per_thread_twins("${text}" text)
    list(APPEND exports ${declared})
    write_header(parts/${part}.h "${no_implicit_functions}${includes}${text}")
    write_header(parts/${part}_cuda.h "${cuda_macros}")
    write_header(parts/${part}_hip.h "${hip_macros}")
    foreach(header IN LISTS arg_CUDA)
        write_forward(${header} parts/${part}_cuda.h)
    endforeach()
    foreach(header IN LISTS arg_HIP)
        write_forward(${header} parts/${part}_hip.h)
    endforeach()
    foreach(kept spelling_pairs statuses exports)
        set(${kept} "${${kept}}" PARENT_SCOPE)
    endforeach()
endfunction()
