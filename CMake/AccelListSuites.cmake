# Read by CTest, with `cmake`, `driver` and `source_dir` set. Adds one test for each GoogleTest suite, since
# starting the devices anew for every case would take longer than the cases do.

set(ENV{ACCEL_SOURCE_DIR} "${source_dir}")
execute_process(COMMAND "${driver}" --gtest_list_tests OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET)
string(REGEX MATCHALL "\n[A-Za-z0-9_/]+\\.[ \n]" suites "\n${listing}")
if(NOT status EQUAL 0 OR NOT suites)
  # The driver is missing or broken. Let that fail as a test, so that the rest of an ITK tree can still be tested.
  add_test(AccelGTestDriver "${driver}" --gtest_list_tests --gtest_fail_if_no_test_linked)
  return()
endif()

# Suite/0, Suite/1, ... are the instances of one typed suite.
list(TRANSFORM suites REPLACE "^\n|(/[0-9]+)?\\.[ \n]$" "")
list(REMOVE_DUPLICATES suites)

foreach(suite IN LISTS suites)
  add_test("${suite}" "${cmake}" "-DDRIVER=${driver}" "-DSUITE=${suite}" -P "${source_dir}/CMake/AccelRunSuite.cmake")
  set_tests_properties(
    "${suite}" PROPERTIES LABELS AccelGTest SKIP_REGULAR_EXPRESSION "Accel suite passed with skips" TIMEOUT 1500)
  if(suite STREQUAL "CudaFaults")
    # It takes all of a GPU's memory.
    set_tests_properties("${suite}" PROPERTIES RUN_SERIAL TRUE)
  endif()
endforeach()
