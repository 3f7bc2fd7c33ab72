# For CMAKE_PROJECT_Accel_INCLUDE, in the unoptimised builds that only test packaging. Parsing ITK's headers again for
# each file would take most of their time.
cmake_language(DEFER CALL target_precompile_headers Accel PRIVATE <filesystem> <itkImage.h> <itkProcessObject.h>
               <itkVectorImage.h>)
