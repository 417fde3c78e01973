# `cpack` makes a .deb and a tarball that works wherever it is unpacked.
if(WIN32)
    return()
endif()
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "One C library and one binary for any GPU")
set(CPACK_PACKAGE_DESCRIPTION
    "A compiler for CUDA and HIP, linear algebra, a sparse Cholesky solver and\na stress test, for NVIDIA and AMD GPUs and the CPU.")
set(CPACK_PACKAGE_CONTACT "The anywarp project" CACHE STRING "Who maintains the .deb")
set(CPACK_PACKAGE_FILE_NAME anywarp-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Each is loaded or run only by the feature that needs it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, libopenblas0-pthread")
if(TARGET anywarp_lower)
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", clang-22, lld-22")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libclang-rt-22-dev, libomp-22-dev, libthrust-dev")
    # Only anywarp-lower links these, and Clang brings them.
    set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/package-settings.cmake)
    file(WRITE ${CPACK_PROJECT_CONFIG_FILE}
         "set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps -xlibllvm22 -xlibstdc++6 -xlibgcc-s1)\n")
endif()
include(CPack)

# These are linked in, so their notices must travel with the binaries.
foreach(package libjansson-dev libxxhash-dev zlib1g-dev)
    get_filename_component(notice /usr/share/doc/${package}/copyright REALPATH)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package} OPTIONAL)
endforeach()
