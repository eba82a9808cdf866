# What the demos, the tests and the labs are built with. None of it is in eddy::eddy.

if(EDDY_BUILD_DEMOS)
    # What demos and tests share: a plain client, measurements and the look of the output.
    file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
    add_library(eddy_common_pieces STATIC ${sources})
    target_include_directories(eddy_common_pieces PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(eddy_common_pieces PUBLIC eddy_common)

    # Other programs and their files, for the lab tool and the tests that span chapters.
    add_library(eddy_process STATIC process/files.cpp process/process.cpp)
    target_include_directories(eddy_process PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(eddy_process PUBLIC eddy_common)

    file(GLOB sources CONFIGURE_DEPENDS demo/*.cpp)
    add_library(eddy_demo STATIC ${sources})
    target_link_libraries(eddy_demo PUBLIC eddy_common_pieces PRIVATE eddy_cli11 eddy_trace)
    # CLI11 is slow to optimise, and it runs once. But the linker may give the whole program this
    # file's copy of a template, such as std::string, so -O0 would slow a server down.
    set_source_files_properties(demo/app.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>
                                                        SKIP_UNITY_BUILD_INCLUSION ON)
endif()

if(EDDY_BUILD_TESTS)
    file(GLOB sources CONFIGURE_DEPENDS testing/*.cpp)
    add_library(eddy_testing STATIC ${sources})
    target_link_libraries(eddy_testing PUBLIC eddy_common_pieces eddy_doctest)
    target_compile_options(eddy_testing PRIVATE -O0)
    target_compile_definitions(eddy_testing PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
                                                   DOCTEST_CONFIG_USE_STD_HEADERS)
    set_source_files_properties(testing/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

    file(READ testing/wrapped_calls.cpp wrappers)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS testing/wrapped_calls.cpp)
    string(REGEX MATCHALL "__wrap_[A-Za-z0-9_]+" wrappers "${wrappers}")
    list(TRANSFORM wrappers REPLACE "__wrap_" "LINKER:--wrap=")
    target_link_options(eddy_testing PUBLIC ${wrappers})
    target_link_options(eddy_testing PUBLIC "LINKER:--undefined=__wrap_recv")

    add_library(eddy_end_catch STATIC "${PROJECT_SOURCE_DIR}/tests/tsan_end_catch.cpp")
    target_link_options(eddy_end_catch INTERFACE "LINKER:--wrap=__cxa_end_catch"
                                                 "LINKER:--undefined=__wrap___cxa_end_catch")
    if(EDDY_SANITIZE MATCHES thread)
        target_link_libraries(eddy_common_pieces PUBLIC eddy_end_catch)
    endif()
endif()

if(EDDY_BUILD_TRACE)
    add_subdirectory(trace)
endif()
if(EDDY_BUILD_DEMOS)
    add_subdirectory(lab)
endif()
