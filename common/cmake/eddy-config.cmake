# What find_package(eddy) reads. It gives eddy::eddy and eddy::uring, and eddy::tls and eddy::trace if
# they were built.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/eddy-targets.cmake")
