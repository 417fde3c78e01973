# Every snippet of code in the manual compiles.
if(ANYWARP_SANITIZE)
    return()
endif()

set(tested_elsewhere docs/porting.md)

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
list(REMOVE_ITEM pages ${tested_elsewhere})
list(APPEND pages README.md examples/README.md)
list(TRANSFORM pages PREPEND ${PROJECT_SOURCE_DIR}/)

set(tools ANYWARP=$<TARGET_FILE:anywarp_command> FC=${gfortran})
anywarp_test(manual COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/snippets.sh ${pages} ENVIRONMENT ${tools})
anywarp_test(manual_mistakes COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.sh ENVIRONMENT ${tools})
