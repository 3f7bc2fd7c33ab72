# cmake -DPROGRAM=program -DPLUGINS=folder -P CompareOutputs.cmake
# Runs a stock program without and with the plugin. It must print the same, and the log must say where it ran.

execute_process(COMMAND "${PROGRAM}" OUTPUT_VARIABLE expected COMMAND_ERROR_IS_FATAL ANY)

function(check_plugin device place)
  set(ENV{ITK_AUTOLOAD_PATH} "${PLUGINS}")
  set(ENV{ITK_ACCEL_LOG} 1)
  set(ENV{ITK_ACCEL_DEVICE} ${device})
  execute_process(COMMAND "${PROGRAM}" OUTPUT_VARIABLE actual ERROR_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
  if(NOT actual STREQUAL expected)
    message(FATAL_ERROR "On ${device} the program printed\n${actual}instead of\n${expected}")
  endif()
  set(gaussian "AccelDiscreteGaussianImageFilter ran on ${place}\n")
  if(NOT log MATCHES "AccelConvolutionImageFilter ran on ${place}\n.*${gaussian}.*${gaussian}")
    message(FATAL_ERROR "On ${device} the log does not show the three filters:\n${log}")
  endif()
endfunction()

check_plugin(opencl "opencl:0 in [0-9.]+ ms")
check_plugin(auto "itk in [0-9.]+ ms, because the work so far would not repay starting a device")
