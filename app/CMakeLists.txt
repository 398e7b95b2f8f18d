add_executable(kiln-worker worker/main.cpp)
target_link_libraries(kiln-worker PRIVATE kiln_worker_server)

add_executable(kiln-cli cli/commands.cpp cli/common.cpp cli/sourcecommands.cpp cli/studycommands.cpp
               cli/teachingcommands.cpp cli/jsonoutput.cpp cli/main.cpp cli/textoutput.cpp)
target_link_libraries(kiln-cli PRIVATE kiln_workflow CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(kiln-cli PRIVATE KILN_VERSION="${PROJECT_VERSION}")
add_dependencies(kiln-cli kiln-worker)

add_executable(kiln ide/main.cpp)
target_link_libraries(kiln PRIVATE kiln_ui)
target_compile_definitions(kiln PRIVATE KILN_VERSION="${PROJECT_VERSION}")
add_dependencies(kiln kiln-worker)

# The IDE and the command line look for the worker beside themselves.
install(TARGETS kiln kiln-cli kiln-worker)
