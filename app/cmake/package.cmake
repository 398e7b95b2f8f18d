# The core as one shared library, for `find_package(Kiln)`, and the Debian package.
include(CMakePackageConfigHelpers)

set(layers data plan worker/protocol worker/client language project check measure exchange lessons workflow)
add_library(kiln_core SHARED)
foreach(layer IN LISTS layers)
    string(REPLACE "/" "_" target "kiln_${layer}")
    target_sources(kiln_core PRIVATE $<TARGET_OBJECTS:${target}>)
    install(DIRECTORY core/${layer}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/kiln/${layer}
            FILES_MATCHING PATTERN *.h PATTERN hosts EXCLUDE PATTERN runtime EXCLUDE)
endforeach()
target_link_libraries(kiln_core
    PUBLIC Boost::headers fmt::fmt Qt6::Core tl::expected
    PRIVATE $<BUILD_INTERFACE:kiln_workflow>)
target_compile_features(kiln_core PUBLIC cxx_std_20)
set_target_properties(kiln_core PROPERTIES OUTPUT_NAME kiln EXPORT_NAME Core LINKER_LANGUAGE CXX
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} VERSION ${PROJECT_VERSION})
install(TARGETS kiln_core EXPORT KilnTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/kiln)
write_basic_package_version_file(KilnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT KilnTargets NAMESPACE Kiln:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Kiln)
install(FILES resources/package/KilnConfig.cmake ${PROJECT_BINARY_DIR}/KilnConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Kiln)

set(manual ${CMAKE_INSTALL_DATADIR}/doc/kiln)
install(FILES README.md CHANGELOG.md resources/package/copyright DESTINATION ${manual})
install(DIRECTORY docs DESTINATION ${manual})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME kiln)
set(CPACK_PACKAGE_CONTACT "The Kiln maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Kiln builds, runs, verifies, checks, debugs, tunes and times kernels on any
vendor's device, with no host code. It also captures other OpenCL programs,
and has a course with marked exercises.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What Kiln runs or loads, beside what it links.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, bubblewrap, clang-19, clang-format-19, fonts-hack, fonts-inter, \
libclang-common-19-dev, pocl-opencl-icd, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-numpy, python3-pyopencl")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "oclgrind, libboost1.81-dev | libboost-dev (>= 1.75), libexpected-dev, \
libfmt-dev, qt6-base-dev")
include(CPack)
