# The projects' tests, such as judge-reactor. Workspaces compile them for themselves. Here they are
# held to the project's warnings, and `make prove-labs` runs them on real and on wrong servers.

file(GLOB sources CONFIGURE_DEPENDS judge/*.cpp)
add_library(eddy_judge OBJECT ${sources})
target_include_directories(eddy_judge PUBLIC judge)
target_link_libraries(eddy_judge PUBLIC eddy_testing eddy_process)
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(eddy_judge PROPERTIES UNITY_BUILD ON)
endif()

foreach(folder 91-reactor 92-memcached 93-socks5)
    string(REGEX REPLACE "^[0-9]+" judge name ${folder})
    eddy_add_tests(${name} "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/tests" eddy_judge)
    set_tests_properties(${name} PROPERTIES DISABLED ON)  # each needs a server
    if(EDDY_SANITIZE)
        set_target_properties(${name} eddy_judge PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endforeach()
