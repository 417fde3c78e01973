# Mocks of AMD's libraries: control.h says how to use them. The ones that belong with HIP 6 are
# built in the folder 6, and those of HIP 7 in 7.

function(mock_parts name)
    add_library(${name} OBJECT ${ARGN})
    target_include_directories(${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/src
                                               ${PROJECT_SOURCE_DIR}/include)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS runtime/*.c)
mock_parts(amdhip64_parts ${sources} host/${os_folder}.c)

file(GLOB sources CONFIGURE_DEPENDS blas/*.c)
list(FILTER sources EXCLUDE REGEX "/release_")
mock_parts(hipblas_parts ${sources})

# The compiler's helper loads this one, and has no sanitizer.
set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB sources CONFIGURE_DEPENDS rtc/*.c)
mock_parts(hiprtc_parts ${sources} host/${os_folder}.c ${src}/compile/dynamic_shared.c
           ${src}/compile/link_names.c)
set_target_properties(hiprtc_parts PROPERTIES UNSANITIZED ON)
anywarp_embed_kernels(hiprtc_parts)
anywarp_embed_file(hiprtc_parts code_object_h ${CMAKE_CURRENT_SOURCE_DIR}/code_object.h)

file(GENERATE OUTPUT exports.map CONTENT "{ global: hip*; local: *; };\n")
add_custom_target(hip_mocks)

# As in AMD's HIP SDK 6.4 and 7.1 for Windows.
set(dll_of_amdhip64_6 amdhip64_6)
set(dll_of_amdhip64_7 amdhip64_7)
set(dll_of_hiprtc_6 hiprtc0604)
set(dll_of_hiprtc_7 hiprtc0701)
set(dll_of_hipblas_7 libhipblas)

# mock_library(NAME SOVERSION HIP_MAJOR SOURCES...) makes the target NAME_HIP_MAJOR.
function(mock_library name soversion major)
    set(target ${name}_${major})
    add_library(${target} SHARED release.c ${ARGN})
    target_compile_definitions(${target} PRIVATE HIP_MAJOR=${major})
    target_include_directories(${target} PRIVATE ..)
    target_link_libraries(${target} PRIVATE ${name}_parts ${system_libraries})
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${major})
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder}
                          RUNTIME_OUTPUT_DIRECTORY ${folder} ARCHIVE_OUTPUT_DIRECTORY ${folder})
    if(NOT WIN32)
        target_link_options(${target} PRIVATE LINKER:-Bsymbolic
                            LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
        # With no unversioned name, as in an install that lacks the developer packages.
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${soversion})
    elseif(DEFINED dll_of_${target})
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${dll_of_${target}} PREFIX "")
    else()
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} PREFIX "")
    endif()
    add_dependencies(hip_mocks ${target})
endfunction()

foreach(major 6 7)
    math(EXPR blas_major "${major} - 4")
    mock_library(amdhip64 ${major} ${major})
    mock_library(hiprtc ${major} ${major})
    mock_library(hipblas ${blas_major} ${major} blas/release_${blas_major}.c)
    target_link_libraries(amdhip64_${major} PRIVATE anywarp_internal)
    target_link_libraries(hipblas_${major} PRIVATE amdhip64_${major} anywarp_internal)
    target_link_libraries(hiprtc_${major} PRIVATE helper_base)
    set_target_properties(hiprtc_${major} PROPERTIES UNSANITIZED ON)
    target_link_options(hiprtc_${major} PRIVATE LINKER:--no-undefined)
    # A cache's key leaves out the compiler.
    add_custom_command(TARGET hiprtc_${major} POST_BUILD
                       COMMAND ${CMAKE_COMMAND} -E rm -rf ${CMAKE_CURRENT_BINARY_DIR}/${major}/cache)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS sparse/*.c)
mock_parts(hipsparse_parts ${sources})
mock_library(hipsparse 1 6)
mock_library(hipsparse 4 7)
target_link_libraries(hipsparse_6 PRIVATE amdhip64_6)
target_link_libraries(hipsparse_7 PRIVATE amdhip64_7)
