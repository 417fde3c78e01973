# Only the headers are needed. The loader is opened at run time, so that its absence is a skip.
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan.h)
if(VULKAN_INCLUDE_DIR)
    anywarp_test_program(vulkan_tests)
    target_include_directories(vulkan_tests SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
    anywarp_test(vulkan COMMAND vulkan_tests)
else()
    anywarp_skipped_test(vulkan "vulkan.h, from the package libvulkan-dev")
endif()
