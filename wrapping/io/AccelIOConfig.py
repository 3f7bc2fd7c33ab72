"""Presents the file formats to ITK's loader as a module of their own, so that reading a file loads no filters."""

from itk.Configuration import AccelConfig

depends = ("ITKPyBase", "ITKCommon", "ITKIOImageBase")
templates = tuple(template for template in AccelConfig.templates if "ImageIO" in template[0])
factories = (("ImageIO", "Accel"),)
