anywarp_test_program(compile_tests)
add_dependencies(compile_tests square)
anywarp_embed_file(compile_tests language_cu ${PROJECT_SOURCE_DIR}/tests/conformance/language.cu)
anywarp_embed_file(compile_tests helpers_cu ${PROJECT_SOURCE_DIR}/compat/cuda_hip/helpers.cu)

# Each shipped X.cu has an X_recipe, so none can be left out.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/*.cu)
list(TRANSFORM kernels REPLACE ".*/(.*)\\.cu" "X(\\1_recipe)")
list(JOIN kernels " " recipes)
file(GENERATE OUTPUT shipped_recipes.h CONTENT "#define SHIPPED_RECIPES(X) ${recipes}\n")
target_include_directories(compile_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

anywarp_test(arguments COMMAND compile_tests arguments_* LABELS memory)
anywarp_test(cache COMMAND compile_tests cache_* LABELS memory)
anywarp_test(includes COMMAND compile_tests includes_*)
anywarp_test(nvrtc COMMAND compile_tests nvrtc_*)
anywarp_test(nvrtc_12_0 COMMAND compile_tests oldest_nvrtc_*)
anywarp_test(nvrtc_12_0_older_card COMMAND compile_tests older_card_*)
anywarp_test(hiprtc COMMAND compile_tests hiprtc_*)
