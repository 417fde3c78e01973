# What the build does differently on each operating system. It sets os_folder, of src/base/os,
# system_libraries, and system_flags, which names those for pkg-config.
if(WIN32)
    set(os_folder windows)
    set(system_libraries advapi32)
    set(system_flags -ladvapi32)
    add_compile_definitions(_WIN32_WINNT=0x0A00 _POSIX_THREAD_SAFE_FUNCTIONS)
    include_directories(SYSTEM ${PROJECT_SOURCE_DIR}/src/base/os/windows/include)
    # GCC cannot align the stack for AVX here, but spills its registers as if it had.
    add_compile_options(-Wa,-muse-unaligned-vector-move)
    add_compile_options(-Wno-float-conversion) # MinGW's isnan and isfinite set it off
    # No DLL of MinGW's is needed, and the stack is as large as on Linux.
    add_link_options(-static LINKER:--stack,0x800000)
else()
    find_package(Threads REQUIRED)
    set(os_folder posix)
    set(system_libraries Threads::Threads ${CMAKE_DL_LIBS} m)
    set(system_flags "-pthread -ldl -lm")
endif()

# Makes a DLL export the names that a file lists, and nothing else.
function(anywarp_dll_exports target list_file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list_file})
    file(STRINGS ${list_file} names)
    list(JOIN names "\n" lines)
    file(GENERATE OUTPUT ${target}.def CONTENT "EXPORTS\n${lines}\n")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
endfunction()
