# Copies of the library with sanitizers, which scripts/sanitize puts under the ordinary test driver.
# Only the sources that match Accel_SANITIZED_SOURCES are compiled again. The others come from the ordinary build.

get_target_property(instrumented Accel SOURCES)
list(FILTER instrumented INCLUDE REGEX "${Accel_SANITIZED_SOURCES}")

foreach(sanitizers IN ITEMS address,undefined thread)
  string(REGEX MATCH "^[a-z]+" kind "${sanitizers}")
  set(target AccelSanitized-${kind})
  add_library(${target} SHARED EXCLUDE_FROM_ALL ${instrumented})
  add_dependencies(${target} Accel)
  target_link_libraries(${target} PRIVATE "$<FILTER:$<TARGET_OBJECTS:Accel>,EXCLUDE,${Accel_SANITIZED_SOURCES}|cmake_pch>")
  foreach(property IN ITEMS COMPILE_DEFINITIONS COMPILE_FEATURES INCLUDE_DIRECTORIES LINK_DIRECTORIES LINK_LIBRARIES
                            LINK_OPTIONS VERSION SOVERSION CXX_VISIBILITY_PRESET VISIBILITY_INLINES_HIDDEN)
    get_property(value TARGET Accel PROPERTY ${property})
    set_property(TARGET ${target} APPEND PROPERTY ${property} ${value})
  endforeach()
  set_target_properties(
    ${target}
    PROPERTIES OUTPUT_NAME Accel
               DEFINE_SYMBOL Accel_EXPORTS
               LIBRARY_OUTPUT_DIRECTORY "${Accel_BINARY_DIR}/sanitized/${kind}")
  target_compile_options(${target} PRIVATE -fsanitize=${sanitizers} -fno-sanitize-recover=all -O0 -g1 -w)
  target_link_options(${target} PRIVATE -fsanitize=${sanitizers})
  target_precompile_headers(${target} PRIVATE ${Accel_PRECOMPILED_HEADERS})
endforeach()
