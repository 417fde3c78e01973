# The translator of PTX by itself, from the objects that anywarp-lower is made of.
enable_language(CXX)
add_executable(cc_ptx_translator translator.cpp)
set_target_properties(cc_ptx_translator PROPERTIES CXX_STANDARD 17)
target_include_directories(cc_ptx_translator PRIVATE ../programs ${PROJECT_SOURCE_DIR}/tools/lower)
target_include_directories(cc_ptx_translator SYSTEM PRIVATE ${ANYWARP_LLVM_BIN}/../include)
target_compile_options(cc_ptx_translator PRIVATE -O0)
set(objects "$<FILTER:$<TARGET_OBJECTS:anywarp_lower>,INCLUDE,/portable/>")
target_link_libraries(cc_ptx_translator PRIVATE "$<FILTER:${objects},EXCLUDE,/portable[.]cpp>"
                                                ${ANYWARP_LLVM_LIBRARY})
add_dependencies(cc_ptx_translator anywarp_lower)
anywarp_test(cc_ptx_translator COMMAND cc_ptx_translator)

anywarp_test(cc_ptx_refusal COMMAND anywarp_command cc --targets=gfx942 -c
             ${CMAKE_CURRENT_SOURCE_DIR}/refused.cu -o ${CMAKE_CURRENT_BINARY_DIR}/refused.o)
set_tests_properties(cc_ptx_refusal PROPERTIES PASS_REGULAR_EXPRESSION
                     "refused.cu:2:[0-9]+: error: [^\n]*'ldmatrix.sync.aligned.m8n8.x1.b16'")
