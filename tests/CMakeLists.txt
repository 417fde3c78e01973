find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.c support/${os_folder}/*.c)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC . ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC anywarp_internal ${CMOCKA_LIBRARY})

# What the tests with each label need, so that a sanitized build makes nothing else. anywarp_test adds
# the programs that a command names. Add by hand those that a script finds for itself.
add_custom_target(labelled_memory)
add_custom_target(labelled_threads)

# anywarp_test(NAME COMMAND ... [ENVIRONMENT NAME=VALUE...] [LABELS ...])
function(anywarp_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENVIRONMENT;LABELS")
    add_test(NAME ${name} COMMAND ${arg_COMMAND})
    foreach(label IN LISTS arg_LABELS)
        foreach(word IN LISTS arg_COMMAND ITEMS anywarp_command)
            string(REGEX REPLACE "^[$]<TARGET_FILE:(.*)>$" "\\1" word ${word})
            if(TARGET ${word})
                add_dependencies(labelled_${label} ${word})
            endif()
        endforeach()
    endforeach()
    list(PREPEND arg_ENVIRONMENT ANYWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
    # The sanitizers misread a module's thread-local block, and cannot see into OpenBLAS's threads.
    if(ANYWARP_SANITIZE)
        list(PREPEND arg_ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0 OPENBLAS_NUM_THREADS=1)
    endif()
    if(WIN32)
        list(PREPEND arg_ENVIRONMENT WINEPATH=Z:${PROJECT_BINARY_DIR}/tests/windows/compiler)
    endif()
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${arg_ENVIRONMENT}" LABELS "${arg_LABELS}"
                                            TIMEOUT 900)
endfunction()

# Stands in for a test that could not be built, so that ctest lists it as skipped.
function(anywarp_skipped_test name lacking)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "missing: ${lacking}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION missing)
endfunction()

# A program made of all the C files in the current folder. It may use the insides of the library
# and the tools, and finds what was built through BUILD_DIR.
function(anywarp_test_program name)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE test_support anywarp_tools)
    target_compile_definitions(${name} PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}"
                                               SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               EXE="${CMAKE_EXECUTABLE_SUFFIX}")
    anywarp_embed_kernels(${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
if(WIN32)
    list(FILTER folders INCLUDE REGEX "/(hip_mock|loader|windows)/CMakeLists.txt$")
else()
    list(FILTER folders EXCLUDE REGEX "/windows/CMakeLists.txt$")
endif()
foreach(folder IN LISTS folders)
    get_filename_component(folder ${folder} DIRECTORY)
    add_subdirectory(${folder})
endforeach()

anywarp_test(square COMMAND square)
