add_executable(kiln-worker worker/main.cpp)
target_link_libraries(kiln-worker PRIVATE kiln_worker_server)

# It goes into other people's programs, so it shows them only its entry points and asks for no C++ library.
add_library(kiln-capture MODULE capture/main.cpp)
target_link_libraries(kiln-capture PRIVATE kiln_opencl_intercept)
target_compile_options(kiln-capture PRIVATE -fno-sanitize=all)
target_link_options(kiln-capture PRIVATE -fno-sanitize=all -static-libstdc++ LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(kiln-capture PROPERTIES CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
install(TARGETS kiln-capture DESTINATION ${CMAKE_INSTALL_LIBDIR}/kiln)

add_executable(kiln-cli cli/commands.cpp cli/common.cpp cli/sourcecommands.cpp cli/studycommands.cpp
               cli/teachingcommands.cpp cli/tracecommands.cpp cli/jsonoutput.cpp cli/main.cpp
               cli/manual.cpp cli/textoutput.cpp)
target_link_libraries(kiln-cli PRIVATE kiln_workflow CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(kiln-cli PRIVATE KILN_VERSION="${PROJECT_VERSION}")
add_dependencies(kiln-cli kiln-worker kiln-capture)

add_custom_command(TARGET kiln-cli POST_BUILD
    COMMAND kiln-cli --man-page > kiln-cli.1
    COMMAND kiln-cli --bash-completion > kiln-cli.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kiln-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kiln-cli.bash RENAME kiln-cli
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

add_executable(kiln ide/main.cpp)
target_link_libraries(kiln PRIVATE kiln_ui)
target_compile_definitions(kiln PRIVATE KILN_VERSION="${PROJECT_VERSION}")
add_dependencies(kiln kiln-worker kiln-capture)

# The IDE and the command line look for the worker beside themselves.
install(TARGETS kiln kiln-cli kiln-worker)
