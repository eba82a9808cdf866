# The tests that span chapters. Each folder is one binary, built on the finished library.

get_property(demos GLOBAL PROPERTY EDDY_DEMOS)
get_property(fixtures GLOBAL PROPERTY EDDY_FIXTURES)

string(COMPARE NOTEQUAL "${EDDY_SANITIZE}" "" sanitized)

function(eddy_add_spanning_tests folder)
    set(name test-${folder})
    eddy_add_tests(${name} "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" ${layer}_pieces
                   ${coroutines_layer}_pieces eddy_process ${ARGN})
    target_include_directories(${name} PRIVATE ${fixtures})
    target_compile_definitions(${name} PRIVATE EDDY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               EDDY_BINARY_DIR="${PROJECT_BINARY_DIR}"
                                               EDDY_SANITIZED=${sanitized}
                                               EDDY_HAS_TLS=$<TARGET_EXISTS:eddy_tls>)
endfunction()

eddy_add_spanning_tests(conformance)
target_include_directories(test-conformance PRIVATE conformance/nio)

eddy_add_spanning_tests(faults)
eddy_add_spanning_tests(stress)
target_include_directories(test-stress PRIVATE conformance/nio)

# The scenarios that have a socket, and the stress test, again on io_uring.
eddy_add_spanning_tests(uring ${uring_layer})
target_include_directories(test-uring PRIVATE uring)
file(GLOB stress_sources CONFIGURE_DEPENDS stress/*.cpp)
target_sources(test-uring PRIVATE ${stress_sources})
foreach(name recording replay flow_test lifecycle_test pipeline_test)
    target_sources(test-uring PRIVATE conformance/${name}.cpp)
endforeach()
set_tests_properties(test-uring PROPERTIES SKIP_RETURN_CODE 77)

eddy_add_spanning_tests(end-to-end eddy_json ${uring_layer})
add_dependencies(test-end-to-end ${demos} test-uring)
add_test(NAME test-end-to-end-uring
         COMMAND test-end-to-end --source-file=*echo_test*,*store_test*,*web_test*
                                 "--test-suite-exclude=only on epoll")
set_tests_properties(test-end-to-end-uring PROPERTIES ENVIRONMENT TRANSPORT=uring TIMEOUT 900
                                                      SKIP_RETURN_CODE 77)

eddy_add_spanning_tests(redis)
target_sources(test-redis PRIVATE end-to-end/server.cpp)
add_dependencies(test-redis ch12-capstone)

add_executable(http-oracle http/oracle.cpp)
target_link_libraries(http-oracle PRIVATE eddy::eddy)
target_compile_options(http-oracle PRIVATE -O0)
set_target_properties(http-oracle PROPERTIES EXCLUDE_FROM_ALL ON
                                             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

eddy_add_spanning_tests(lessons ${uring_layer})

foreach(folder labs lab-proofs install)
    eddy_add_spanning_tests(${folder} eddy_lab_tool)
    add_dependencies(test-${folder} eddy-lab)
endforeach()
add_dependencies(test-lab-proofs judge-reactor judge-memcached judge-socks5 ch07-writing)
target_compile_definitions(test-install PRIVATE EDDY_PACKAGE="${EDDY_PACKAGE}")

# These take too long for `make test`, or need more packages, so each has a make target of its own.
set_tests_properties(test-redis test-install test-lab-proofs PROPERTIES DISABLED ON)
set_target_properties(test-redis test-install test-lab-proofs PROPERTIES EXCLUDE_FROM_ALL ON)
if(sanitized)  # their time goes to compilers and to labs, which have sanitizers of their own
    set_tests_properties(test-labs PROPERTIES DISABLED ON)
    set_target_properties(test-labs eddy-lab eddy-coach eddy_lab_core eddy_lab_tool
                          eddy_lab_runtime PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# The answers to the labs' Extend and Catch tasks, with their tests. A lab's folder is one unit.
eddy_add_spanning_tests(lab-answers ${uring_layer})
get_target_property(answers test-lab-answers SOURCES)
if(NOT TARGET eddy_tls)
    list(FILTER answers EXCLUDE REGEX "/14/[^/]*$")
    set_target_properties(test-lab-answers PROPERTIES SOURCES "${answers}")
endif()
foreach(source IN LISTS answers)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME lab)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${lab})
endforeach()
set_target_properties(test-lab-answers PROPERTIES UNITY_BUILD_MODE GROUP)

add_subdirectory(programs)
add_dependencies(test-end-to-end rpc pubsub jobs downloads pool reconnect web fetch fastest)

add_dependencies(test-end-to-end either_transport)

add_executable(widget-oracle browser/widget_oracle.cpp)
target_link_libraries(widget-oracle PRIVATE eddy_ch09_pieces eddy_json)
set_target_properties(widget-oracle PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_executable(traced-pipeline browser/traced_pipeline.cpp)
target_link_libraries(traced-pipeline PRIVATE eddy::eddy eddy::trace)
set_target_properties(traced-pipeline PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_subdirectory(bench EXCLUDE_FROM_ALL)
add_subdirectory(fuzz EXCLUDE_FROM_ALL)
