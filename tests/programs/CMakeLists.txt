# Programs that were written against a release. Every later one must build and run them as they are.
# This folder also builds by itself, as a user's project would: with find_package, or with
# FetchContent if EDDY_URL is set.

cmake_minimum_required(VERSION 3.22)
project(programs LANGUAGES CXX)

if(EDDY_URL)
    include(FetchContent)
    FetchContent_Declare(eddy GIT_REPOSITORY "${EDDY_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(eddy)
elseif(PROJECT_IS_TOP_LEVEL)
    find_package(eddy 0.1 REQUIRED)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_UNITY_BUILD OFF)  # so that clang-tidy finds this folder's settings

# The README's server has a fixed port, so it is only built.
foreach(name readme_server rpc pubsub jobs downloads pool reconnect web fetch fastest)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE eddy::eddy)
    target_compile_options(${name} PRIVATE -O0)
endforeach()

add_executable(either_transport either_transport.cpp)
target_link_libraries(either_transport PRIVATE eddy::uring)
target_compile_options(either_transport PRIVATE -O0)

if(TARGET eddy::tls)
    foreach(name tls_echo start_tls)
        add_executable(${name} ${name}.cpp)
        target_link_libraries(${name} PRIVATE eddy::tls)
        target_compile_options(${name} PRIVATE -O0)
    endforeach()
endif()
