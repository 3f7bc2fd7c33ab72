# Each Name.cxx is a program, together with the sources in the folder Name/ if there is one.
file(GLOB examples CONFIGURE_DEPENDS *.cxx)
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  file(GLOB parts CONFIGURE_DEPENDS ${name}/*.cxx)
  add_executable(${name} "${example}" ${parts})
  target_link_libraries(${name} PRIVATE Accel::Core)
endforeach()
