# find_package(anywarp) gives the targets anywarp::anywarp, anywarp::anywarp_static,
# anywarp::compat, anywarp::compat_static, anywarp::simple_gpu, anywarp::simple_gpu_static,
# anywarp::fortran and anywarp::anywarp_command, and the functions of embed.cmake and
# bundle.cmake.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/anywarp-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/embed.cmake")
