# The programs that `make bench` measures with. The peers need libuv1-dev and libasio-dev.

add_custom_target(bench-programs)
add_dependencies(bench-programs ch12-capstone ch13-http ch14-tls)

function(eddy_add_bench_program name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
    add_dependencies(bench-programs ${name})
endfunction()

eddy_add_bench_program(load load.cpp eddy_ch01 eddy_common_pieces)
eddy_add_bench_program(eddy-micro micro.cpp eddy::eddy)
# The library comes first, so that it is what a user gets, and not the chapters' own archives.
eddy_add_bench_program(eddy-echo servers/eddy_echo.cpp eddy::eddy eddy_ch07_pieces)
eddy_add_bench_program(eddy-uring-echo servers/eddy_uring_echo.cpp eddy::uring eddy::eddy eddy_ch07_pieces)
if(has_liburing)
    eddy_add_bench_program(uring-echo servers/uring_echo.cpp eddy_common_pieces eddy_liburing)
endif()
eddy_add_bench_program(eddy-coroutine-echo servers/eddy_coroutine_echo.cpp eddy::eddy eddy_ch15_pieces)
eddy_add_bench_program(epoll-echo servers/epoll_echo.cpp eddy_common_pieces)
eddy_add_bench_program(uv-echo servers/uv_echo.cpp eddy_common_pieces uv)
eddy_add_bench_program(asio-echo servers/asio_echo.cpp eddy_common_pieces)
eddy_add_bench_program(asio-coroutine-echo servers/asio_coroutine_echo.cpp eddy_common_pieces)
