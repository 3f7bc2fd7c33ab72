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
// What the host and the search on a device tell each other. This file is also compiled as C++.

// A block to code.
typedef struct // NOLINT(modernize-use-using)
{
  // The decoded samples around the block, and within them the samples to code.
  UInt16 window[WindowPixels];
  UInt16 reference[WindowPixels];

  // How much of the block lies in the image.
  UInt16 width;
  UInt16 height;

  UInt16 activity;

  // 0 without a reference plane, 1 if that is the slice before, and 2 if it is the green channel.
  UInt16 kinship;

  // The factor on this block's squared errors.
  UInt16 importance;
  UInt16 unused;
} BlockTask;

// How to code a block.
typedef struct // NOLINT(modernize-use-using)
{
  // For each pixel, its leaf and the path that leads there from its square.
  Int32 leaves[BlockPixels];

  // For each 4x4 cell, its square's depth, and that square's reference weight * Modes + mode.
  UInt8 depths[BlockPixels / 16];
  UInt8 predictors[BlockPixels / 16];
} BlockPlan;

// A path has a bit for each halving, the first one lowest, and then a one. A set bit halves the height.
// A flat leaf's value counts steps. A pattern's is twice its slot, plus one if it is negated.
ACCEL_FUNCTION Int32
MakeLeaf(Int32 kind, Int32 value)
{
  return value * 2048 + kind * 512;
}

ACCEL_FUNCTION Int32
ValueOfLeaf(Int32 leaf)
{
  return leaf >> 11;
}

ACCEL_FUNCTION Int32
KindOfLeaf(Int32 leaf)
{
  return leaf >> 9 & 3;
}

ACCEL_FUNCTION Int32
PathOfLeaf(Int32 leaf)
{
  return leaf & 511;
}

typedef struct // NOLINT(modernize-use-using)
{
  // By the node's kind. A flat node's price leaves out its magnitude, and a pattern's its slot and sign.
  UInt16 kinds[4];
  UInt16 zero;
} NodePrices;

// What each choice costs during one wave, in 256ths of a bit.
typedef struct // NOLINT(modernize-use-using)
{
  NodePrices nodes[Activities][Scales];
  UInt16     divisions[Activities][Depths - 1][2];
  UInt16     predictors[3][Depths][ReferenceWeights * Modes];
  UInt16     magnitudes[Scales][Buckets];
  UInt16     ranks[Scales][Ranks];
  UInt16     cheapestRank[Scales];
  UInt16     signs[2];
  UInt16     shelfSizes[Scales];
} Prices;
