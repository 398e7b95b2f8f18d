cmake_minimum_required(VERSION 3.25)
project(Kiln VERSION 0.1.0 DESCRIPTION "An IDE for writing and profiling OpenCL kernels"
        LANGUAGES C CXX)

option(KILN_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Joined sources must not clash, and the linter checks that for this number.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${KILN_WARNINGS_AS_ERRORS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# g++ 12 reports every inlined std::optional as maybe uninitialised.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# It takes joined sources for headers.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>")
add_link_options(LINKER:--as-needed)

include(GNUInstallDirs)
include(app/cmake/dependencies.cmake)
include(app/cmake/layers.cmake)

add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(ui)
add_subdirectory(app)
include(app/cmake/package.cmake)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
