# cmake -DDRIVER=program -DSUITE=name -P AccelRunSuite.cmake
# Runs one GoogleTest suite. CTest's own skip matching would hide a failed case behind a skipped one.
cmake_minimum_required(VERSION 4.4)

execute_process(
  COMMAND "${DRIVER}" "--gtest_filter=${SUITE}.*:${SUITE}/*.*"
  RESULT_VARIABLE status
  OUTPUT_VARIABLE output
  ECHO_OUTPUT_VARIABLE)

if(NOT status EQUAL 0)
  message(FATAL_ERROR "${SUITE} failed: ${status}")
elseif(output MATCHES "\\[  SKIPPED \\]")
  if("$ENV{CI}" STREQUAL "true")
    message(FATAL_ERROR "${SUITE} skipped a case, which CI does not allow.")
  endif()
  message("Accel suite passed with skips")
endif()
