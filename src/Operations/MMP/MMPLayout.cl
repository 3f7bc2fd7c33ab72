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
// How the search keeps its data on a device. This file is also compiled as C++.

enum
{
  // The predictors of a square that get a full search.
  Tries = 2,

  // The squares are the block, then its 4 quarters, then their 16 quarters.
  Squares = 21,
  FirstCell = 5,

  // A square's prediction needs its neighbours decoded, so a block takes this many steps, each of up to 4 squares.
  Steps = 9,
  StepPixels = 256 + 64 + 16,

  // The nodes of a square with n pixels have numbers below 4 n.
  StepNodes = 4 * StepPixels,

  // The search works on bytes, four to a word. It interleaves the words of this many queries, and of this many slots.
  QueryTile = 8,
  SlotTile = 128,

  // The samples of one pattern of each scale.
  SamplesOfAllScales = 31 * 31,

  ForbiddenPrice = 0xFFFF,

  // A match is a cost followed by a slot. Within a span of slots, a signed cost and the slot's low bits suffice.
  SlotBits = 13,
  SpanBits = 9,
  NoMatchCost = (1 << (32 - SlotBits)) - 1
};

typedef struct // NOLINT(modernize-use-using)
{
  // A cost is 4096 times the squared error, plus lambda, in sixteenths, times the price.
  Int64 lambda;

  // What a bit is worth in absolute errors, in sixteenths.
  Int32 rootOfLambda;

  // A byte of the search stands for this many grey levels, and a bit is worth this many 256ths of its square.
  Int32 unit;
  Int32 unitLambda;

  Int32 highest;
  Int32 pixelStep;

  // The room of each scale in the lists of queries and of their words.
  Int32 queryStride;
  Int32 wordStride;

  // Whether blocks stay whole and unpredicted, so that a glyph gives the same patterns wherever it stands.
  Int32 isDrawing;
} SearchSettings;

// A node's best flat leaf, and its place in its scale's queries, or -1 if no pattern could be cheaper.
typedef struct // NOLINT(modernize-use-using)
{
  Int64 cost;
  Int32 leaf;
  Int32 query;
} FlatChoice;

// All that has been tried for one block.
typedef struct // NOLINT(modernize-use-using)
{
  FlatChoice flats[Tries][StepNodes];
  Int64      costs[Squares][Tries];
  Int32      predictors[Squares][Tries];
  Int32      leaves[Depths][Tries][BlockPixels];

  // The prediction, and once the square is pruned, the decoded samples.
  UInt16 samples[Depths][Tries][BlockPixels];
} Trials;

// A slot with a new rank, and with a new pattern unless `sample`, its place among the new samples, is -1.
typedef struct // NOLINT(modernize-use-using)
{
  UInt8  scale;
  UInt8  rank;
  UInt16 slot;
  Int32  sample;
} ShelfChange;
