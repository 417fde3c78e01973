# The real HIP runtime, on a stand-in for the layer below it. The sanitizers cannot see into HIP.
if(ANYWARP_SANITIZE)
    return()
endif()

find_path(HSA_INCLUDE_DIR hsa/hsa.h PATHS $ENV{ANYWARP_TEST_HIP_ROOT}/include NO_DEFAULT_PATH)
anywarp_test(hsa COMMAND hsa_tests)
if(NOT HSA_INCLUDE_DIR)
    add_executable(hsa_tests absent/skip.c)
    target_link_libraries(hsa_tests PRIVATE test_support)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS stand_in/*.c)
add_library(hsa_stand_in SHARED ${sources})
target_include_directories(hsa_stand_in SYSTEM PUBLIC ${HSA_INCLUDE_DIR})
target_include_directories(hsa_stand_in PRIVATE .. ${PROJECT_SOURCE_DIR}/src
                                                ${PROJECT_SOURCE_DIR}/include)
target_compile_options(hsa_stand_in PRIVATE -Wno-unused-parameter)
target_link_libraries(hsa_stand_in PRIVATE interpreter)
target_link_options(hsa_stand_in PRIVATE LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/stand_in/exports.map)
set_target_properties(hsa_stand_in PROPERTIES OUTPUT_NAME hsa-runtime64 SOVERSION 1
                      C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The conformance suite and the tests here. HIP takes the stand-in, as it is loaded already.
anywarp_test_program(hsa_tests)
target_sources(hsa_tests PRIVATE $<TARGET_OBJECTS:anywarp-conformance>)
target_link_libraries(hsa_tests PRIVATE hsa_stand_in
                      $<TARGET_PROPERTY:anywarp-conformance,LINK_LIBRARIES>)
target_link_options(hsa_tests PRIVATE LINKER:--wrap=main)
target_compile_definitions(hsa_tests PRIVATE HIP_LIBRARIES="${HSA_INCLUDE_DIR}/../lib")
