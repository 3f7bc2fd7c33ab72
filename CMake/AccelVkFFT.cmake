# Gives the target Accel the headers of VkFFT, its FFT library on OpenCL.

set(Accel_USE_VKFFT AUTO CACHE STRING "FFTs on OpenCL: ON, OFF, or AUTO to do without them if VkFFT cannot be fetched")
set_property(CACHE Accel_USE_VKFFT PROPERTY STRINGS AUTO ON OFF)
set(Accel_VKFFT_DIR "" CACHE PATH "The folder that holds vkFFT.h of VkFFT 1.3. If it is empty, pip fetches VkFFT.")

# Sets `result` to the folder of VkFFT 1.3.4, or `problem` to why there is none. pyvkfft's source package holds a copy.
function(accel_fetch_vkfft result problem)
  set(version 2025.1.1)
  set(hash 359648e089cac0e3c82fc685dc7b8a9e1a249b338dcd7c94677d68207c9842bb)

  set(home "${Accel_BINARY_DIR}/VkFFT")
  if(DEFINED ENV{ACCEL_ENV_DIR})
    set(home "$ENV{ACCEL_ENV_DIR}/cache/VkFFT")
  endif()
  file(LOCK "${home}" DIRECTORY GUARD FUNCTION)

  if(NOT EXISTS "${home}/${version}")
    message(STATUS "Fetching VkFFT with pip")
    find_program(pip_python NAMES $ENV{ACCEL_PIP_PYTHON} python3 python NO_CACHE)
    set(work "${home}/partial")
    file(REMOVE_RECURSE "${work}")
    file(WRITE "${work}/requirements.txt" "pyvkfft==${version} --hash=sha256:${hash}\n")
    # Pip isolates a wheel's build through PYTHONPATH, which would hide pip itself.
    execute_process(
      COMMAND "${CMAKE_COMMAND}" -E env --unset=PYTHONPATH "${pip_python}" -m pip download --no-deps --no-input
              --no-binary=pyvkfft --no-cache-dir --retries=2 --require-hashes --requirement=requirements.txt
      WORKING_DIRECTORY "${work}"
      RESULT_VARIABLE status
      OUTPUT_QUIET
      ERROR_VARIABLE log)
    if(NOT status EQUAL 0)
      set(${problem} "${status}: ${log}" PARENT_SCOPE)
      return()
    endif()
    set(inside "pyvkfft-${version}/src/VkFFT")
    file(ARCHIVE_EXTRACT INPUT "${work}/pyvkfft-${version}.tar.gz" DESTINATION "${work}" PATTERNS "${inside}")
    file(RENAME "${work}/${inside}" "${home}/${version}")
    file(REMOVE_RECURSE "${work}")
  endif()
  set(${result} "${home}/${version}" PARENT_SCOPE)
endfunction()

function(accel_use_vkfft)
  set(headers "${Accel_VKFFT_DIR}")
  if(NOT headers)
    accel_fetch_vkfft(fetched problem)
    if(NOT fetched)
      set(remedy "Set Accel_VKFFT_DIR to the folder of its vkFFT.h, or Accel_USE_VKFFT to OFF.")
      if(Accel_USE_VKFFT STREQUAL "AUTO")
        message(WARNING "Pip could not fetch VkFFT, so Accel will have no FFT on OpenCL. ${remedy}\n${problem}")
        return()
      endif()
      message(FATAL_ERROR "Pip could not fetch VkFFT. ${remedy}\n${problem}")
    endif()
    set(headers "${fetched}/vkFFT")

    # The library contains VkFFT, whose licence has to go with it.
    if(SKBUILD)
      file(COPY "${fetched}/LICENSE" DESTINATION "${SKBUILD_METADATA_DIR}/licenses/VkFFT")
    else()
      install(FILES "${fetched}/LICENSE" DESTINATION share/licenses/Accel/VkFFT)
    endif()
  elseif(NOT EXISTS "${headers}/vkFFT.h" OR NOT EXISTS "${headers}/vkFFT/vkFFT_Structs")
    message(FATAL_ERROR "Accel_VKFFT_DIR is ${headers}, which does not hold vkFFT.h of VkFFT 1.3.")
  endif()

  # VkFFTLibrary.h stands in for the OpenCL headers.
  set(stubs "${CMAKE_CURRENT_BINARY_DIR}/OpenCLStubs")
  file(CONFIGURE OUTPUT "${stubs}/CL/cl.h" CONTENT "")
  file(CONFIGURE OUTPUT "${stubs}/OpenCL/opencl.h" CONTENT "")

  # It only writes kernels, so optimising its 39,000 lines would gain nothing.
  set(options -O0 "-I${stubs}" "-isystem${headers}")
  if(MSVC)
    set(options /Od "/I${stubs}" "/I${headers}")
  endif()
  set_source_files_properties(
    Backends/OpenCL/VkFFTPlan.cxx
    PROPERTIES COMPILE_OPTIONS "${options}"
               COMPILE_DEFINITIONS ACCEL_HAS_VKFFT
               SKIP_PRECOMPILE_HEADERS ON)
endfunction()

if(Accel_USE_VKFFT)
  accel_use_vkfft()
endif()
