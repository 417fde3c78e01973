# The interpreter, which becomes part of the stand-in for HSA.
if(ANYWARP_SANITIZE)
    return()
elseif(NOT TARGET hsa_stand_in)
    anywarp_skipped_test(interpreter "HIP, in ANYWARP_TEST_HIP_ROOT")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(interpreter STATIC ${sources})
target_include_directories(interpreter SYSTEM PUBLIC ${HSA_INCLUDE_DIR})
target_include_directories(interpreter PRIVATE .. ${PROJECT_SOURCE_DIR}/src
                                               ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(interpreter PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)
# Its loops over lanes are made for the host's vector instructions, in every kind of build.
target_compile_options(interpreter PRIVATE -O2 -ftree-vectorize -ffp-contract=off -fno-math-errno)
if(NOT CMAKE_CROSSCOMPILING)
    include(CheckCSourceRuns)
    check_c_source_runs([[int main(void) {
        return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")); }]] HOST_HAS_AVX2)
endif()
if(HOST_HAS_AVX2)
    target_compile_options(interpreter PRIVATE -mavx2 -mfma)
endif()

add_subdirectory(checks)
