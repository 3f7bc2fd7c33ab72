"""`import itk` runs this file, which makes `itk.accel` available. No library is loaded until one is used."""

import itk.accel  # noqa: F401
