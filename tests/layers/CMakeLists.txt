set(check ${PROJECT_SOURCE_DIR}/scripts/check-layers)
anywarp_test(layers COMMAND sh ${check})
anywarp_test(layers_mistakes COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.sh ${check})
