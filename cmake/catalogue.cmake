# The catalogue of built-in kernels. A folder that has kernels lists them in its kernels.cmake:
#
#     builtin_module(FILE KERNELS instance... [GLOBALS variable...] [NAME symbol])
#     builtin_family(FILE KERNELS instance...)
#     builtin_header(NAME PATH)
#
# A module is one compilation of FILE. A file may have several, so that a program compiles only the
# instances that it uses. An instance that two of them list is taken from one that is loaded already.
# A family is for templates with too many instances to list: any instance of those named may be
# loaded, each as a module of its own, and the list is a sample.
#
# Every .cuh below the folder can be included by the path that C code would use, such as
# "linalg/kernels/batch.cuh". builtin_header adds a file from elsewhere.
#
# anywarp_catalogue(TARGET PREFIX ROOT) puts the kernels below ROOT into a target. It needs only the
# public API, so that the layers above the library can pass a module to aw_module_compile:
#
#     const aw_compile_options symbol;                    /* for each NAME */
#     const aw_compile_options *const PREFIX_modules[];   /* both end with NULL */
#     const aw_compile_options *const PREFIX_families[];

# Leaves the name of the file's text in `text_symbol`.
macro(catalogue_embed name path)
    string(MAKE_C_IDENTIFIER "${prefix}_${name}" text_symbol)
    if(NOT text_symbol IN_LIST embedded)
        list(APPEND embedded ${text_symbol})
        anywarp_embed_file(${target} ${text_symbol} ${path})
    endif()
endmacro()

macro(builtin_header name path)
    catalogue_embed(${name} ${path})
    string(APPEND headers "    {\"${name}\", ${text_symbol}},\n")
endmacro()

macro(catalogue_add table file)
    cmake_parse_arguments(arg "" NAME "KERNELS;GLOBALS" ${ARGN})
    foreach(kernel IN LISTS arg_KERNELS)
        if(kernel IN_LIST all_kernels AND NOT "${folder}/${file} ${kernel}" IN_LIST all_kernels)
            message(FATAL_ERROR "Two files have a ${kernel}, and kernels are found by name alone")
        endif()
        list(APPEND all_kernels ${kernel} "${folder}/${file} ${kernel}")
    endforeach()
    list(REMOVE_ITEM unlisted ${root}/${folder}/${file})
    catalogue_embed(${folder}/${file} ${root}/${folder}/${file})
    if(NOT arg_NAME)
        list(LENGTH all_kernels number)
        set(arg_NAME module_${number})
        string(APPEND definitions "static ")
    endif()
    list(TRANSFORM arg_KERNELS REPLACE "(.+)" "\"\\1\", ")
    list(TRANSFORM arg_GLOBALS REPLACE "(.+)" "\"\\1\", ")
    string(CONCAT definitions "${definitions}const aw_compile_options ${arg_NAME} = {\n"
           "    .struct_size = sizeof(aw_compile_options),\n"
           "    .name = \"${folder}/${file}\",\n"
           "    .source = ${text_symbol},\n"
           "    .headers = ${headers_symbol},\n"
           "    .kernels = (const char *const[]){" ${arg_KERNELS} "NULL},\n"
           "    .globals = (const char *const[]){" ${arg_GLOBALS} "NULL}};\n")
    string(APPEND ${table} "&${arg_NAME}, ")
endmacro()

macro(builtin_module)
    catalogue_add(module_table ${ARGN})
endmacro()

macro(builtin_family)
    catalogue_add(family_table ${ARGN})
endmacro()

function(anywarp_catalogue target prefix root)
    foreach(variable embedded all_kernels header_tables definitions module_table family_table)
        set(${variable} "")
    endforeach()
    file(GLOB_RECURSE unlisted CONFIGURE_DEPENDS ${root}/*.cu)
    file(GLOB_RECURSE listings CONFIGURE_DEPENDS RELATIVE ${root} ${root}/kernels.cmake)
    foreach(listing IN LISTS listings)
        get_filename_component(folder ${listing} DIRECTORY)
        string(MAKE_C_IDENTIFIER ${folder}_headers headers_symbol)
        set(headers "")
        file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${root} ${root}/${folder}/*.cuh)
        foreach(header IN LISTS names)
            builtin_header(${header} ${root}/${header})
        endforeach()
        include(${root}/${listing})
        string(APPEND header_tables
               "static const aw_header ${headers_symbol}[] = {\n${headers}    {0}};\n")
    endforeach()
    if(unlisted)
        message(FATAL_ERROR "No kernels.cmake lists ${unlisted}")
    endif()

    list(JOIN embedded "[],\n    " texts)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}/${prefix}_catalogue.c)
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include <anywarp/kernel.h>
extern const char @texts@[];
@header_tables@
@definitions@
const aw_compile_options *const @prefix@_modules[] = {@module_table@NULL};
const aw_compile_options *const @prefix@_families[] = {@family_table@NULL};
]])
    target_sources(${target} PRIVATE ${output})
endfunction()
