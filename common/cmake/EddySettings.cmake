# Compiler settings for Eddy's own targets. None of them reaches a project that uses Eddy.

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
    endif()
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(Threads REQUIRED)

# Designated initializers leave fields at their defaults on purpose, hence the one -Wno.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wold-style-cast
                    -Woverloaded-virtual -Wno-missing-field-initializers)
if(EDDY_WERROR)
    add_compile_options(-Werror)
endif()

if(EDDY_SANITIZE)
    # The vptr check opens a pipe, and so gives false reports at the descriptor limit.
    add_compile_options(-fsanitize=${EDDY_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${EDDY_SANITIZE})
    if(EDDY_SANITIZE MATCHES thread)  # GCC and Clang have no macro for it in common
        add_compile_definitions(EDDY_THREAD_SANITIZER)
    endif()
endif()

if(EDDY_BUILD_TESTS)
    enable_testing()
endif()
