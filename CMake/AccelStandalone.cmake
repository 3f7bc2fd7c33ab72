# Builds Accel as a plain CMake package, without ITK's module macros.

set(Accel_STANDALONE TRUE)
option(Accel_BUILD_TESTING "Build Accel's tests" ${PROJECT_IS_TOP_LEVEL})
option(Accel_BUILD_EXAMPLES "Build Accel's examples and demo" OFF)
option(Accel_BUILD_BENCHMARKS "Build Accel's benchmarks" OFF)

include(GNUInstallDirs)
include("${ITK_CMAKE_DIR}/ITKInitializeCXXStandard.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AccelITKTarget.cmake")
accel_add_itk_target()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endif()
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_subdirectory(src)
include("${CMAKE_CURRENT_LIST_DIR}/AccelInstall.cmake")

if(Accel_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(Accel_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(Accel_BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
