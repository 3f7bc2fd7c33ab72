# A user's project. ROUTE picks one of the ways to reach Accel.
cmake_minimum_required(VERSION 4.4)
project(Consumer LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17) # As ITK's own, which the public headers must suit.

if(ROUTE STREQUAL "package")
  find_package(Accel REQUIRED)
  set(libraries Accel::Accel)
elseif(ROUTE STREQUAL "fetch")
  include(FetchContent)
  FetchContent_Declare(Accel GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(Accel)
  set(libraries Accel::Accel)
elseif(ROUTE STREQUAL "module")
  find_package(ITK REQUIRED COMPONENTS Accel ITKIOMeta)
  include("${ITK_USE_FILE}")
  set(libraries ${ITK_LIBRARIES})
else()
  message(FATAL_ERROR "Set ROUTE to package, fetch or module.")
endif()

add_executable(Consumer Consumer.cxx)
target_link_libraries(Consumer PRIVATE ${libraries})
