find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
include(GoogleTest)

# Debian's NumPy and PyOpenCL belong to the system's Python, whichever comes first on the PATH.
set(KILN_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python that has NumPy and PyOpenCL")

add_executable(kiln-test-application capture/application.cpp)
target_link_libraries(kiln-test-application PRIVATE OpenCL::OpenCL)
target_compile_definitions(kiln-test-application PRIVATE CL_HPP_ENABLE_EXCEPTIONS
    CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)

add_library(kiln_test_support STATIC support/madetrace.cpp support/ondevice.cpp
            support/randomkernel.cpp support/scratch.cpp)
target_include_directories(kiln_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_test_support PUBLIC kiln_workflow GTest::gmock rapidcheck)
target_compile_definitions(kiln_test_support PUBLIC
    KILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" KILN_PYTHON="${KILN_PYTHON}"
    KILN_APPLICATION="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kiln-test-application"
    KILN_CLI="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kiln-cli")
add_dependencies(kiln_test_support kiln-cli kiln-test-application)

add_library(kiln_ide_driver STATIC support/ide.cpp)
target_link_libraries(kiln_ide_driver PUBLIC kiln_test_support kiln_ui Qt6::Test)

function(kiln_tests name)
    add_executable(${name} ${ARGN})
    # Optimising the tests' own code would take longer than running it.
    target_compile_options(${name} PRIVATE -O0)
    if(NOT CMAKE_UNITY_BUILD)
        target_precompile_headers(${name} PRIVATE <gmock/gmock.h> <boost/rational.hpp> <filesystem>)
    endif()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600
                         ENVIRONMENT_MODIFICATION "RC_PARAMS=set:seed=1"
                         ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
endfunction()

kiln_tests(kiln-core-tests
    cli/cli_test.cpp core/data_test.cpp core/datafile_test.cpp core/faults_test.cpp
    core/guess_test.cpp core/language_test.cpp core/pipeline_test.cpp core/plan_test.cpp
    core/planner_test.cpp core/projectfile_test.cpp core/run_test.cpp)
target_link_libraries(kiln-core-tests PRIVATE
    kiln_test_support kiln_opencl GTest::gtest_main nlohmann_json::nlohmann_json)

kiln_tests(kiln-check-tests
    check/checking_test.cpp check/debugger_test.cpp check/equivalence_test.cpp check/suite_test.cpp
    check/warps_test.cpp)
target_link_libraries(kiln-check-tests PRIVATE kiln_test_support GTest::gtest_main)

kiln_tests(kiln-measure-tests
    measure/compare_test.cpp measure/machines_test.cpp measure/statistics_test.cpp
    measure/tune_test.cpp)
target_link_libraries(kiln-measure-tests PRIVATE kiln_test_support GTest::gtest_main)

kiln_tests(kiln-editor-tests editor/diagnostics_test.cpp editor/port_test.cpp editor/service_test.cpp)
target_link_libraries(kiln-editor-tests PRIVATE kiln_test_support GTest::gtest_main)

kiln_tests(kiln-lesson-tests lessons/course_test.cpp lessons/grading_test.cpp)
target_link_libraries(kiln-lesson-tests PRIVATE
    kiln_test_support GTest::gtest_main nlohmann_json::nlohmann_json)

kiln_tests(kiln-capture-tests capture/capture_test.cpp capture/tracefile_test.cpp)
target_link_libraries(kiln-capture-tests PRIVATE
    kiln_test_support GTest::gtest_main nlohmann_json::nlohmann_json)

kiln_tests(kiln-product-tests
    product/fuzz_test.cpp product/hardship_test.cpp product/install_test.cpp product/manual_test.cpp)
target_link_libraries(kiln-product-tests PRIVATE kiln_test_support GTest::gtest_main)
target_compile_definitions(kiln-product-tests PRIVATE KILN_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(kiln-product-tests kiln kiln_core)

kiln_tests(kiln-ui-tests
    ui/assist_test.cpp ui/debugging_test.cpp ui/editing_test.cpp ui/forms_test.cpp ui/lab_test.cpp
    ui/lessons_test.cpp ui/main.cpp ui/recovery_test.cpp ui/results_test.cpp ui/studies_test.cpp
    ui/soak_test.cpp ui/traces_test.cpp ui/walks_test.cpp)
target_link_libraries(kiln-ui-tests PRIVATE kiln_ide_driver)

add_executable(kiln-bench
    bench/arrays.cpp bench/checks.cpp bench/debugging.cpp bench/editloop.cpp bench/guessing.cpp
    bench/lab.cpp bench/main.cpp
    bench/stalls.cpp bench/traces.cpp bench/tuning.cpp bench/typing.cpp bench/wide.cpp)
target_link_libraries(kiln-bench PRIVATE kiln_ide_driver)
target_compile_definitions(kiln-bench PRIVATE
    KILN_IDE="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kiln"
    KILN_FETCHED="${PROJECT_BINARY_DIR}/peers"
    KILN_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/bench/peers.py")
add_dependencies(kiln-bench kiln)
