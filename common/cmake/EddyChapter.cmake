# Turns a chapter's folder into targets. For chapters/03-spin-rebuild they are:
#
#   eddy_ch03           the layer, from include/ and src/; it links the layer before it
#   eddy_ch03_pieces    demo/ without main.cpp: teaching code that tests and later demos use too
#   ch03-spin-rebuild   the demo
#   test-03             the chapter's tests

# A doctest binary from the .cpp files in `directory` and in its numbered folders. CTest runs it
# under the same name.
function(eddy_add_tests name directory)
    file(GLOB sources CONFIGURE_DEPENDS "${directory}/*.cpp" "${directory}/[0-9][0-9]/*.cpp")
    if(NOT sources)
        return()
    endif()
    add_executable(${name} ${sources})
    # In this order, since the first <eddy/eddy.hpp> on the include path must be the top layer's.
    target_link_libraries(${name} PRIVATE ${ARGN} eddy_testing)
    # Optimising a test case takes longer than running it.
    target_compile_options(${name} PRIVATE -O0)
    # And most of the compiling is the same headers again.
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

# Gives `layer` an <eddy/eddy.hpp> that includes every public header up to its chapter. A chapter of
# the second part adds none, since it has a header of its own, such as <eddy/http.hpp>.
function(eddy_add_umbrella layer below directory)
    file(GLOB own CONFIGURE_DEPENDS RELATIVE "${directory}/include" "${directory}/include/eddy/*.hpp")
    set(headers "")
    if(below)
        get_target_property(headers ${below} EDDY_PUBLIC_HEADERS)
    endif()
    if(NOT layer MATCHES "^eddy_ch1[3-9]")
        list(APPEND headers ${own})
    endif()
    set_target_properties(${layer} PROPERTIES EDDY_PUBLIC_HEADERS "${headers}")

    list(JOIN headers ">\n#include <" includes)
    set(generated "${PROJECT_BINARY_DIR}/include/${layer}")
    file(CONFIGURE OUTPUT "${generated}/eddy/eddy.hpp"
         CONTENT "#pragma once\n\n#include <set>  // programs may count on it\n\n#include <${includes}>\n")
    target_include_directories(${layer} PUBLIC "$<BUILD_INTERFACE:${generated}>")
endfunction()

# The library part of `directory`. `below` is the layer that it builds on, if any.
function(eddy_add_layer layer below directory)
    file(GLOB sources CONFIGURE_DEPENDS "${directory}/src/*.cpp")
    add_library(${layer} STATIC EXCLUDE_FROM_ALL ${sources})
    target_compile_features(${layer} PUBLIC cxx_std_20)
    target_include_directories(${layer} PUBLIC "$<BUILD_INTERFACE:${directory}/include>")
    target_link_libraries(${layer} PUBLIC ${below})
    eddy_add_umbrella(${layer} "${below}" "${directory}")

    # A layer is compiled as one unit. That is quicker, and lets the compiler inline across its
    # small files. Editors need a command for each file, which a twin that is never built gives.
    if(NOT DEFINED CMAKE_UNITY_BUILD)
        set_target_properties(${layer} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
    if(NOT DEFINED CMAKE_UNITY_BUILD AND PROJECT_IS_TOP_LEVEL)
        add_library(${layer}_for_editors OBJECT EXCLUDE_FROM_ALL ${sources})
        target_link_libraries(${layer}_for_editors PRIVATE ${layer})
    endif()
endfunction()

function(eddy_layer_of directory result)
    cmake_path(GET directory FILENAME name)
    string(SUBSTRING "${name}" 0 2 number)
    set(${result} eddy_ch${number} PARENT_SCOPE)
endfunction()

# Adds the chapter in `directory`, and stores its layer's name in the variable named by LAYER.
function(eddy_add_chapter directory)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "ON_TOP_OF;LAYER" "")
    cmake_path(GET directory FILENAME name)
    string(SUBSTRING "${name}" 0 2 number)
    eddy_layer_of("${directory}" layer)
    set(${arg_LAYER} ${layer} PARENT_SCOPE)

    if(EXISTS "${directory}/src")
        eddy_add_layer(${layer} ${arg_ON_TOP_OF} "${directory}")
    else()  # the first and last chapters are programs, and add nothing to the library
        add_library(${layer} INTERFACE)
        get_target_property(headers ${arg_ON_TOP_OF} EDDY_PUBLIC_HEADERS)
        set_target_properties(${layer} PROPERTIES EDDY_PUBLIC_HEADERS "${headers}")
        target_link_libraries(${layer} INTERFACE ${arg_ON_TOP_OF})
    endif()
    if(NOT EDDY_BUILD_DEMOS)
        return()
    endif()

    file(GLOB pieces CONFIGURE_DEPENDS "${directory}/demo/*.cpp")
    list(FILTER pieces EXCLUDE REGEX "/main\\.cpp$")
    add_library(${layer}_pieces STATIC ${pieces})
    target_include_directories(${layer}_pieces PUBLIC "${directory}/demo")
    target_link_libraries(${layer}_pieces PUBLIC ${layer} ${arg_ON_TOP_OF}_pieces)

    add_executable(ch${name} "${directory}/demo/main.cpp")
    target_link_libraries(ch${name} PRIVATE ${layer}_pieces eddy_demo)
    set_property(GLOBAL APPEND PROPERTY EDDY_DEMOS ch${name})

    if(EDDY_BUILD_TESTS)
        eddy_add_tests(test-${number} "${directory}/tests" ${layer}_pieces)
        # A chapter's tests may use the fixtures of the chapters before it.
        set_property(GLOBAL APPEND PROPERTY EDDY_FIXTURES "${directory}/tests")
        get_property(fixtures GLOBAL PROPERTY EDDY_FIXTURES)
        if(TARGET test-${number})
            target_include_directories(test-${number} PRIVATE ${fixtures})
        endif()
    endif()
endfunction()

# eddy::eddy, which is every layer in one archive. The arguments are the chapters' folders.
#
# An optimised build compiles them again, as a single unit. The compiler can then inline across
# layers, with no link-time optimisation that would tie the archive to one compiler.
function(eddy_add_library)
    set(objects $<TARGET_OBJECTS:eddy_common>)
    set(patterns "${PROJECT_SOURCE_DIR}/common/src/*.cpp")
    set(folders "${PROJECT_SOURCE_DIR}/common/include")
    foreach(directory IN LISTS ARGN)
        if(EXISTS "${directory}/src")
            eddy_layer_of("${directory}" top)
            list(APPEND objects $<TARGET_OBJECTS:${top}>)
            list(APPEND patterns "${directory}/src/*.cpp")
            list(APPEND folders "${directory}/include")
        endif()
    endforeach()
    list(APPEND folders "${PROJECT_BINARY_DIR}/include/${top}")
    set_property(GLOBAL PROPERTY EDDY_HEADER_FOLDERS ${folders})

    if(CMAKE_BUILD_TYPE MATCHES "^Rel")
        file(GLOB sources CONFIGURE_DEPENDS ${patterns})
        add_library(eddy STATIC ${sources})
        target_include_directories(eddy PRIVATE ${folders})
        target_compile_options(eddy PRIVATE -O3)
        set_target_properties(eddy PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    else()
        add_library(eddy STATIC ${objects})
    endif()
    add_library(eddy::eddy ALIAS eddy)
    set_target_properties(eddy PROPERTIES LINKER_LANGUAGE CXX)
    target_compile_features(eddy PUBLIC cxx_std_20)
    target_include_directories(eddy SYSTEM INTERFACE "$<BUILD_INTERFACE:${folders}>")
    target_link_libraries(eddy PUBLIC Threads::Threads)
endfunction()

# Makes eddy::NAME: a layer's objects again, to be linked with eddy::eddy in place of the other layers.
function(eddy_add_extension name layer directory)
    add_library(eddy_${name} STATIC $<TARGET_OBJECTS:${layer}>)
    add_library(eddy::${name} ALIAS eddy_${name})
    set_target_properties(eddy_${name} PROPERTIES LINKER_LANGUAGE CXX EXPORT_NAME ${name})
    if(NOT PROJECT_IS_TOP_LEVEL)
        set_target_properties(eddy_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    target_include_directories(eddy_${name} SYSTEM INTERFACE "$<BUILD_INTERFACE:${directory}/include>")
endfunction()
