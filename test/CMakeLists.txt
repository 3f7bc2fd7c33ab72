set(CMAKE_CXX_STANDARD 23)
set(Accel_TEST_PATTERN "*" CACHE STRING "Build only the test/PATTERNGTest.cxx files; a list of globs")

if(Accel_STANDALONE)
  find_package(GTest REQUIRED)
  set(test_libraries GTest::gtest)
else()
  itk_module_test()
  set(test_libraries ${Accel-Test_LIBRARIES} GTest::GTest)
endif()

list(TRANSFORM Accel_TEST_PATTERN APPEND GTest.cxx OUTPUT_VARIABLE patterns)
file(GLOB tests CONFIGURE_DEPENDS ${patterns})
file(GLOB support CONFIGURE_DEPENDS Support/*.cxx)
if(NOT tests)
  message(FATAL_ERROR "No file in ${CMAKE_CURRENT_SOURCE_DIR} matches ${patterns}. Check Accel_TEST_PATTERN.")
endif()

add_executable(AccelGTestDriver ${tests} ${support})
target_link_libraries(AccelGTestDriver PRIVATE Accel ${test_libraries})
target_include_directories(AccelGTestDriver PRIVATE . ../src)
target_precompile_headers(AccelGTestDriver PRIVATE ${Accel_PRECOMPILED_HEADERS} <gtest/gtest.h>)
if(NOT MSVC)
  # Instantiating stock filters dominates the build.
  target_compile_options(AccelGTestDriver PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
if(tests MATCHES "FactoryGTest")
  target_link_libraries(AccelGTestDriver PRIVATE Accel::Accel)
endif()

# The suites are listed when CTest starts, as they depend on the devices present.
set(discovery "${CMAKE_CURRENT_BINARY_DIR}/AccelSuites.cmake")
file(
  GENERATE
  OUTPUT "${discovery}"
  CONTENT "set(cmake [==[${CMAKE_COMMAND}]==])
set(driver [==[$<TARGET_FILE:AccelGTestDriver>]==])
set(source_dir [==[${Accel_SOURCE_DIR}]==])
include([==[${Accel_SOURCE_DIR}/CMake/AccelListSuites.cmake]==])
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${discovery}")

if(TARGET AccelPlugin)
  # This program knows nothing of Accel.
  add_executable(AccelStockProgram Plugin/StockProgram.cxx)
  target_link_libraries(AccelStockProgram PRIVATE Accel::ITK)
  add_test(NAME AccelPlugin
           COMMAND "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:AccelStockProgram> -DPLUGINS=$<TARGET_FILE_DIR:AccelPlugin>
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/Plugin/CompareOutputs.cmake")

  add_executable(AccelFormatsByLinking Plugin/FormatProgram.cxx)
  target_link_libraries(AccelFormatsByLinking PRIVATE Accel::Core)
  add_executable(AccelFormatsByPlugin Plugin/FormatProgram.cxx)
  target_link_libraries(AccelFormatsByPlugin PRIVATE Accel::ITK)
  foreach(program IN ITEMS AccelFormatsByLinking AccelFormatsByPlugin)
    add_test(NAME ${program} COMMAND ${program})
    set_property(TEST ${program} PROPERTY PASS_REGULAR_EXPRESSION "^AccelCFLImageIO\n$")
  endforeach()
  set_property(TEST AccelFormatsByPlugin PROPERTY ENVIRONMENT "ITK_AUTOLOAD_PATH=$<TARGET_FILE_DIR:AccelPlugin>")
endif()

foreach(example IN ITEMS AccelBilateral AccelDemo AccelTextureMap AccelReconstruct)
  if(TARGET ${example})
    add_test(NAME ${example} COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/${example}Test.py" $<TARGET_FILE:${example}>)
  endif()
endforeach()

if(Accel_BUILD_EXAMPLES)
  add_subdirectory(Documentation)

  # Without the program, the test says how to build it.
  add_test(NAME AccelViewer COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/AccelViewerTest.py"
                                    $<$<TARGET_EXISTS:AccelViewer>:$<TARGET_FILE:AccelViewer>>)
  set_property(TEST AccelViewer PROPERTY SKIP_RETURN_CODE 77)
endif()
