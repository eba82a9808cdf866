cmake_minimum_required(VERSION 3.22)
project(eddy VERSION 0.1.0 DESCRIPTION "Netty's reactor, built in C++20 on epoll" LANGUAGES CXX)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    message(FATAL_ERROR "Eddy is built on epoll, which only Linux has. "
                        "On ${CMAKE_SYSTEM_NAME}, use a Linux container, a virtual machine or WSL 2.")
endif()

option(EDDY_BUILD_DEMOS "Build the chapters' demos" ${PROJECT_IS_TOP_LEVEL})
option(EDDY_BUILD_TESTS "Build the tests, which need the demos" ${EDDY_BUILD_DEMOS})
option(EDDY_BUILD_TRACE "Build eddy::trace, which needs nlohmann-json" ${EDDY_BUILD_DEMOS})
option(EDDY_BUILD_TLS "Build eddy::tls and its chapter, if OpenSSL 3 can be found" ON)
option(EDDY_USE_LIBURING "Give eddy::uring the kernel's ring, if liburing 2.3 can be found" ON)
option(EDDY_WERROR "Treat warnings as errors" OFF)
set(EDDY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/common/cmake")
include(EddySettings)
include(EddyPackages)
include(EddyChapter)

add_subdirectory(common)

file(GLOB chapters CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/chapters/0[0-9]-*"
                                     "${PROJECT_SOURCE_DIR}/chapters/1[0-3]-*")
set(layer eddy_common)
foreach(chapter IN LISTS chapters)
    eddy_add_chapter("${chapter}" ON_TOP_OF ${layer} LAYER layer)
endforeach()

# The rest need only the course, which ends at 12, but for TLS, which serves chapter 13's site.
set(tls_chapter "${PROJECT_SOURCE_DIR}/chapters/14-tls")
set(coroutines_chapter "${PROJECT_SOURCE_DIR}/chapters/15-coroutines")
eddy_add_chapter("${coroutines_chapter}" ON_TOP_OF eddy_ch12 LAYER coroutines_layer)
eddy_add_library(${chapters} "${coroutines_chapter}")
include(EddyTls)
include(EddyUring)

if(PROJECT_IS_TOP_LEVEL)
    include(EddyInstall)
endif()
if(EDDY_BUILD_TESTS)
    add_subdirectory(tests)
endif()
