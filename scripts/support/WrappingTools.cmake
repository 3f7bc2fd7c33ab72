# The initial cache of ITK's build and of the wheel's. ITK would otherwise download tools of its own.

cmake_path(SET prefix "$ENV{ACCEL_ENV_DIR}/wrapping")
set(ITK_USE_SYSTEM_SWIG ON CACHE BOOL "")
set(SWIG_EXECUTABLE "${prefix}/bin/swig" CACHE FILEPATH "")
set(ITK_USE_SYSTEM_CASTXML ON CACHE BOOL "")
set(CASTXML_EXECUTABLE "${prefix}/bin/castxml" CACHE FILEPATH "")
set(Python3_EXECUTABLE "${prefix}/bin/python" CACHE FILEPATH "")
