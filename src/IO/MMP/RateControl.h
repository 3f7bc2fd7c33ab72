/*=========================================================================
 *
 *  Copyright NumFOCUS
 *
 *  Licensed under the Apache License, Version 2.0 (the "License");
 *  you may not use this file except in compliance with the License.
 *  You may obtain a copy of the License at
 *
 *         https://www.apache.org/licenses/LICENSE-2.0.txt
 *
 *  Unless required by applicable law or agreed to in writing, software
 *  distributed under the License is distributed on an "AS IS" BASIS,
 *  WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
 *  See the License for the specific language governing permissions and
 *  limitations under the License.
 *
 *=========================================================================*/
#ifndef AccelMMPRateControl_h
#define AccelMMPRateControl_h

// Whole lossy files, for the three ways to ask for loss. A header needs only the pixel type and the geometry.

#include "IO/MMP/Header.h"

#include <functional>

namespace itk::accel
{
class DeviceContext;
}

namespace itk::accel::mmp
{

/** Called only if a device is needed. */
using DeviceFinder = std::function<DeviceContext &()>;

Bytes
EncodeAtLambda(Header header, const void * samples, double lambda, const DeviceFinder & findDevice);

/** The file is never larger than that. It is lossless if that fits. */
Bytes
EncodeAtBitRate(Header header, const void * samples, double bitsPerPixel, const DeviceFinder & findDevice);

/** The file is never worse than that. It is lossless if that is smaller. */
Bytes
EncodeAtPSNR(Header header, const void * samples, double decibels, const DeviceFinder & findDevice);

} // namespace itk::accel::mmp

#endif
