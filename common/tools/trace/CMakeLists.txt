# eddy::trace, the writer of traces. It is apart from eddy::eddy because it needs a JSON library.

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(eddy_trace STATIC ${sources})
add_library(eddy::trace ALIAS eddy_trace)
target_include_directories(eddy_trace PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                      PRIVATE "${PROJECT_SOURCE_DIR}/common/tools")
# Private, or the bottom layer's <eddy/eddy.hpp> could hide the whole library's.
target_link_libraries(eddy_trace PRIVATE "$<BUILD_INTERFACE:eddy_common;eddy_json>"
                                 INTERFACE "$<INSTALL_INTERFACE:eddy::eddy>")
set_target_properties(eddy_trace PROPERTIES EXPORT_NAME trace)

file(GLOB page CONFIGURE_DEPENDS page/*)
set_source_files_properties(src/page_format.cpp PROPERTIES OBJECT_DEPENDS "${page}"
                                                           SKIP_UNITY_BUILD_INCLUSION ON)

if(EDDY_BUILD_TESTS)
    eddy_add_tests(test-trace "${CMAKE_CURRENT_SOURCE_DIR}/tests" eddy_trace eddy_process eddy_json)
endif()
