# The targets of ROCm's CMake packages, over anywarp. Each package's config file includes this.
get_filename_component(HIP_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(HIP_PLATFORM amd)
set(HIP_VERSION @hip_version@)
set(HIP_HIPCC_EXECUTABLE "${HIP_ROOT_DIR}/bin/hipcc")
set(HIP_INCLUDE_DIR "${HIP_ROOT_DIR}/include")
set(HIP_INCLUDE_DIRS "${HIP_INCLUDE_DIR}")
set(HIP_LIBRARIES hip::host)
set(hip_INCLUDE_DIRS "${HIP_INCLUDE_DIR}")
set(hip_LIBRARIES hip::host hip::device)
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
if(TARGET hip::host)
    return()
endif()

foreach(_hip_target hip::host hip::device hip::amdhip64 hip-lang::host hip-lang::device
                    hiprtc::hiprtc hip::hipcub roc::hipblas roc::hipsolver roc::hipsparse
                    roc::rocthrust)
    add_library(${_hip_target} INTERFACE IMPORTED)
    set_target_properties(${_hip_target} PROPERTIES
                          INTERFACE_INCLUDE_DIRECTORIES "${HIP_INCLUDE_DIR}"
                          INTERFACE_LINK_LIBRARIES "${HIP_ROOT_DIR}/lib64/libamdhip64.a")
endforeach()
# As in ROCm, this one is for a project whose C++ compiler is hipcc.
set_property(TARGET hip::device PROPERTY INTERFACE_COMPILE_OPTIONS
             "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-x hip>")
