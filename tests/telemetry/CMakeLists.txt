anywarp_test_program(telemetry_tests)

# The second has only what a driver of the Volta years had.
foreach(age new old)
    add_library(nvml_${age} MODULE mock/nvml.c)
    set_target_properties(nvml_${age} PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${age}
                          C_VISIBILITY_PRESET default)
    target_link_options(nvml_${age} PRIVATE LINKER:-soname,libnvidia-ml.so.1)
    add_dependencies(telemetry_tests nvml_${age})
    anywarp_test(sensors_nvml_${age} COMMAND telemetry_tests nvml_${age}_* LABELS memory
                 ENVIRONMENT ANYWARP_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/${age})
endforeach()
target_compile_definitions(nvml_old PRIVATE OLD_DRIVER)

anywarp_test(sensors_sysfs COMMAND telemetry_tests sysfs_* LABELS memory)
anywarp_test(sensors_attributes COMMAND telemetry_tests attributes_* LABELS memory)
