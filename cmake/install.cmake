# What is installed. Nothing in it names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

if(TARGET anywarp-conformance)
    install(TARGETS anywarp-conformance)
endif()
install(TARGETS anywarp anywarp_static anywarp_simple_gpu anywarp_simple_gpu_static anywarp_fortran
                anywarp_command EXPORT anywarp-targets)
install(TARGETS gpu_burn gpu-burn)
install(DIRECTORY include/anywarp TYPE INCLUDE)
install(FILES compat/simple_gpu/include/simple_gpu.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/anywarp-simple-gpu)
install(TARGETS anywarp_compat anywarp_compat_static EXPORT anywarp-targets)
install(DIRECTORY ${PROJECT_BINARY_DIR}/compat/cuda_hip/include/
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/anywarp-compat)
install(DIRECTORY bindings/fortran/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/anywarp-fortran
        PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY deploy/ DESTINATION ${CMAKE_INSTALL_DATADIR}/anywarp USE_SOURCE_PERMISSIONS)
install(FILES LICENSE TYPE DOC)
install(FILES tools/completion.bash RENAME anywarp
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/anywarp)
write_basic_package_version_file(anywarp-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT anywarp-targets NAMESPACE anywarp:: DESTINATION ${package_folder})
install(FILES cmake/anywarp-config.cmake cmake/embed.cmake cmake/bundle.cmake
              ${PROJECT_BINARY_DIR}/anywarp-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH libdir_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REGEX REPLACE "/$" "" libdir_to_prefix "${libdir_to_prefix}")
# Outside /usr, a program would not find the library when it starts.
if(NOT CMAKE_INSTALL_PREFIX STREQUAL /usr AND NOT WIN32)
    set(run_path [[ -Wl,-rpath,${libdir}]])
endif()
foreach(name anywarp anywarp-compat anywarp-simple-gpu)
    configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
