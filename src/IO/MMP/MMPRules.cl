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
// The rules of the MMP format that both the host and the kernels follow. Rules.h compiles this file as C++.

enum
{
  // A level is the base-2 logarithm of a length. A scale numbers a rectangle's two levels.
  BlockLevel = 4,
  BlockSide = 1 << BlockLevel,
  BlockPixels = BlockSide * BlockSide,
  Levels = BlockLevel + 1,
  Scales = Levels * Levels,

  // A window is a block with the row above it and the column to its left.
  WindowSide = BlockSide + 1,
  WindowPixels = WindowSide * WindowSide,

  // A block is divided into squares of up to this many sizes, each with a prediction of its own.
  Depths = 3,
  Modes = 16,
  ReferenceWeights = 3,

  Activities = 4,
  Buckets = 32,

  // Patterns have at least four pixels.
  SmallestPatternLevel = 2,
  Ranks = 15,
  ShelfCapacity = 8192
};

enum
{
  MeanMode,
  SmoothMode,
  GradientMode,
  MiddleMode,
  FirstVerticalMode,
  FirstHorizontalMode = FirstVerticalMode + 7
};

enum
{
  FlatNode,
  PatternNode,
  HalvedWidthNode,
  HalvedHeightNode
};

ACCEL_FUNCTION Int32
FloorLog2(UInt32 positive)
{
  return 31 - CountLeadingZeros(positive);
}

ACCEL_FUNCTION Int32
Clamp(Int32 value, Int32 lowest, Int32 highest)
{
  return min(max(value, lowest), highest);
}

ACCEL_FUNCTION Int32
ScaleOf(Int32 widthLevel, Int32 heightLevel)
{
  return heightLevel * Levels + widthLevel;
}

ACCEL_FUNCTION Int32
AreaLevelOf(Int32 scale)
{
  return scale / Levels + scale % Levels;
}

// Values below 4 have a bucket each, and every later octave has two.
ACCEL_FUNCTION Int32
BucketOf(UInt32 value)
{
  const Int32 octave = FloorLog2(value | 2);
  return 2 * octave - 2 + (Int32)(value >> (octave - 1));
}

// The step between the flat patterns of a scale, from that of single pixels in sixteenths.
ACCEL_FUNCTION Int32
FlatStepOf(Int32 pixelStep, Int32 areaLevel)
{
  return max((((areaLevel & 1 ? pixelStep * 181 >> 8 : pixelStep) >> (areaLevel >> 1)) + 8) >> 4, 1);
}

// A square's edge runs from -side, at the bottom left, through 0, at the corner, to side, at the top right.
// This gives the place in the window of one of its pixels.
ACCEL_FUNCTION Int32
PlaceOfEdge(Int32 left, Int32 top, Int32 along)
{
  return (top + max(-along, 0)) * WindowSide + left + max(along, 0);
}

// The sample, in quarters of a pixel along an edge, that a direction leads to.
ACCEL_FUNCTION Int32
FollowDirection(ACCEL_LOCAL const Int32 * edge, Int32 side, Int32 direction, Int32 across, Int32 away, Int32 sign)
{
  // The directions' slopes, in quarters: 0, -1, 1, -2, 2, -4 and 4.
  const Int32 steepness = (direction - 1) >> 1;
  const Int32 drift = direction == 0 ? 0 : (away + 1) << steepness;
  Int32       place = 4 * (across + 1) + (direction & 1 ? -drift : drift);
  if (place < 0)
  {
    place *= 4 >> steepness;
  }
  place = sign * min(place, 4 * side);
  const Int32 fraction = place & 3;
  return (edge[place >> 2] * (4 - fraction) + edge[(place + 3) >> 2] * fraction + 2) >> 2;
}

// What a mode predicts for a whole square, if it predicts one value.
ACCEL_FUNCTION Int32
FixedOfMode(ACCEL_LOCAL const Int32 * edge, Int32 level, Int32 mode, Int32 highest)
{
  if (mode != MeanMode)
  {
    return (highest + 1) >> 1;
  }
  Int32 sum = 1 << level;
  for (Int32 i = 1; i <= 1 << level; ++i)
  {
    sum += edge[i] + edge[-i];
  }
  return sum >> (level + 1);
}

ACCEL_FUNCTION Int32
PredictFromEdge(ACCEL_LOCAL const Int32 * edge, Int32 level, Int32 mode, Int32 fixed, Int32 x, Int32 y)
{
  const Int32 side = 1 << level;
  if (mode >= FirstHorizontalMode)
  {
    return FollowDirection(edge, side, mode - FirstHorizontalMode, y, x, -1);
  }
  if (mode >= FirstVerticalMode)
  {
    return FollowDirection(edge, side, mode - FirstVerticalMode, x, y, 1);
  }
  if (mode == SmoothMode)
  {
    const Int32 alongRow = (side - 1 - x) * edge[-1 - y] + (x + 1) * edge[side];
    const Int32 alongColumn = (side - 1 - y) * edge[1 + x] + (y + 1) * edge[-side];
    return (alongRow + alongColumn + side) >> (level + 1);
  }
  return mode == GradientMode ? edge[-1 - y] + edge[1 + x] - edge[0] : fixed;
}

// Corrects a prediction by none, half or all of the error that the same mode makes in the reference plane.
ACCEL_FUNCTION Int32
CorrectPrediction(Int32 prediction, Int32 referenceError, Int32 weight, Int32 highest)
{
  return Clamp(prediction + ((referenceError * weight + 1) >> 1), 0, highest);
}
