# What find_package(eddy) reads. It gives eddy::eddy, and eddy::trace if that was built.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/eddy-targets.cmake")
