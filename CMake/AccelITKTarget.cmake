# Defines Accel::ITK, which carries what include(${ITK_USE_FILE}) would set on a whole directory: ITK's headers,
# its libraries and the registration of its IO and FFT factories. It is made where it is used, so that an installed
# Accel records no path to ITK. As a function, it leaves the caller's own choice of ITK components alone.
function(accel_add_itk_target)
  if(TARGET Accel::ITK)
    return()
  endif()
  find_package(ITK REQUIRED)

  add_library(Accel::ITK INTERFACE IMPORTED)
  target_include_directories(Accel::ITK INTERFACE ${ITK_INCLUDE_DIRS})
  target_link_directories(Accel::ITK INTERFACE ${ITK_LIBRARY_DIRS})
  target_link_libraries(Accel::ITK INTERFACE ${ITK_LIBRARIES})

  # ITK writes the headers under this variable's folder, where the caller may have its own.
  string(APPEND CMAKE_CURRENT_BINARY_DIR "/AccelITK")
  itk_generate_factory_registration()
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/ITKFactoryRegistration")
  target_include_directories(Accel::ITK INTERFACE "${CMAKE_CURRENT_BINARY_DIR}/ITKFactoryRegistration")
  foreach(factory IN LISTS ITK_FACTORY_LIST)
    string(TOUPPER "${factory}" factory)
    if(NOT ITK_NO_${factory}_FACTORY_REGISTER_MANAGER)
      target_compile_definitions(Accel::ITK INTERFACE ITK_${factory}_FACTORY_REGISTER_MANAGER)
    endif()
  endforeach()
endfunction()
