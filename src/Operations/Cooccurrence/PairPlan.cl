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
// What the co-occurrence kernels are told. The host includes this file too.

// NOLINTBEGIN(modernize-use-using)

// From a pair's first pixel to its second.
typedef struct
{
  Int32 along[3];
} PairOffset;

// One channel of a box of pixels as 16-bit bins, with a margin around it.
typedef struct
{
  // Bins from one pixel to the next.
  Int32 stride[3];

  Int32 size[3];
  Int32 margin[3];

  // The size of a window, or of a block that is counted as one.
  Int32 extent[3];

  // A window or block has that many matrices. Each takes the next offsetsEach of the offsets.
  Int32 matrices;
  Int32 offsetsEach;
} PairPlan;

// The pairs of one offset that pass through one column of a window, as that slides along y. A pair's place is the
// corner of its bounding box, and it enters the window `height` rows after that did.
typedef struct
{
  Int32 x;
  Int32 z;
  Int32 offset;
  Int32 height;
} PairLine;

// A matrix of counts in local memory.
typedef struct
{
  // The matrix has 2^binBits columns, and a word has 2^packing counts.
  Int32 binBits;
  Int32 packing;
  Int32 words;

  // A matrix that does not fit is counted in parts of that many cells.
  Int32  parts;
  UInt32 cells;
} TableShape;

// The features to write, as hexadecimal digits from the lowest on.
typedef struct
{
  UInt64 digits;
  Int32  count;
} FeatureList;

// NOLINTEND(modernize-use-using)

// Each is a bin that forms no pair.
#define OUT_OF_RANGE 0x100
#define OUT_OF_MASK 0x200

#define FEATURES 11

// Sums of logarithms are integers with that many bits of fraction.
#define LOG_SUM_BITS 19

// The rows through which a window slides before it starts anew.
#define MOST_STEPS 304

// The places whose cells a work-group lists, for one offset on average.
#define LISTED_PLACES 512

// The pixels that a work-group of Quantize.cl takes at a time.
#define QUANTIZER_PIXELS 4096
