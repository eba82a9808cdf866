# Chapter 16 and eddy::uring. They are built even with no liburing: the lab and the chapter's own
# tests use a scripted ring, and a program hears of it from IoUring::isAvailable().

set(uring_chapter "${PROJECT_SOURCE_DIR}/chapters/16-io-uring")
eddy_add_chapter("${uring_chapter}" ON_TOP_OF eddy_ch12 LAYER uring_layer)

eddy_add_extension(uring ${uring_layer} "${uring_chapter}")
target_link_libraries(eddy_uring INTERFACE eddy)

set(has_liburing "")
if(TARGET eddy_liburing)
    file(STRINGS "${EDDY_uring_INCLUDE}/liburing/io_uring.h" has_liburing REGEX DEFER_TASKRUN)
endif()
if(has_liburing)
    target_compile_definitions(eddy_liburing INTERFACE EDDY_HAS_LIBURING)
    target_link_libraries(${uring_layer} PUBLIC eddy_liburing)
    target_link_libraries(eddy_uring INTERFACE "$<BUILD_INTERFACE:${EDDY_uring_LIBRARY}>"
                                               "$<INSTALL_INTERFACE:-luring>")
elseif(PROJECT_IS_TOP_LEVEL)
    message(STATUS "io_uring will be unavailable: it needs liburing 2.3, as in Debian's liburing-dev")
endif()

if(EDDY_BUILD_DEMOS)
    # An earlier chapter cannot include this one, so its server is given the transport as it is linked.
    add_library(eddy_uring_offer OBJECT "${uring_chapter}/demo/offer_transport.cpp")
    target_link_libraries(eddy_uring_offer PRIVATE ${uring_layer} eddy_ch12_pieces)
    foreach(server ch12-capstone ch13-http ch14-tls)
        get_target_property(type ${server} TYPE)
        if(type STREQUAL "EXECUTABLE")
            target_link_libraries(${server} PRIVATE eddy_uring_offer)
        endif()
    endforeach()
endif()
