cmake_minimum_required(VERSION 4.4)
project(Accel VERSION 0.1.0 LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Type of build" FORCE)
endif()

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT MSVC)
  # With contraction, stock ITK's sums differ from one build to the next, and no result could equal them.
  add_compile_options(-Wall -Wextra -ffp-contract=off)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # A binary needs only the ITK libraries that it calls, and LD_LIBRARY_PATH can redirect it to copies of them.
  add_link_options(LINKER:--as-needed LINKER:--enable-new-dtags)
endif()

set(Accel_LIBRARIES Accel)
# Parsing these takes longer than compiling most files.
set(Accel_PRECOMPILED_HEADERS <filesystem> <itkImage.h> <itkProcessObject.h> <itkVectorImage.h>)

if(NOT ITK_SOURCE_DIR)
  find_package(ITK REQUIRED)
  if(ITK_VERSION VERSION_LESS 5.4)
    message(FATAL_ERROR "Accel needs ITK 5.4 or later, but ${ITK_DIR} holds ${ITK_VERSION}.")
  endif()
endif()

# CastXML, which ITK's wrapping needs, cannot parse GCC 16's headers, and a wheel runs on the system's libstdc++.
set(oldest_gcc 16)
if(ITK_WRAP_PYTHON)
  set(oldest_gcc 11)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest_gcc)
  message(FATAL_ERROR "Accel needs GCC ${oldest_gcc}, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

# Only an ITK build tree has the module macros. They write into that tree, which a subproject should not do.
if(ITK_SOURCE_DIR)
  itk_module_impl()
elseif(PROJECT_IS_TOP_LEVEL AND EXISTS "${ITK_CMAKE_DIR}/ITKModuleMacros.cmake")
  list(APPEND CMAKE_MODULE_PATH "${ITK_CMAKE_DIR}")
  include(ITKModuleExternal)
else()
  include(CMake/AccelStandalone.cmake)
endif()
