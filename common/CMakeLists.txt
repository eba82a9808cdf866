eddy_add_layer(eddy_common "" "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(eddy_common PUBLIC Threads::Threads)

add_subdirectory(tools)

if(EDDY_BUILD_TESTS)
    eddy_add_tests(test-common "${CMAKE_CURRENT_SOURCE_DIR}/tests")
endif()
