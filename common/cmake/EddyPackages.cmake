# Finds the packages that the demos, the tests and the lab tool use, without needing root.

include(FetchContent)

# A package counts as installed only where this compiler looks. One with a system root of its own,
# such as conda's, cannot use /usr/include.
set(unpacked "${PROJECT_BINARY_DIR}/packages")
set(header_places NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH
                  PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} "${unpacked}/usr/include")
set(library_places NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH
                   PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})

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

    find_path(${found} "${arg_HEADER}" ${header_places})
    if(NOT ${found})
        eddy_unpack_deb(${arg_DEB} "${unpacked}")
        find_path(${found} "${arg_HEADER}" ${header_places})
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

# Defines the interface target `name` from the system, or else from the Debian packages DEBS. If
# neither has every one of HEADERS and LIBRARIES, it defines nothing.
function(eddy_compiled_package name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES;DEBS")
    foreach(attempt installed unpacked)
        file(GLOB unpacked_libraries "${unpacked}/usr/lib/*-linux-*")
        set(folders "")
        set(files "")
        foreach(header library IN ZIP_LISTS arg_HEADERS arg_LIBRARIES)
            find_path(EDDY_${library}_INCLUDE ${header} ${header_places})
            find_library(EDDY_${library}_LIBRARY NAMES lib${library}.a ${library}
                         ${library_places} ${unpacked_libraries})
            list(APPEND folders "${EDDY_${library}_INCLUDE}")
            list(APPEND files "${EDDY_${library}_LIBRARY}")
        endforeach()
        if(NOT "${folders};${files}" MATCHES NOTFOUND)
            add_library(${name} INTERFACE)
            target_include_directories(${name} SYSTEM INTERFACE ${folders})
            target_link_libraries(${name} INTERFACE ${files})
            return()
        elseif(attempt STREQUAL "installed")
            foreach(package IN LISTS arg_DEBS)
                eddy_unpack_deb(${package} "${unpacked}")
            endforeach()
        endif()
    endforeach()
endfunction()

function(eddy_fetch_libcsv)
    message(STATUS "Fetching libcsv. With no network, install it instead.")
    FetchContent_Declare(libcsv GIT_REPOSITORY https://github.com/rgamble/libcsv.git
                         GIT_TAG 44f79cf45e17175c2549689e2a9d2784de568456 SOURCE_SUBDIR sources-only)
    FetchContent_MakeAvailable(libcsv)
    add_library(eddy_libcsv STATIC "${libcsv_SOURCE_DIR}/libcsv.c")
    target_compile_options(eddy_libcsv PRIVATE -w)
    target_include_directories(eddy_libcsv SYSTEM PUBLIC "${libcsv_SOURCE_DIR}")
endfunction()

function(eddy_fetch_minizip)
    message(STATUS "Fetching zlib v1.3.1. With no network, install minizip and zlib instead.")
    FetchContent_Declare(zlib GIT_REPOSITORY https://github.com/madler/zlib.git GIT_TAG v1.3.1
                         GIT_SHALLOW ON SOURCE_SUBDIR sources-only)
    FetchContent_MakeAvailable(zlib)
    set(minizip "${zlib_SOURCE_DIR}/contrib/minizip")
    file(GLOB sources "${zlib_SOURCE_DIR}/*.c")
    add_library(eddy_minizip STATIC ${sources} ${minizip}/ioapi.c ${minizip}/unzip.c ${minizip}/zip.c)
    target_compile_definitions(eddy_minizip PRIVATE HAVE_UNISTD_H)
    target_compile_options(eddy_minizip PRIVATE -w)
    target_include_directories(eddy_minizip SYSTEM PUBLIC
                               "${zlib_SOURCE_DIR}" "${zlib_SOURCE_DIR}/contrib")
endfunction()

# Defines eddy_openssl, if it can. The libraries are always the system's shared ones, so that its
# updates reach a program. Only the headers may be unpacked.
function(eddy_find_openssl)
    file(GLOB for_machine "${unpacked}/usr/include/*-linux-*")
    find_path(EDDY_OPENSSL_INCLUDE openssl/core.h ${header_places})  # which version 1 lacks
    find_path(EDDY_OPENSSL_CONFIGURATION openssl/opensslconf.h ${header_places} ${for_machine})
    foreach(name ssl crypto)
        find_library(EDDY_OPENSSL_${name} NAMES lib${name}.so lib${name}.so.3 NAMES_PER_DIR
                     ${library_places})
    endforeach()
    if(EDDY_OPENSSL_INCLUDE AND EDDY_OPENSSL_CONFIGURATION AND EDDY_OPENSSL_ssl AND EDDY_OPENSSL_crypto)
        add_library(eddy_openssl INTERFACE)
        target_include_directories(eddy_openssl SYSTEM INTERFACE "${EDDY_OPENSSL_INCLUDE}"
                                                                 "${EDDY_OPENSSL_CONFIGURATION}")
        target_link_libraries(eddy_openssl INTERFACE "${EDDY_OPENSSL_ssl}" "${EDDY_OPENSSL_crypto}")
        # How to link them on another machine, which need not have the headers' package.
        file(REAL_PATH "${EDDY_OPENSSL_ssl}" real)
        string(REGEX MATCH "\\.so\\.[0-9]+" version "${real}")
        set(EDDY_OPENSSL_FLAGS -l:libssl${version} -l:libcrypto${version} PARENT_SCOPE)
    endif()
endfunction()

if(EDDY_BUILD_TLS)
    eddy_find_openssl()
    if(NOT TARGET eddy_openssl AND EDDY_BUILD_DEMOS AND EDDY_OPENSSL_ssl)
        eddy_unpack_deb(libssl-dev "${unpacked}")
        eddy_find_openssl()
    endif()
endif()
if(EDDY_USE_LIBURING)
    # A project that only uses the library is not made to download anything.
    set(deb "")
    if(EDDY_BUILD_DEMOS)
        set(deb liburing-dev)
    endif()
    eddy_compiled_package(eddy_liburing HEADERS liburing.h LIBRARIES uring DEBS ${deb})
endif()
if(EDDY_BUILD_TRACE)
    eddy_header_package(json HEADER nlohmann/json.hpp DEB nlohmann-json3-dev
                        GIT https://github.com/nlohmann/json.git TAG v3.11.2 GIT_INCLUDE include)
endif()
if(EDDY_BUILD_DEMOS)
    eddy_header_package(cli11 HEADER CLI/CLI.hpp DEB libcli11-dev
                        GIT https://github.com/CLIUtils/CLI11.git TAG v2.1.2 GIT_INCLUDE include)
    eddy_header_package(doctest HEADER doctest/doctest.h DEB doctest-dev
                        GIT https://github.com/doctest/doctest.git TAG v2.4.9 GIT_INCLUDE .)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
        target_compile_options(eddy_doctest INTERFACE -Wno-c2y-extensions)  # for its __COUNTER__
    endif()
    eddy_header_package(toml11 HEADER toml.hpp DEB libtoml11-dev
                        GIT https://github.com/ToruNiina/toml11.git TAG v3.7.1 GIT_INCLUDE .)
    eddy_compiled_package(eddy_minizip HEADERS minizip/unzip.h zlib.h LIBRARIES minizip z
                          DEBS libminizip-dev zlib1g-dev)
    eddy_compiled_package(eddy_libcsv HEADERS csv.h LIBRARIES csv DEBS libcsv-dev)
    if(NOT TARGET eddy_minizip)
        enable_language(C)
        eddy_fetch_minizip()
    endif()
    if(NOT TARGET eddy_libcsv)
        enable_language(C)
        eddy_fetch_libcsv()
    endif()
endif()
