# Finds the header-only packages that the demos and tests use, without needing root.

include(FetchContent)

# Unpacks a Debian package under `root`, with apt's lists and cache kept there too.
function(eddy_unpack_deb package root)
    find_program(EDDY_APT_GET apt-get)
    if(NOT EDDY_APT_GET)
        return()
    endif()
    message(STATUS "Unpacking ${package} under ${root}")
    set(apt "${EDDY_APT_GET}" -qq -o "Dir::State::Lists=${root}/lists" -o "Dir::Cache=${root}/cache")
    file(MAKE_DIRECTORY "${root}/lists/partial" "${root}/cache/archives/partial")
    file(GLOB lists "${root}/lists/*Packages*")
    if(NOT lists)
        execute_process(COMMAND ${apt} update OUTPUT_QUIET ERROR_QUIET)
    endif()
    execute_process(COMMAND ${apt} download ${package} WORKING_DIRECTORY "${root}"
                    OUTPUT_QUIET ERROR_VARIABLE problem)
    file(GLOB archives "${root}/${package}_*.deb")
    if(archives)
        execute_process(COMMAND dpkg -x ${archives} "${root}" COMMAND_ERROR_IS_FATAL ANY)
        file(REMOVE ${archives})
    else()
        file(REMOVE_RECURSE "${root}/lists")
        message(STATUS "apt could not download ${package}: ${problem}")
    endif()
endfunction()

# Defines the interface target `name` from the first of these that has HEADER: the system, the
# Debian package DEB, or the directory GIT_INCLUDE of the repository GIT at TAG.
function(eddy_header_package name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;DEB;GIT;TAG;GIT_INCLUDE" "")
    set(found EDDY_${name}_INCLUDE)
    set(root "${PROJECT_BINARY_DIR}/packages")

    find_path(${found} "${arg_HEADER}" PATHS "${root}/usr/include")
    if(NOT ${found})
        eddy_unpack_deb(${arg_DEB} "${root}")
        find_path(${found} "${arg_HEADER}" PATHS "${root}/usr/include")
    endif()
    if(NOT ${found})
        message(STATUS "Fetching ${name} ${arg_TAG}. With no network, install ${arg_DEB} instead.")
        # A SOURCE_SUBDIR that does not exist leaves the package's own build out of ours.
        FetchContent_Declare(${name} GIT_REPOSITORY "${arg_GIT}" GIT_TAG "${arg_TAG}"
                             GIT_SHALLOW ON SOURCE_SUBDIR headers-only)
        FetchContent_MakeAvailable(${name})
        set(${found} "${${name}_SOURCE_DIR}/${arg_GIT_INCLUDE}" CACHE PATH "" FORCE)
    endif()

    add_library(eddy_${name} INTERFACE)
    target_include_directories(eddy_${name} SYSTEM INTERFACE "${${found}}")
endfunction()

if(EDDY_BUILD_DEMOS)
    eddy_header_package(cli11 HEADER CLI/CLI.hpp DEB libcli11-dev
                        GIT https://github.com/CLIUtils/CLI11.git TAG v2.1.2 GIT_INCLUDE include)
endif()
if(EDDY_BUILD_TESTS)
    eddy_header_package(doctest HEADER doctest/doctest.h DEB doctest-dev
                        GIT https://github.com/doctest/doctest.git TAG v2.4.9 GIT_INCLUDE .)
endif()
