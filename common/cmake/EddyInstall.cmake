# What `cmake --install` and `make package` give. Nothing in it names its own place, so it can move.
#
#   include/, lib/   eddy::eddy, eddy::tls, eddy::uring and eddy::trace, for find_package(eddy)
#   bin/             the demos and eddy-lab
#   libexec/, share/ what eddy-lab makes workspaces from; share/eddy/course has the lessons too

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/eddy")

install(TARGETS eddy EXPORT eddy-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
get_property(folders GLOBAL PROPERTY EDDY_HEADER_FOLDERS)
list(TRANSFORM folders APPEND /eddy)
install(DIRECTORY ${folders} TYPE INCLUDE)

if(EDDY_BUILD_TRACE)
    install(TARGETS eddy_trace EXPORT eddy-targets)
    install(DIRECTORY common/tools/trace/include/eddy TYPE INCLUDE)
endif()

if(TARGET eddy_tls)
    install(TARGETS eddy_tls EXPORT eddy-targets)
    install(DIRECTORY "${tls_chapter}/include/eddy" TYPE INCLUDE)
endif()

install(TARGETS eddy_uring EXPORT eddy-targets)
install(DIRECTORY "${uring_chapter}/include/eddy" TYPE INCLUDE)

install(EXPORT eddy-targets NAMESPACE eddy:: DESTINATION "${package}")
# A program that was written for one release works with every later one.
write_basic_package_version_file(eddy-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES common/cmake/eddy-config.cmake "${PROJECT_BINARY_DIR}/eddy-config-version.cmake"
        DESTINATION "${package}")

if(EDDY_BUILD_DEMOS)
    # eddy-lab looks for these folders beside its own, so their names are fixed.
    get_property(demos GLOBAL PROPERTY EDDY_DEMOS)
    install(TARGETS ${demos} eddy-lab DESTINATION bin)
    install(TARGETS eddy-coach DESTINATION libexec)
    install(DIRECTORY "${PROJECT_BINARY_DIR}/share/eddy/packages" DESTINATION share/eddy)

    if(TARGET eddy_tls)
        install(DIRECTORY "${PROJECT_BINARY_DIR}/share/eddy/openssl" DESTINATION share/eddy)
    endif()

    # The whole source tree, so that the lessons' commands work in it.
    install(DIRECTORY .devcontainer chapters common docs tests DESTINATION share/eddy/course
            USE_SOURCE_PERMISSIONS PATTERN node_modules EXCLUDE)
    install(FILES CMakeLists.txt Makefile README.md LICENSE DESTINATION share/eddy/course)
    file(WRITE "${PROJECT_BINARY_DIR}/installed/course-path" "course\n")
    install(FILES "${PROJECT_BINARY_DIR}/installed/course-path" DESTINATION share/eddy)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "eddy-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(EDDY_PACKAGE "${PROJECT_BINARY_DIR}/${CPACK_PACKAGE_FILE_NAME}.tar.gz")
include(CPack)
