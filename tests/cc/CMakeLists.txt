# Each of programs/ checks itself. `anywarp cc` builds it once, and it runs on the CPU and on AMD's
# machine code in the interpreter. With ANYWARP_DEVICE, bin/cc_NAME also runs on a GPU.
if(ANYWARP_SANITIZE OR CMAKE_CROSSCOMPILING)
    return()
elseif(NOT TARGET anywarp_lower)
    anywarp_skipped_test(cc "Clang 22, from clang-22, lld-22 and llvm-22-dev")
    return()
endif()
if(POLICY CMP0116)
    cmake_policy(SET CMP0116 NEW)
endif()

find_path(HSA_INCLUDE_DIR hsa/hsa.h PATHS $ENV{ANYWARP_TEST_HIP_ROOT}/include NO_DEFAULT_PATH)
set(hips_cxx_library ${HSA_INCLUDE_DIR}/../lib/libstdc++.so.6) # newer than the system's
set(amd_targets gfx942 gfx1201)
list(JOIN amd_targets , targets)
set(ANYWARP_CC_TEST_TARGETS compute_75,${targets},cpu CACHE STRING
    "What the compiler's test programs are built for")

# cc_amd_test(NAME COMMAND...) runs the command on each of AMD's targets.
function(cc_amd_test name)
    foreach(target IN LISTS amd_targets)
        if(NOT HSA_INCLUDE_DIR)
            anywarp_skipped_test(${target}_${name} "HIP, in ANYWARP_TEST_HIP_ROOT")
            continue()
        endif()
        anywarp_test(${target}_${name} COMMAND ${ARGN}
                     ENVIRONMENT ANYWARP_TEST_AMD_TARGET=${target} ANYWARP_DEVICE=hip:0
                                 ANYWARP_LIBRARY_PATH=${HSA_INCLUDE_DIR}/../lib
                                 LD_PRELOAD=$<TARGET_FILE:hsa_stand_in>:${hips_cxx_library})
    endforeach()
endfunction()

# cc_test(NAME COMMAND...) runs it on the CPU too.
function(cc_test name)
    anywarp_test(${name} COMMAND ${ARGN} ENVIRONMENT ANYWARP_DEVICE=cpu)
    cc_amd_test(${name} ${ARGN})
endfunction()

# cc_program(NAME SOURCE [FLAG_OR_FILE...]) makes the target NAME, which builds bin/NAME.
function(cc_program name source)
    set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
    set(rule ${CMAKE_CURRENT_BINARY_DIR}/${name}.d)
    if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.20)
        set(follow_includes DEPFILE ${rule})
    endif()
    add_custom_command(
        OUTPUT ${program}
        COMMAND anywarp_command cc --targets=${ANYWARP_CC_TEST_TARGETS} -MD -MF ${rule}
                -I${PROJECT_SOURCE_DIR}/tests/cc/programs ${source} ${ARGN} -o ${program}
        DEPENDS ${source} toolkit anywarp_lower anywarp_static anywarp_compat_static
        ${follow_includes} VERBATIM)
    add_custom_target(${name} ALL DEPENDS ${program})
endfunction()

# A line such as "// flags: -O2 -lcublas" in a program gives it flags.
file(GLOB sources CONFIGURE_DEPENDS programs/*.cu programs/*.hip)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    file(STRINGS ${source} flags REGEX "^// flags: " LIMIT_COUNT 1)
    string(REPLACE "// flags: " "" flags "${flags}")
    separate_arguments(flags UNIX_COMMAND "${flags}")
    cc_program(cc_${name} ${source} ${flags})
    cc_test(cc_${name} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cc_${name})
endforeach()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
    get_filename_component(folder ${folder} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
