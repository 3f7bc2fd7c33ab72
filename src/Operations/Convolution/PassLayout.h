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
#ifndef AccelPassLayout_h
#define AccelPassLayout_h

// The host's side of ConvolutionRows.cl, which both kinds of pass share.

#include "Operations/Convolution/Pass.h"
#include "Runtime/KernelArguments.h"

namespace itk::accel
{

#include "Operations/Convolution/ConvolutionGeometry.cl"

/** Up to this many channels stay interleaved along x. More become an axis of their own. */
constexpr unsigned int MostInterleavedChannels = 4;

struct PassLayout
{
  /** Describes a region with the image's axes in their own order, and one work-group for each output. */
  PassLayout(const ImageView & input, const ImageView & output, const Box & region, const Extent & radius);

  /** Settles how rows are written, once the axes are final, and tells the program. */
  void
  Finish(ProgramSource & source, const ImageView & input, const ImageView & output);

  std::int64_t
  CountGroups() const;

  ConvolutionGeometry geometry{};
  int                 axes{ 0 };
  int                 channels{ 1 };
};

/** A constant boundary's values on the device: `count` of them, which repeat along a row. Null for other boundaries. */
DeviceMemoryPointer
UploadConstants(Job & job, const Boundary & boundary, std::size_t count, const Summation & summation);

/** 1 if all channels have the same constant, and otherwise their number. */
std::size_t
CountConstants(const Boundary & boundary);

} // namespace itk::accel

#endif
