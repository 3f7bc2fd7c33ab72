// The plain CMake package compiles this into Accel and into every target that links it. It registers the file formats,
// and keeps a linker from dropping the library from a program that calls only ITK's reader and writer.

#include "AccelExport.h"

namespace itk
{
void Accel_EXPORT
AccelImageIOFactoryRegister__Private(); // NOLINT(bugprone-reserved-identifier)

namespace
{
[[maybe_unused]] const bool accelFormatsAreRegistered = (AccelImageIOFactoryRegister__Private(), true);
}
} // namespace itk
