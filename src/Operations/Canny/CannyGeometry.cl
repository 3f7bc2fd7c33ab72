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
// The arguments that the host and the Canny kernels share. Coordinates count from the whole image's first pixel.
//
// A bit plane has one bit for each pixel of a block of the image, lowest first, and starts every row on a new word.

#define CANNY_AXES 4
#define CANNY_POWER_OF_3(a) ((a) == 0 ? 1 : (a) == 1 ? 3 : (a) == 2 ? 9 : (a) == 3 ? 27 : 81)

// For long loops over registers. A CPU device gains little from unrolling them, and takes seconds to compile that.
#if defined(ACCEL_PTX) || !(defined(__x86_64__) || defined(__aarch64__))
#  define CANNY_UNROLL_ON_GPU ACCEL_UNROLL
#else
#  define CANNY_UNROLL_ON_GPU ACCEL_ROLLED
#endif

// The bits of a magnitude that one pass of the quantiles' radix selection settles.
#define CANNY_DIGIT_BITS 11

// The longest blur of PackedSobel.cl, and the words that its taps fill at any shift.
#define CANNY_PACKED_RADIUS 12
#define CANNY_PACKED_WORDS ((2 * CANNY_PACKED_RADIUS + 7) / 4)

typedef struct // NOLINT(modernize-use-using)
{
  Int64  sourceStride;
  Int64  outputStride;
  Int64  wordStride;
  Int32  imageSize;
  Int32  sourceFirst;
  Int32  sourceLast;
  Int32  regionBegin;
  Int32  regionEnd;
  UInt32 tiles;
} CannyAxis;

// A launch on a region. The offsets lead from the start of each buffer to where it would hold the first pixel.
typedef struct // NOLINT(modernize-use-using)
{
  Int64     sourceOffset;
  Int64     outputOffset;
  Int64     wordOffset;
  CannyAxis axis[CANNY_AXES];
} CannyGeometry;

// The size of a bit plane, with x in words.
typedef struct // NOLINT(modernize-use-using)
{
  UInt32 size[CANNY_AXES];
  UInt32 words;
} PlaneShape;

// One byte a tap. Row s starts with s zero bytes.
typedef struct // NOLINT(modernize-use-using)
{
  UInt32 shifted[4][CANNY_PACKED_WORDS];
} PackedTaps;
