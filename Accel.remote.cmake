# Copy this file into ITK's Modules/Remote folder, then configure ITK with
#   -DModule_Accel=ON -DModule_Accel_GIT_REPOSITORY=<URL or path of this repository>

set(Module_Accel_GIT_REPOSITORY "" CACHE STRING "URL or path of Accel's git repository")
mark_as_advanced(Module_Accel_GIT_REPOSITORY)
if(Module_Accel AND NOT Module_Accel_GIT_REPOSITORY)
  message(FATAL_ERROR "Set Module_Accel_GIT_REPOSITORY to the URL or path of Accel's git repository.")
endif()

itk_fetch_module(
  Accel
  "Image filters that run on CUDA and OpenCL devices inside an ordinary ITK pipeline."
  MODULE_COMPLIANCE_LEVEL 2
  GIT_REPOSITORY "${Module_Accel_GIT_REPOSITORY}"
  GIT_TAG main)
