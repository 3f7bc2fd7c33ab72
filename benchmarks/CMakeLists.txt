set(CMAKE_CXX_STANDARD 23)

file(GLOB sources CONFIGURE_DEPENDS *.cxx)
add_executable(AccelBenchmark ${sources})
target_link_libraries(AccelBenchmark PRIVATE Accel::Accel)
target_include_directories(AccelBenchmark PRIVATE . ../src)
target_precompile_headers(AccelBenchmark PRIVATE ${Accel_PRECOMPILED_HEADERS})
if(NOT MSVC)
  # Stock ITK is timed as users build it. GCC then sees an overrun in ImageAlgorithm::Copy that cannot happen.
  target_compile_options(AccelBenchmark PRIVATE -O3 $<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds>)
endif()

add_executable(AccelMMPRoundTrip mmp/RoundTrip.cxx)
target_link_libraries(AccelMMPRoundTrip PRIVATE Accel)
