# Tests of the interpreter itself, and the tests that run in it.
add_executable(interpreter_probe probe/probe.c)
target_link_libraries(interpreter_probe PRIVATE anywarp_internal)
anywarp_embed_file(interpreter_probe probe_cu ${CMAKE_CURRENT_SOURCE_DIR}/probe/probe.cu)

add_library(interpreter_rewrite MODULE rewrite/rewrite.c)
target_include_directories(interpreter_rewrite SYSTEM PRIVATE ${HSA_INCLUDE_DIR})
target_link_libraries(interpreter_rewrite PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(interpreter_rewrite PROPERTIES C_VISIBILITY_PRESET default)

anywarp_test_program(interpreter_tests)
target_link_libraries(interpreter_tests PRIVATE interpreter)
target_compile_definitions(interpreter_tests PRIVATE REWRITE="$<TARGET_FILE:interpreter_rewrite>")
add_dependencies(interpreter_tests hsa_stand_in interpreter_probe interpreter_rewrite cholesky_tests)
anywarp_test(interpreter COMMAND interpreter_tests "!(probe_*|solver_*)")

set(ANYWARP_INTERPRETED_TARGETS gfx942 gfx1201 CACHE STRING
    "AMD's targets whose code the tests run: any of gfx90a, gfx942, gfx1100 and gfx1201")

# interpreted_test(TARGET NAME COMMAND...)
function(interpreted_test target name)
    anywarp_test(${target}_${name} COMMAND ${ARGN}
                 ENVIRONMENT ANYWARP_TEST_AMD_TARGET=${target} ANYWARP_DEVICE=hip:0
                             ANYWARP_LIBRARY_PATH=${HSA_INCLUDE_DIR}/../lib
                             LD_PRELOAD=$<TARGET_FILE:hsa_stand_in>)
endfunction()

foreach(target IN LISTS ANYWARP_INTERPRETED_TARGETS)
    # A failed assert ends in a trap, which is a finding.
    interpreted_test(${target} language anywarp-conformance --device hip:0 "kernel_!(assert_*)")
    interpreted_test(${target} batches linalg_tests small_*)
    interpreted_test(${target} solver cholesky_tests --device hip:0 --size 1
                     "@(solve|supernodes|cuts|failure|maps|singular|symmetry|tile|many_columns_have|signs_of)_*")
    interpreted_test(${target} burn_units burn_units_tests
                     "@(a_healthy_device|a_nan_and|the_workload_injects)_*")
    interpreted_test(${target} burn_memory burn_memory_tests
                     "memory_@(shows|sees|counts|coverage)_*")
    interpreted_test(${target} findings interpreter_tests "@(probe|solver)_*")
    # By then the solver's kernels are in the cache.
    set_tests_properties(${target}_findings PROPERTIES DEPENDS ${target}_solver)
endforeach()
