set(CMAKE_CXX_STANDARD 23)

file(GLOB common CONFIGURE_DEPENDS Common/*.cxx)
add_library(AccelExamples STATIC ${common})
target_include_directories(AccelExamples PUBLIC .)
target_link_libraries(AccelExamples PUBLIC Accel::Core)

# Each Name.cxx is a program, together with the sources in the folder Name/ if there is one.
file(GLOB examples CONFIGURE_DEPENDS *.cxx)
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  file(GLOB parts CONFIGURE_DEPENDS ${name}/*.cxx)
  add_executable(${name} "${example}" ${parts})
  target_link_libraries(${name} PRIVATE AccelExamples)
endforeach()

option(Accel_BUILD_VIEWER "Build the viewer among the examples. It needs VTK." OFF)
if(Accel_BUILD_VIEWER)
  add_subdirectory(Viewer)
endif()
