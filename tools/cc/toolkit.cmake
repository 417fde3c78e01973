# The folder that looks like a vendor's toolkit. It has the same place in the build tree as in a
# prefix, and nothing in it names that place. The target `toolkit` makes all that `anywarp cc` needs.
set(toolkit_path lib/anywarp/toolkit)
set(toolkit ${PROJECT_BINARY_DIR}/${toolkit_path})
set(here ${CMAKE_CURRENT_LIST_DIR})
set(hip_version 6.0.0) # as the headers say

function(toolkit_link path destination)
    get_filename_component(folder ${toolkit}/${path} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${destination} ${toolkit}/${path} SYMBOLIC)
endfunction()

function(toolkit_text path text)
    file(GENERATE OUTPUT ${toolkit}/${path} CONTENT "${text}")
endfunction()

# Our headers. Of several with one name, the first in this order holds.
set(header_names)
foreach(folder ${here}/include ${PROJECT_SOURCE_DIR}/src/compile/prelude
               ${PROJECT_BINARY_DIR}/compat/cuda_hip/include ${PROJECT_SOURCE_DIR}/include)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
    foreach(name IN LISTS names)
        if(NOT name IN_LIST header_names)
            list(APPEND header_names ${name})
            add_custom_command(OUTPUT ${toolkit}/include/${name} DEPENDS ${folder}/${name} COMMENT ""
                               COMMAND ${CMAKE_COMMAND} -E copy ${folder}/${name}
                                       ${toolkit}/include/${name} VERBATIM)
        endif()
    endforeach()
endforeach()
list(TRANSFORM header_names PREPEND ${toolkit}/include/ OUTPUT_VARIABLE header_copies)

# The vendors' other headers.
function(stand_in name text)
    if(NOT name IN_LIST header_names)
        toolkit_text(include/${name} "/* Generated. Part of anywarp, and not of a vendor's SDK. */\n${text}\n")
        set_property(GLOBAL APPEND PROPERTY anywarp_stand_ins ${name})
    endif()
endfunction()
function(parts_of whole)
    foreach(name IN LISTS ARGN)
        stand_in(${name} "#include <${whole}>")
    endforeach()
endfunction()
function(lacked what)
    foreach(name IN LISTS ARGN)
        stand_in(${name} "#error \"anywarp lacks ${what}, so it has no <${name}>\"")
    endforeach()
endfunction()
include(${here}/vendors.cmake)

# The distribution's Thrust and CUB, if it has them, come before any in an SDK.
foreach(name cub cuda nv thrust)
    toolkit_link(include/cccl/${name} /usr/include/${name})
    list(APPEND header_names cccl/${name})
endforeach()

# What an earlier build left.
get_property(stand_ins GLOBAL PROPERTY anywarp_stand_ins)
file(GLOB_RECURSE stale RELATIVE ${toolkit}/include ${toolkit}/include/*)
list(REMOVE_ITEM stale ${header_names} ${stand_ins})
foreach(name IN LISTS stale)
    file(REMOVE ${toolkit}/include/${name})
endforeach()

# The libraries. Each vendor's name is a linker script for our static ones, so that a program which
# g++ links runs with no set-up too.
set(library_files)
foreach(name libanywarp libanywarp-compat)
    list(APPEND library_files ${name}.a ${name}.so ${name}.so.0)
endforeach()
foreach(file IN LISTS library_files)
    toolkit_link(lib64/${file} ../../../${file})
endforeach()
toolkit_link(lib lib64)
toolkit_text(lib64/libcudart.a "INPUT(libanywarp-compat.a libanywarp.a AS_NEEDED(-lpthread -ldl -lm))\n")
foreach(name IN LISTS replaced_libraries lacked_libraries)
    toolkit_link(lib64/lib${name}_static.a libcudart.a)
    if(NOT name STREQUAL cudart)
        toolkit_link(lib64/lib${name}.a libcudart.a)
    endif()
endforeach()

# What build systems look for.
toolkit_text(nvvm/libdevice/README "CMake knows a toolkit by this folder. The maths is in anywarp-lower.\n")
configure_file(${here}/toolkit/hip-targets.cmake ${toolkit}/lib64/cmake/hip-targets.cmake @ONLY)
include(CMakePackageConfigHelpers)
foreach(name hip hip-lang hiprtc hipblas hipsolver hipsparse hipcub rocthrust)
    toolkit_text(lib64/cmake/${name}/${name}-config.cmake
                 "include(\"\${CMAKE_CURRENT_LIST_DIR}/../hip-targets.cmake\")\n")
    write_basic_package_version_file(${toolkit}/lib64/cmake/${name}/${name}-config-version.cmake
                                     VERSION ${hip_version} COMPATIBILITY AnyNewerVersion)
endforeach()

# The programs.
add_executable(anywarp_nvcc cc/main.c)
target_link_libraries(anywarp_nvcc PRIVATE anywarp_tools)
set_target_properties(anywarp_nvcc PROPERTIES OUTPUT_NAME nvcc
                                              RUNTIME_OUTPUT_DIRECTORY ${toolkit}/bin)
toolkit_link(bin/hipcc nvcc)
toolkit_link(bin/amdclang++ nvcc)
toolkit_link(llvm/bin/clang++ ../../bin/nvcc)
configure_file(${here}/toolkit/hipconfig ${toolkit}/bin/hipconfig @ONLY)

set(llvm_bin /usr/lib/llvm-22/bin)
if(ANYWARP_LLVM_BIN)
    set(llvm_bin ${ANYWARP_LLVM_BIN})
endif()
list(JOIN replaced_libraries " " replaced)
list(JOIN lacked_libraries " " lacked)
set_property(SOURCE cc/toolkit.c PROPERTY COMPILE_DEFINITIONS LLVM_BIN="${llvm_bin}")
set_property(SOURCE cc/poses.c PROPERTY COMPILE_DEFINITIONS HIP_VERSION_POSED="${hip_version}")
set_property(SOURCE cc/libraries.c PROPERTY COMPILE_DEFINITIONS REPLACED_LIBRARIES="${replaced}"
                                            LACKED_LIBRARIES="${lacked}")

add_custom_target(toolkit ALL DEPENDS ${header_copies})
add_dependencies(toolkit anywarp_command anywarp_nvcc anywarp anywarp_static anywarp_compat
                 anywarp_compat_static)

install(DIRECTORY ${toolkit}/ DESTINATION ${toolkit_path} USE_SOURCE_PERMISSIONS
        REGEX "/(libanywarp[^/]*|nvcc|anywarp-lower)$" EXCLUDE)
install(TARGETS anywarp_nvcc DESTINATION ${toolkit_path}/bin)
if(TARGET anywarp_lower)
    add_dependencies(toolkit anywarp_lower)
    install(TARGETS anywarp_lower DESTINATION ${toolkit_path}/bin)
endif()
# A prefix may keep its libraries elsewhere than in lib.
file(RELATIVE_PATH way ${CMAKE_INSTALL_PREFIX}/${toolkit_path}/lib64 ${CMAKE_INSTALL_FULL_LIBDIR})
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/installed)
foreach(file IN LISTS library_files)
    set(link ${CMAKE_CURRENT_BINARY_DIR}/installed/${file})
    string(REPLACE // / destination ${way}/${file})
    file(CREATE_LINK ${destination} ${link} SYMBOLIC)
    install(FILES ${link} DESTINATION ${toolkit_path}/lib64)
endforeach()
