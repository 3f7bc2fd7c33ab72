# The public headers are C++17, as ITK's are.
set(CMAKE_CXX_STANDARD 23)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cxx)
file(GLOB plugin_sources CONFIGURE_DEPENDS Factories/*Plugin*.cxx)
file(GLOB factory_sources CONFIGURE_DEPENDS Factories/*.cxx)
list(REMOVE_ITEM sources ${factory_sources})
list(REMOVE_ITEM factory_sources ${plugin_sources})

set(embed_script "${Accel_SOURCE_DIR}/CMake/AccelEmbedSources.cmake")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/EmbeddedSources.cxx")
add_custom_command(
  OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${kernels}" "-DOUTPUT=${embedded}" -P "${embed_script}"
  DEPENDS ${kernels} "${embed_script}"
  COMMENT "Embedding the kernel sources"
  VERBATIM)
list(APPEND sources "${embedded}")

if(Accel_STANDALONE)
  # Shared, so that a plugin and the program that loads it use one runtime.
  add_library(Accel SHARED ${sources})

  include(GenerateExportHeader)
  generate_export_header(
    Accel
    EXPORT_FILE_NAME "${Accel_BINARY_DIR}/include/AccelExport.h"
    EXPORT_MACRO_NAME Accel_EXPORT
    NO_EXPORT_MACRO_NAME Accel_HIDDEN)
  target_include_directories(
    Accel PUBLIC "$<BUILD_INTERFACE:${Accel_SOURCE_DIR}/include>" "$<BUILD_INTERFACE:${Accel_BINARY_DIR}/include>")
  target_compile_features(Accel PUBLIC cxx_std_17)
  target_sources(Accel PUBLIC "$<BUILD_INTERFACE:${Accel_SOURCE_DIR}/CMake/AccelRegisterImageIO.cxx>"
                              "$<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}/cmake/Accel/AccelRegisterImageIO.cxx>")

  # Users get all of ITK with its factories. The library itself registers none of those.
  itk_module_config(Filters ITKCommon ITKConvolution ITKFFT ITKImageFeature ITKIOImageBase ITKSmoothing)
  target_include_directories(Accel SYSTEM PRIVATE ${Filters_INCLUDE_DIRS})
  target_link_directories(Accel PRIVATE ${ITK_LIBRARY_DIRS})
  find_package(Threads REQUIRED)
  target_link_libraries(Accel PRIVATE ${Filters_LIBRARIES} Threads::Threads INTERFACE Accel::ITK)

  # The factory's instantiations take longer to compile than all the rest, so programs without it do not wait for them.
  add_library(AccelFactory SHARED ${factory_sources})
  target_link_libraries(AccelFactory PUBLIC Accel)
  target_include_directories(AccelFactory PRIVATE .)
  target_compile_options(AccelFactory PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O2>)
  # GCC sees an overrun in ITK's ImageAlgorithm::Copy that cannot happen.
  target_compile_options(AccelFactory PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds>)
  target_link_options(AccelFactory PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)
  set_target_properties(AccelFactory PROPERTIES INSTALL_RPATH "$ORIGIN")
  set_target_properties(
    Accel AccelFactory
    PROPERTIES VERSION ${Accel_VERSION}
               SOVERSION ${Accel_VERSION_MAJOR}.${Accel_VERSION_MINOR}
               CXX_VISIBILITY_PRESET hidden
               VISIBILITY_INLINES_HIDDEN ON)

  # Users link both through one name.
  set_target_properties(Accel PROPERTIES EXPORT_NAME Core)
  set_target_properties(AccelFactory PROPERTIES EXPORT_NAME Accel)
  add_library(Accel::Accel ALIAS AccelFactory)
  add_library(Accel::Core ALIAS Accel)
else()
  itk_module_add_library(Accel ${sources} ${factory_sources})
  add_library(Accel::Accel ALIAS Accel)
endif()

target_include_directories(Accel PRIVATE .)
target_precompile_headers(Accel PRIVATE ${Accel_PRECOMPILED_HEADERS})
include("${Accel_SOURCE_DIR}/CMake/AccelVkFFT.cmake")

# ITK unloads plugins at exit, when the runtime's threads and images may still need this code.
target_link_options(Accel PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)

if(Accel_STANDALONE)
  # ITK loads every library in a folder on ITK_AUTOLOAD_PATH, so the plugin has a folder to itself.
  add_library(AccelPlugin MODULE ${plugin_sources})
  target_link_libraries(AccelPlugin PRIVATE AccelFactory)
  target_include_directories(AccelPlugin PRIVATE .)
  set_target_properties(
    AccelPlugin
    PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${Accel_BINARY_DIR}/lib/AccelPlugin"
               INSTALL_RPATH "$ORIGIN/.."
               CXX_VISIBILITY_PRESET hidden
               VISIBILITY_INLINES_HIDDEN ON)
  install(TARGETS AccelPlugin DESTINATION "${CMAKE_INSTALL_LIBDIR}/AccelPlugin")
endif()

if(Accel_STANDALONE AND Accel_SANITIZED_SOURCES)
  include("${Accel_SOURCE_DIR}/CMake/AccelSanitizedLibraries.cmake")
endif()
