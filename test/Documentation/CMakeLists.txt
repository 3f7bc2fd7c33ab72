# Runs the C++ that the README and the manual show.
file(GLOB pages CONFIGURE_DEPENDS "${Accel_SOURCE_DIR}/README.md" "${Accel_SOURCE_DIR}/Documentation/*.md")
add_custom_command(
  OUTPUT Snippets.cxx
  COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/snippets.py" Snippets.cxx
  DEPENDS snippets.py ${pages}
  VERBATIM)

add_executable(AccelDocumentation Snippets.cxx)
target_include_directories(AccelDocumentation PRIVATE .)
target_link_libraries(AccelDocumentation PRIVATE Accel::Accel GTest::gtest_main)
if(NOT MSVC)
  target_compile_options(AccelDocumentation PRIVATE -O0 -U_FORTIFY_SOURCE -Wno-unused)
endif()
add_test(NAME AccelDocumentation COMMAND AccelDocumentation)
