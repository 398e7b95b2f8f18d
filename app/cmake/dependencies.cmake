find_package(Threads REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets Svg DBus Charts)
find_package(OpenCL REQUIRED)
find_package(Boost 1.75 REQUIRED CONFIG)
find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(tl-expected REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

# Debian's Imath package needs the Python bindings installed; its half type needs only a header.
find_path(IMATH_INCLUDE_DIR Imath/half.h REQUIRED)
add_library(ImathHalf INTERFACE IMPORTED)
target_include_directories(ImathHalf INTERFACE ${IMATH_INCLUDE_DIR})
target_compile_definitions(ImathHalf INTERFACE IMATH_HALF_NO_LOOKUP_TABLE)

# QScintilla ships no CMake package.
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h PATH_SUFFIXES qt6 REQUIRED)
add_library(QScintilla INTERFACE IMPORTED)
target_include_directories(QScintilla INTERFACE ${QSCINTILLA_INCLUDE_DIR})
target_link_libraries(QScintilla INTERFACE ${QSCINTILLA_LIBRARY} Qt6::Widgets)

# Clang's own package needs every LLVM tool installed; Kiln needs only libclang and its headers.
set(KILN_LLVM_ROOT /usr/lib/llvm-19 CACHE PATH "Where LLVM 19 is installed")
find_library(LIBCLANG_LIBRARY NAMES clang-19 clang HINTS ${KILN_LLVM_ROOT}/lib REQUIRED)
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${KILN_LLVM_ROOT}/include REQUIRED)
find_path(CLANG_HEADER_DIR opencl-c-base.h HINTS ${KILN_LLVM_ROOT}/lib/clang/19/include REQUIRED)
# The C API cannot give preprocessed text, which the checker needs.
find_program(CLANG_PROGRAM NAMES clang-19 clang HINTS ${KILN_LLVM_ROOT}/bin NAMES_PER_DIR REQUIRED)
add_library(LibClang INTERFACE IMPORTED)
target_include_directories(LibClang INTERFACE ${LIBCLANG_INCLUDE_DIR})
target_link_libraries(LibClang INTERFACE ${LIBCLANG_LIBRARY})
target_compile_definitions(LibClang INTERFACE KILN_CLANG_HEADER_DIR="${CLANG_HEADER_DIR}")
