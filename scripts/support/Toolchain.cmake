# Read by every CMake project that is configured through scripts/env.

# ITK's HDF5 has no package file, so CMake would prefer any other that PATH leads to, such as OpenCV's.
set(HDF5_NO_FIND_PACKAGE_CONFIG_FILE TRUE)
