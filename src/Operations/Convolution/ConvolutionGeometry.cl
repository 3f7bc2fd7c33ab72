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
// Where a convolution kernel reads and writes. The host includes this file too.

// Axis 0 counts scalars, so it includes the channels. The other axes count pixels.
typedef struct // NOLINT(modernize-use-using)
{
  Int64 inputStride;
  Int64 outputStride;
  Int32 inputSize;
  Int32 outputSize;

  // The input coordinate under the first tap of the first output.
  Int32 start;
  Int32 taps;

  // Work-groups along this axis, and the base-2 logarithm of a group's threads along it.
  UInt32 groups;
  Int32  threadShift;

  // Multiplying by this and shifting divides a number below 2^31 by `groups`.
  UInt32 reciprocal;
  Int32  reciprocalShift;
} ConvolutionAxis;

typedef struct // NOLINT(modernize-use-using)
{
  Int64           outputOffset;
  Int32           outputIsAligned;
  Int32           outerTaps;
  ConvolutionAxis axis[9];
} ConvolutionGeometry;
