# Chapter 14 and eddy::tls. They are apart from eddy::eddy, which needs no package.

if(NOT TARGET eddy_openssl)
    set(why "Chapter 14 is skipped: it needs OpenSSL 3 and its headers, as in Debian's libssl-dev")
    if(PROJECT_IS_TOP_LEVEL)
        message(STATUS "${why}")
        # So that `make run CH=14` and `make test CH=14` say the same.
        set(stand_in "${PROJECT_BINARY_DIR}/bin/ch14-tls")
        file(GENERATE OUTPUT "${stand_in}" CONTENT "#!/bin/sh\necho \"${why}\"\n"
             FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
        add_custom_target(ch14-tls)
        add_custom_target(test-14 "${stand_in}")
        add_test(NAME test-14 COMMAND "${stand_in}")
        set_tests_properties(test-14 PROPERTIES SKIP_RETURN_CODE 0)
    endif()
    return()
endif()

eddy_add_chapter("${tls_chapter}" ON_TOP_OF ${layer} LAYER layer)
target_link_libraries(${layer} PUBLIC eddy_openssl)

eddy_add_extension(tls ${layer} "${tls_chapter}")
target_link_libraries(eddy_tls INTERFACE eddy "$<BUILD_INTERFACE:eddy_openssl>"
                                         "$<INSTALL_INTERFACE:${EDDY_OPENSSL_FLAGS}>")

if(EDDY_BUILD_DEMOS)  # for the lab's workspaces, whose machines need only the shared libraries
    set(share "${PROJECT_BINARY_DIR}/share/eddy/openssl")
    file(COPY "${EDDY_OPENSSL_INCLUDE}/openssl" "${EDDY_OPENSSL_CONFIGURATION}/openssl"
         DESTINATION "${share}")
    list(JOIN EDDY_OPENSSL_FLAGS " " flags)
    file(WRITE "${share}/openssl.mk" "libraries := ${flags}\n")
endif()
