# eddy-lab, and the coach that it puts in each workspace. The build folder is laid out like an
# installation, with bin/, libexec/ and share/, since the tool finds the course from its own place.

function(eddy_lab_sources result folder)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# The time goes to the compilers and tests that the tool runs, so optimising it would gain nothing.
add_compile_options(-O0)

eddy_lab_sources(sources core)
add_library(eddy_lab_core STATIC ${sources})
target_link_libraries(eddy_lab_core PUBLIC eddy_process eddy_json PRIVATE eddy_toml11)

eddy_lab_sources(sources coach)
add_executable(eddy-coach coach/main.cpp ${sources})
target_link_libraries(eddy-coach PRIVATE eddy_lab_core)
set_target_properties(eddy-coach PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")

eddy_lab_sources(sources tool)
add_library(eddy_lab_tool STATIC ${sources})
target_link_libraries(eddy_lab_tool PUBLIC eddy_lab_core PRIVATE eddy_minizip eddy_libcsv)

add_executable(eddy-lab tool/main.cpp)
target_link_libraries(eddy-lab PRIVATE eddy_lab_tool eddy_cli11)
add_dependencies(eddy-lab eddy-coach)

if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(eddy_lab_core eddy-coach eddy_lab_tool PROPERTIES UNITY_BUILD ON)
endif()

set(share "${PROJECT_BINARY_DIR}/share/eddy")
file(WRITE "${share}/course-path" "${PROJECT_SOURCE_DIR}\n")
file(GLOB toml "${EDDY_toml11_INCLUDE}/toml" "${EDDY_toml11_INCLUDE}/toml11")
file(COPY "${EDDY_doctest_INCLUDE}/doctest/doctest.h" DESTINATION "${share}/packages/doctest")
file(COPY "${EDDY_cli11_INCLUDE}/CLI" "${EDDY_json_INCLUDE}/nlohmann"
          "${EDDY_toml11_INCLUDE}/toml.hpp" ${toml} DESTINATION "${share}/packages")

if(EDDY_BUILD_TESTS)
    # Workspaces compile these for themselves. Here they are held to the project's warnings.
    add_library(eddy_lab_runtime OBJECT workspace/runtime.cpp workspace/test_main.cpp)
    target_link_libraries(eddy_lab_runtime PRIVATE eddy_testing)
    set_target_properties(eddy_lab_runtime PROPERTIES UNITY_BUILD OFF)

    eddy_add_layer(eddy_lab00 eddy_common "${CMAKE_CURRENT_SOURCE_DIR}/00-set-up")
    eddy_add_tests(test-lab-00 "${CMAKE_CURRENT_SOURCE_DIR}/00-set-up/tests" eddy_lab00)

    add_subdirectory(projects)
endif()
