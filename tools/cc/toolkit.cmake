# The folder that looks like a vendor's toolkit. It has the same place in the build tree as in a
# prefix, and nothing in it names that place. The target `toolkit` makes all that `anywarp cc` needs.
set(toolkit_path lib/anywarp/toolkit)
set(toolkit ${PROJECT_BINARY_DIR}/${toolkit_path})
set(here ${CMAKE_CURRENT_LIST_DIR})
include(${here}/vendors.cmake)

set(llvm_bin /usr/lib/llvm-22/bin)
if(ANYWARP_LLVM_BIN)
    set(llvm_bin ${ANYWARP_LLVM_BIN})
endif()
set(hip_version 6.3.0)
list(JOIN replaced_libraries " " replaced)
list(JOIN lacked_libraries " " lacked)
set_property(SOURCE cc/toolkit.c PROPERTY COMPILE_DEFINITIONS LLVM_BIN="${llvm_bin}")
set_property(SOURCE cc/poses.c PROPERTY COMPILE_DEFINITIONS HIP_VERSION_POSED="${hip_version}")
set_property(SOURCE cc/libraries.c PROPERTY COMPILE_DEFINITIONS REPLACED_LIBRARIES="${replaced}"
                                            LACKED_LIBRARIES="${lacked}")

function(toolkit_link path destination)
    get_filename_component(folder ${toolkit}/${path} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${destination} ${toolkit}/${path} SYMBOLIC)
endfunction()

function(toolkit_text path text)
    file(GENERATE OUTPUT ${toolkit}/${path} CONTENT "${text}")
endfunction()

# The programs.
add_executable(anywarp_nvcc cc/main.c)
target_link_libraries(anywarp_nvcc PRIVATE anywarp_tools)
set_target_properties(anywarp_nvcc PROPERTIES OUTPUT_NAME nvcc
                                              RUNTIME_OUTPUT_DIRECTORY ${toolkit}/bin)
toolkit_link(bin/hipcc nvcc)
toolkit_link(bin/amdclang++ nvcc)

# The libraries. Each vendor's name is a linker script for our static ones, so that a program which
# g++ links runs with no set-up too.
foreach(name libanywarp libanywarp-compat)
    foreach(extension a so so.0)
        toolkit_link(lib64/${name}.${extension} ../../../${name}.${extension})
    endforeach()
endforeach()
toolkit_link(lib lib64)
toolkit_text(lib64/placeholder "Clang embeds this file, and anywarp-lower puts a bundle in its place.\n")
set(script "INPUT(libanywarp-compat.a libanywarp.a AS_NEEDED(-lpthread -ldl -lm))\n")
foreach(name IN LISTS replaced_libraries)
    toolkit_text(lib64/lib${name}.so "${script}")
    toolkit_text(lib64/lib${name}_static.a "${script}")
endforeach()

# The headers. Of several with one name, the first in this order holds.
set(header_names)
set(header_copies)
foreach(folder ${here}/include ${PROJECT_SOURCE_DIR}/src/compile/prelude
               ${PROJECT_BINARY_DIR}/compat/cuda_hip/include)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
    foreach(name IN LISTS names)
        if(NOT name IN_LIST header_names)
            list(APPEND header_names ${name})
            list(APPEND header_copies ${toolkit}/include/${name})
            add_custom_command(OUTPUT ${toolkit}/include/${name} DEPENDS ${folder}/${name} COMMENT ""
                               COMMAND ${CMAKE_COMMAND} -E copy ${folder}/${name}
                                       ${toolkit}/include/${name} VERBATIM)
        endif()
    endforeach()
endforeach()
toolkit_link(include/anywarp ${PROJECT_SOURCE_DIR}/include/anywarp)

add_custom_target(toolkit ALL DEPENDS ${header_copies})
add_dependencies(toolkit anywarp_command anywarp_nvcc anywarp anywarp_static anywarp_compat
                 anywarp_compat_static)
if(TARGET anywarp_lower)
    add_dependencies(toolkit anywarp_lower)
endif()
