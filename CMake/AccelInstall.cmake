# Installs the relocatable package that find_package(Accel) reads.

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Accel")

install(TARGETS Accel AccelFactory EXPORT AccelTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/Accel")
install(DIRECTORY include/ "${PROJECT_BINARY_DIR}/include/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/Accel")
install(EXPORT AccelTargets NAMESPACE Accel:: DESTINATION "${package_dir}")

configure_file(CMake/AccelConfig.cmake.in package/AccelConfig.cmake @ONLY)
write_basic_package_version_file(package/AccelConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${package_dir}")
install(FILES CMake/AccelITKTarget.cmake CMake/AccelRegisterImageIO.cxx DESTINATION "${package_dir}")
