"""Cut a private copy of ITK's source down to what Accel links and wraps, so that it builds in minutes."""

import re
import sys
from pathlib import Path

# The stock classes that appear in the wrapped classes' bases and signatures. The generator's warning(4) names a gap.
WRAPPED = {
    "ITKCommonBase",
    "ITKIOImageBaseBase",
    "itkComplexToComplexFFTImageFilter",
    "itkContinuousIndex",
    "itkConvolutionImageFilter",
    "itkConvolutionImageFilterBase",
    "itkCovariantVector",
    "itkDiscreteGaussianImageFilter",
    "itkFFTConvolutionImageFilter",
    "itkFixedArray",
    "itkImage",
    "itkImageBoundaryCondition",
    "itkImageRegion",
    "itkImageSource",
    "itkImageSourceCommon",
    "itkImageToImageFilterA",
    "itkImageToImageFilterB",
    "itkImageToImageFilterCommon",
    "itkIndex",
    "itkMatrix",
    "itkOffset",
    "itkPoint",
    "itkRGBAPixel",
    "itkRGBPixel",
    "itkSize",
    "itkVariableLengthVector",
    "itkVector",
    "itkVectorImage",
    "stdcomplex",
    "vnl_matrix",
    "vnl_matrix_fixed",
    "vnl_vector",
    "vnl_vector_ref",
}

# SWIG reads the stock interfaces again for each of Accel's classes, so they lose the images that none of those has.
SKIP_UNUSED_IMAGES = """
macro(itk_wrap_template name types)
  if(NOT "${name}" MATCHES "IUL|ISI|SSRT|PA3DSCI")
    _itk_wrap_template("${name}" "${types}")
  endif()
endmacro()
"""

# For the same reason, this stands in for ITK's much longer list of filters between unlike images.
UNLIKE_IMAGES = """
itk_wrap_class("itk::ImageToImageFilter" POINTER)
itk_wrap_image_filter_combinations("${WRAP_ITK_COMPLEX_REAL}" "${WRAP_ITK_COMPLEX_REAL};${WRAP_ITK_REAL}")
foreach(d IN LISTS ITK_WRAP_IMAGE_DIMS)
  foreach(real IN LISTS WRAP_ITK_REAL)
    foreach(scalar IN LISTS WRAP_ITK_SCALAR)
      itk_wrap_template("I${scalar}${d}VI${real}${d}" "${ITKT_I${scalar}${d}},${ITKT_VI${real}${d}}")
      itk_wrap_template("VI${real}${d}I${scalar}${d}" "${ITKT_VI${real}${d}},${ITKT_I${scalar}${d}}")
    endforeach()
  endforeach()
endforeach()
itk_wrap_image_filter_combinations(RGBUC UC)
foreach(scalar IN LISTS WRAP_ITK_SCALAR)
  itk_wrap_template("I${scalar}3VIUC3" "${ITKT_I${scalar}3},${ITKT_VIUC3}")
endforeach()
itk_wrap_template(ICF3ICF2 "${ITKT_ICF3},${ITKT_ICF2}")
itk_wrap_template(ICF4ICF3 "${ITKT_ICF4},${ITKT_ICF3}")
itk_end_wrap_class()
"""

UNUSED_VNL_TEMPLATES = re.compile(
    "long_double|bignum|rational|decnum|_fixed|sparse|polynomial|sym_matrix|file_|convolve|print2|hungarian|matrix_exp"
)


def prune_vnl(source: Path) -> None:
    for template in source.glob("Modules/ThirdParty/VNL/src/vxl/core/vnl/**/Templates/*.cxx"):
        if UNUSED_VNL_TEMPLATES.search(template.name):
            template.unlink()


def prune_submodule_order(order: re.Match[str]) -> str:
    kept = [name for name in re.sub("#.*", "", order[1]).split() if name in WRAPPED]
    return f"set(WRAPPER_SUBMODULE_ORDER {' '.join(kept)})"


def prune_wrapping(source: Path) -> None:
    for wrap in source.glob("Modules/*/*/wrapping/*.wrap"):
        if wrap.stem not in WRAPPED:
            wrap.unlink()
    (source / "Modules/Core/Common/wrapping/itkImageToImageFilterB.wrap").write_text(UNLIKE_IMAGES)
    macros = source / "Wrapping/TypedefMacros.cmake"
    macros.write_text(macros.read_text() + SKIP_UNUSED_IMAGES)
    for lists in source.glob("Modules/*/*/wrapping/CMakeLists.txt"):
        lists.write_text(re.sub(r"set\(\s*WRAPPER_SUBMODULE_ORDER([^)]*)\)", prune_submodule_order, lists.read_text()))


if __name__ == "__main__":
    prune_vnl(Path(sys.argv[1]))
    prune_wrapping(Path(sys.argv[1]))
