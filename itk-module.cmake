itk_module(
  Accel
  ENABLE_SHARED
  DEPENDS
    ITKCommon
    ITKConvolution
    ITKFFT
    ITKImageFeature
    ITKIOImageBase
    ITKSmoothing
  TEST_DEPENDS
    ITKGoogleTest
  FACTORY_NAMES
    ImageIO::Accel
  DESCRIPTION "Image filters that run on CUDA and OpenCL devices inside an ordinary ITK pipeline."
  EXCLUDE_FROM_DEFAULT)
