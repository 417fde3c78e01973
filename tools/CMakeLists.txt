# Linked statically, so that the command runs wherever it is copied.
find_library(JANSSON_ARCHIVE libjansson.a REQUIRED)
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
find_path(ZLIB_INCLUDE_DIR zlib.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main[.]c$")
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/tools/cc/[^/]*$")
endif()
add_library(anywarp_tools STATIC ${sources})
target_include_directories(anywarp_tools PUBLIC . ${JANSSON_INCLUDE_DIR} ${ZLIB_INCLUDE_DIR})
target_link_libraries(anywarp_tools PUBLIC anywarp_internal ${JANSSON_ARCHIVE} ${ZLIB_ARCHIVE})
anywarp_catalogue(anywarp_tools tools ${CMAKE_CURRENT_SOURCE_DIR})
anywarp_embed_file(anywarp_tools report_page_css ${CMAKE_CURRENT_SOURCE_DIR}/report/page.css)
anywarp_embed_file(anywarp_tools report_page_js ${CMAKE_CURRENT_SOURCE_DIR}/report/page.js)

add_executable(anywarp_command main.c)
set_target_properties(anywarp_command PROPERTIES OUTPUT_NAME anywarp)
target_link_libraries(anywarp_command PRIVATE anywarp_tools)

# gpu-burn goes by both names. Neither is a link, so that either can be copied alone.
foreach(name gpu_burn gpu-burn)
    add_executable(${name} gpu_burn/main.c)
    target_link_libraries(${name} PRIVATE anywarp_tools)
endforeach()

if(NOT WIN32)
    include(cc/toolkit.cmake)
endif()

# The loops that kernels are compared with get all that the compiler can do without changing sums.
set_property(SOURCE bench/block_loops.c
             PROPERTY COMPILE_OPTIONS -O3 -ffp-contract=fast -fno-math-errno -fno-trapping-math)
