anywarp_test(bench_table
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/table.sh ${PROJECT_SOURCE_DIR}/bench
            $<TARGET_FILE:bench_anywarp>
    ENVIRONMENT ANYWARP_DEVICE=cpu PYTHONDONTWRITEBYTECODE=1)
set_tests_properties(bench_table PROPERTIES SKIP_RETURN_CODE 77)
