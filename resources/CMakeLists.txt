# Icons, templates, examples and lessons are compiled in, so the IDE needs no files beside it.
function(kiln_embed target)
    set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    file(GLOB own CONFIGURE_DEPENDS ${here}/icons/*.svg ${here}/templates/*.cl)
    file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/examples/*/*
                                         ${PROJECT_SOURCE_DIR}/kernels/lessons/*/*)
    qt_add_resources(${target} own PREFIX / BASE ${here} FILES ${own})
    qt_add_resources(${target} examples PREFIX / BASE ${PROJECT_SOURCE_DIR}/kernels
                     FILES ${examples})
endfunction()

install(FILES desktop/kiln.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES desktop/kiln.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES man/kiln.1 man/kiln-worker.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES icons/kiln.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/kernels/examples ${PROJECT_SOURCE_DIR}/kernels/lessons
        DESTINATION ${CMAKE_INSTALL_DATADIR}/kiln)
