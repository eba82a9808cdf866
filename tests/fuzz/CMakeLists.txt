# The programs that `make fuzz` runs. They need Clang's libFuzzer.

file(GLOB store CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/chapters/12-capstone/demo/*.cpp")
list(FILTER store EXCLUDE REGEX "/(main|redis_peer|transports)\\.cpp$")

add_executable(fuzz-decoders decoders.cpp)
add_executable(fuzz-http http.cpp)
add_executable(fuzz-resp resp.cpp ${store})
# The store's own sources, so that the other chapters' demos need not be built.
set_target_properties(fuzz-resp PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(fuzz-resp PRIVATE "${PROJECT_SOURCE_DIR}/chapters/12-capstone/demo"
                                             "${PROJECT_SOURCE_DIR}/chapters/05-pipeline/demo")

foreach(name fuzz-decoders fuzz-http fuzz-resp)
    target_link_libraries(${name} PRIVATE eddy::eddy)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endforeach()
