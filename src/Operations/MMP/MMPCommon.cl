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
// What the kernels of the MMP search share.

#include "Atomics.cl"
#include "Bits.cl"
#include "MMPRules.cl"
#include "MMPMessages.cl"
#include "MMPLayout.cl"

#define FOR_EACH_OF_GROUP(i, count) for (Int32 i = ThreadIndex(); i < (count); i += THREADS)

ACCEL_FUNCTION Int32
SamplesBefore(Int32 scale)
{
  return ((31 + (1 << scale % Levels) - 1) << scale / Levels) - 31;
}

ACCEL_FUNCTION Int32
WordsOf(Int32 scale)
{
  return (1 << AreaLevelOf(scale)) / 4;
}

ACCEL_FUNCTION Int32
PlaceOfPattern(Int32 scale, Int32 slot)
{
  return SamplesBefore(scale) * ShelfCapacity + (slot << AreaLevelOf(scale));
}

// The slot's later words follow at steps of SlotTile.
ACCEL_FUNCTION Int32
PlaceOfSlotWords(Int32 scale, Int32 slot)
{
  return SamplesBefore(scale) * (ShelfCapacity / 4) + (slot & -SlotTile) * WordsOf(scale) + (slot & (SlotTile - 1));
}

// The query's later words follow at steps of QueryTile.
ACCEL_FUNCTION Int32
PlaceOfQueryWords(SearchSettings settings, Int32 scale, Int32 query)
{
  return scale * settings.wordStride + (query & -QueryTile) * WordsOf(scale) + (query & (QueryTile - 1));
}

ACCEL_FUNCTION Int32
ToSearchByte(Int32 sample, Int32 unit)
{
  return Clamp((sample + (sample < 0 ? -unit : unit) / 2) / unit, -127, 127);
}

ACCEL_FUNCTION Int64
CostOf(SearchSettings settings, Int32 importance, Int64 squaredError, Int32 price)
{
  return squaredError * (importance << 12) + settings.lambda * price;
}

typedef struct
{
  Int32 number;
  Int32 depth;
  Int32 level;
  Int32 left;
  Int32 top;
} Square;

ACCEL_FUNCTION Square
SquareOf(Int32 number)
{
  Square square;
  square.number = number;
  square.depth = (number > 0) + (number >= FirstCell);
  square.level = BlockLevel - square.depth;
  const Int32 cell = number >= FirstCell ? number - FirstCell : 4 * max(number - 1, 0);
  square.left = (cell & 4) * 2 + (cell & 1) * 4;
  square.top = (cell & 8) + (cell & 2) * 2;
  return square;
}

// A step lists its squares' numbers, a byte each.
ACCEL_FUNCTION Square
SquareOfStep(UInt32 squares, Int32 ordinal)
{
  return SquareOf(squares >> 8 * ordinal & 0xFF);
}

ACCEL_FUNCTION Int32
NodesBefore(UInt32 squares, Int32 ordinal)
{
  Int32 nodes = 0;
  for (Int32 earlier = 0; earlier < ordinal; ++earlier)
  {
    nodes += 4 << 2 * SquareOfStep(squares, earlier).level;
  }
  return nodes;
}

// Along each axis, the whole square is 1 and the halves of n are 2 n and 2 n + 1. A node's number joins the two.
ACCEL_FUNCTION Int32
NumberOfNode(Square square, Int32 across, Int32 down)
{
  return (down << (square.level + 1)) + across;
}

// A rectangle, placed within its square.
typedef struct
{
  bool  exists;
  Int32 widthLevel;
  Int32 heightLevel;
  Int32 scale;
  Int32 left;
  Int32 top;
} Node;

ACCEL_FUNCTION Node
NodeOf(Square square, Int32 number)
{
  const Int32 across = number & ((2 << square.level) - 1);
  const Int32 down = number >> (square.level + 1);
  Node        node;
  node.exists = across > 0 && down > 0;
  node.widthLevel = square.level - FloorLog2(across | 1);
  node.heightLevel = square.level - FloorLog2(down | 1);
  node.scale = ScaleOf(node.widthLevel, node.heightLevel);
  node.left = (across << node.widthLevel) - (1 << square.level);
  node.top = (down << node.heightLevel) - (1 << square.level);
  return node;
}

// How far a node's pixel lies from its first, in an array as wide as a block.
ACCEL_FUNCTION Int32
PlaceInNode(Node node, Int32 pixel)
{
  return (pixel >> node.widthLevel) * BlockSide + (pixel & ((1 << node.widthLevel) - 1));
}

ACCEL_FUNCTION Int32
BestTry(ACCEL_GLOBAL const Trials * trials, Int32 square)
{
  Int32 best = 0;
  for (Int32 other = 1; other < Tries; ++other)
  {
    best = trials->costs[square][other] < trials->costs[square][best] ? other : best;
  }
  return best;
}

ACCEL_FUNCTION Int64
CostOfWhole(ACCEL_GLOBAL const Trials * trials, Int32 square)
{
  return trials->costs[square][BestTry(trials, square)];
}

// `division` is the cost of saying that the quarter is divided.
ACCEL_FUNCTION Int64
CostOfDividedQuarter(ACCEL_GLOBAL const Trials * trials, Int32 quarter, Int64 division)
{
  for (Int32 cell = 0; cell < 4; ++cell)
  {
    division += CostOfWhole(trials, FirstCell + 4 * quarter + cell);
  }
  return division;
}

ACCEL_FUNCTION Int32
QuarterAt(Int32 x, Int32 y)
{
  return y / 8 * 2 + x / 8;
}

ACCEL_FUNCTION Int32
CellAt(Int32 x, Int32 y)
{
  return FirstCell + 4 * QuarterAt(x, y) + y / 4 % 2 * 2 + x / 4 % 2;
}

// The square that codes a pixel if the block is divided. All squares of the pixel's quarter must have been tried.
ACCEL_FUNCTION Int32
WinnerInQuarter(ACCEL_GLOBAL const Trials * trials, Int32 x, Int32 y, Int64 division)
{
  const Int32 quarter = QuarterAt(x, y);
  return CostOfDividedQuarter(trials, quarter, division) < CostOfWhole(trials, 1 + quarter) ? CellAt(x, y)
                                                                                            : 1 + quarter;
}
