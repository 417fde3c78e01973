# anywarp-lower is built only where LLVM 22 is found. Nothing else needs it but `anywarp cc`.
find_program(ANYWARP_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
if(WIN32 OR CMAKE_CROSSCOMPILING OR NOT ANYWARP_LLVM_CONFIG OR CMAKE_VERSION VERSION_LESS 3.20)
    return()
endif()
cmake_policy(VERSION 3.20) # for DEPFILE
execute_process(COMMAND ${ANYWARP_LLVM_CONFIG} --version --bindir --includedir --libdir
                OUTPUT_VARIABLE answers OUTPUT_STRIP_TRAILING_WHITESPACE)
string(REPLACE "\n" ";" answers "${answers}")
list(POP_FRONT answers llvm_version llvm_bin llvm_include llvm_lib)
if(NOT llvm_version MATCHES "^22[.]" OR NOT EXISTS ${llvm_include}/llvm/IR/Module.h
   OR NOT EXISTS ${llvm_bin}/clang++ OR NOT EXISTS ${llvm_bin}/ld.lld)
    message(STATUS "anywarp cc is left out: it needs Clang 22, its lld, and LLVM's headers")
    return()
endif()
set(ANYWARP_LLVM_BIN ${llvm_bin} CACHE INTERNAL "The folder of clang and ld.lld")
find_library(ANYWARP_LLVM_LIBRARY NAMES LLVM-22 LLVM HINTS ${llvm_lib} REQUIRED)

enable_language(CXX)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/lower/device/")
set(src ${PROJECT_SOURCE_DIR}/src)
add_executable(anywarp_lower ${sources} ${src}/compile/bundle.c ${src}/compile/image.c
                             ${src}/compile/wire.c)
set_target_properties(anywarp_lower PROPERTIES OUTPUT_NAME anywarp-lower CXX_STANDARD 17
    UNSANITIZED ON INSTALL_RPATH_USE_LINK_PATH ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/anywarp/toolkit/bin)
target_include_directories(anywarp_lower PRIVATE . ${XXHASH_INCLUDE_DIR})
target_include_directories(anywarp_lower SYSTEM PRIVATE ${llvm_include})
target_compile_definitions(anywarp_lower PRIVATE LLVM_BIN="${llvm_bin}")
# The time goes in LLVM, so more than -O1 would only slow the build.
target_compile_options(anywarp_lower PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1 -fno-exceptions>)
file(GLOB ptx_sources portable/*.cpp) # the parser of PTX throws what it refuses
set_source_files_properties(${ptx_sources} PROPERTIES COMPILE_OPTIONS -fexceptions)
file(GLOB cpu_sources cpu/*.cpp) # GCC objects to a constructor's parameter with its member's name
set_source_files_properties(${cpu_sources} PROPERTIES COMPILE_OPTIONS -Wno-shadow)
target_link_options(anywarp_lower PRIVATE -Wl,--build-id) # the kernel cache knows it by that
target_link_libraries(anywarp_lower PRIVATE helper_base ${ANYWARP_LLVM_LIBRARY} ${system_libraries})

# device_library(NAME PATTERN FLAG...) compiles the files of device/ that match into one module of
# bitcode, which the program holds as NAME_library.
function(device_library name pattern)
    file(GLOB files CONFIGURE_DEPENDS device/${pattern})
    set(parts)
    foreach(file IN LISTS files)
        get_filename_component(stem ${file} NAME_WE)
        set(part ${CMAKE_CURRENT_BINARY_DIR}/${name}_${stem}.bc)
        add_custom_command(
            OUTPUT ${part}
            COMMAND ${llvm_bin}/clang++ -std=c++20 -O2 -ffreestanding -fno-exceptions -fno-rtti
                    -ffp-contract=off -Wall -Wextra -Wconversion $<$<BOOL:${ANYWARP_WERROR}>:-Werror>
                    -I${CMAKE_CURRENT_SOURCE_DIR}/device -I${src} ${ARGN} -emit-llvm -c ${file}
                    -o ${part} -MD -MF ${part}.d
            DEPENDS ${file} DEPFILE ${part}.d COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND parts ${part})
    endforeach()
    set(library ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
    add_custom_command(OUTPUT ${library} COMMAND ${llvm_bin}/llvm-link ${parts} -o ${library}
                       DEPENDS ${parts} VERBATIM)
    anywarp_embed_file(anywarp_lower ${name}_library ${library})
endfunction()

set(for_nvptx --target=nvptx64-nvidia-cuda -march=sm_75 -nogpulib --cuda-path=/nonexistent
              -Xclang -target-feature -Xclang +ptx80)
device_library(nvvm nvvm*.cpp ${for_nvptx} -fno-math-errno)
device_library(maths maths/*.cpp ${for_nvptx})
device_library(amd amd_*.cpp --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -fconvergent-functions
               -Xclang -disable-llvm-passes -Xclang -fdenormal-fp-math-f32=dynamic
               -Wno-missing-exception-spec)
device_library(cpu_maths cpu_maths.cpp -fno-math-errno -fno-slp-vectorize
               -Wno-missing-exception-spec)
device_library(cpu cpu_threads.cpp -fPIC -g -gdwarf-5 -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
               -fdebug-compilation-dir=. -Wno-missing-exception-spec)
device_library(cpu_print cpu_print.cpp -fPIC)
