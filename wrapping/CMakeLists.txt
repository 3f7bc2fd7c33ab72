# The images that are wrapped, by ITK's mangled names. Vectors have as many components as their image has dimensions.
foreach(d IN LISTS ITK_WRAP_IMAGE_DIMS)
  foreach(t IN LISTS WRAP_ITK_INT)
    list(APPEND accel_integer_images I${t}${d})
  endforeach()
  foreach(t IN LISTS WRAP_ITK_REAL)
    list(APPEND accel_real_images I${t}${d})
  endforeach()
  foreach(t IN LISTS WRAP_ITK_COMPLEX_REAL)
    list(APPEND accel_complex_images I${t}${d})
  endforeach()
  foreach(t IN LISTS WRAP_ITK_SCALAR)
    list(APPEND accel_channel_images VI${t}${d})
  endforeach()
  foreach(t IN LISTS WRAP_ITK_RGB WRAP_ITK_RGBA)
    list(APPEND accel_channel_images I${t}${d})
  endforeach()
  foreach(t IN LISTS WRAP_ITK_VECTOR)
    list(APPEND accel_channel_images I${t}${d}${d})
  endforeach()
endforeach()
list(REMOVE_DUPLICATES accel_channel_images)
set(accel_images ${accel_integer_images} ${accel_real_images} ${accel_complex_images} ${accel_channel_images})

# accel_wrap_images(IRGBUC2 IF2) wraps the current class for those template arguments, if ITK wraps them.
macro(accel_wrap_images first second)
  if(ITKT_${first} AND ITKT_${second})
    itk_wrap_template("${ITKM_${first}}${ITKM_${second}}" "${ITKT_${first}}, ${ITKT_${second}}")
  endif()
endmacro()

# accel_wrap_texture_images(2 3) wraps the current texture filter in those dimensions, with vectors of floats as output.
macro(accel_wrap_texture_images)
  foreach(d ${ARGN})
    foreach(t IN LISTS WRAP_ITK_SCALAR)
      accel_wrap_images(I${t}${d} VIF${d})
    endforeach()
    if(d EQUAL 2)
      accel_wrap_images(IRGBUC2 VIF2)
      accel_wrap_images(VIUC2 VIF2)
      accel_wrap_images(VIF2 VIF2)
    endif()
  endforeach()
endmacro()

# Docstrings come from the headers. ITK's Doxygen settings leave these to its own build.
cmake_path(GET ITK_CMAKE_DIR PARENT_PATH ITK_SOURCE_DIR)
set(DOXYGEN_GENERATE_HTML NO)
set(DOXYGEN_GENERATE_XML YES)
set(DOXYGEN_CASE_SENSE_NAMES NO)
set(DOXYGEN_QUIET YES)
set(DOXYGEN_WARN_LOGFILE warnings.txt)
file(MAKE_DIRECTORY "${ITK_BINARY_DIR}/Utilities/Doxygen")

itk_wrap_module(Accel)
# No wrapped class names one of its classes, and loading it would load ITK's meshes and spatial objects too.
list(REMOVE_ITEM WRAPPER_LIBRARY_DEPENDS ITKImageFeature)
set(WRAPPER_SWIG_LIBRARY_FILES "${CMAKE_CURRENT_SOURCE_DIR}/AccelTypemaps.i")
file(GLOB WRAPPER_LIBRARY_CXX_SOURCES CONFIGURE_DEPENDS *.cxx)
set(WRAPPER_SUBMODULE_ORDER itkAccelStockBases itkAccelTextureImageFilterBase)
itk_auto_load_submodules()
string(APPEND ITK_WRAP_PYTHON_LIBRARY_IMPORTS "from itk.accel import _module\n_module.complete(globals())\n")
itk_end_wrap_module()

# ITK's reader loads every module that has a format, and a module that depends on the reader loads every format. Either
# takes seconds, so the files in io/ present the formats as a module of their own.
file(APPEND "${ITK_PYTHON_PACKAGE_DIR}/Configuration/AccelConfig.py"
     "factories = ()\ndepends = tuple(module for module in depends if module != 'ITKIOImageBase')\n")

# The work is in the library. Optimising the wrappers further would only lengthen their build.
set_property(TARGET AccelPython PROPERTY INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
if(NOT MSVC)
  set(light_optimization $<$<NOT:$<CONFIG:Debug>>:-O1>)
  target_compile_options(AccelPython PRIVATE ${light_optimization})
  # The linker takes the wrappers' copies of the factory's instantiations.
  file(GLOB factory "${Accel_SOURCE_DIR}/src/Factories/*.cxx")
  set_property(SOURCE ${factory} TARGET_DIRECTORY Accel PROPERTY COMPILE_OPTIONS ${light_optimization})
  set_property(SOURCE ${factory} TARGET_DIRECTORY Accel PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endif()

add_custom_command(
  TARGET AccelPython
  POST_BUILD
  COMMAND "${CMAKE_COMMAND}" "-DFILE=${ITK_PYTHON_PACKAGE_DIR}/Configuration/Accel_snake_case.py" -P
          "${Accel_SOURCE_DIR}/CMake/AccelKeepOwnFunctions.cmake"
  VERBATIM)

function(accel_add_python_files folder)
  file(COPY ${ARGN} DESTINATION "${ITK_PYTHON_PACKAGE_DIR}${folder}")
  wrap_itk_python_bindings_install("/itk${folder}" Accel ${ARGN})
endfunction()

file(GLOB package CONFIGURE_DEPENDS accel/*.py)
accel_add_python_files(/accel ${package})
accel_add_python_files(/Configuration io/AccelIOConfig.py)
accel_add_python_files("" __init_accel__.py io/AccelIOPython.py)
