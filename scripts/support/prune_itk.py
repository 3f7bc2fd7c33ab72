"""Cut a private copy of ITK's source down to what Accel links and wraps, so that it builds in minutes."""

import re
import sys
from pathlib import Path

# The stock classes that appear in the wrapped classes' bases and signatures. The generator's warning(4) names a gap.
WRAPPED = {
    "ITKCommonBase",
    "itkContinuousIndex",
    "itkConvolutionImageFilter",
    "itkConvolutionImageFilterBase",
    "itkCovariantVector",
    "itkDiscreteGaussianImageFilter",
    "itkFixedArray",
    "itkImage",
    "itkImageBoundaryCondition",
    "itkImageRegion",
    "itkImageSource",
    "itkImageSourceCommon",
    "itkImageToImageFilterA",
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
    macros = source / "Wrapping/TypedefMacros.cmake"
    macros.write_text(macros.read_text() + SKIP_UNUSED_IMAGES)
    for lists in source.glob("Modules/*/*/wrapping/CMakeLists.txt"):
        lists.write_text(re.sub(r"set\(\s*WRAPPER_SUBMODULE_ORDER([^)]*)\)", prune_submodule_order, lists.read_text()))


if __name__ == "__main__":
    prune_vnl(Path(sys.argv[1]))
    prune_wrapping(Path(sys.argv[1]))
