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
// The third part of a step, and the end of a block's plan.

#include "MMPCommon.cl"

// A group takes one try of one square. It weighs each node's match exactly, finds the cheapest tree from the pixels
// up, and decodes the square for the steps that follow.
ACCEL_KERNEL
PruneTrees(SearchSettings                                settings,
           UInt32                                        squares,
           Int32                                         squareCount,
           ACCEL_GLOBAL const BlockTask * ACCEL_RESTRICT tasks,
           ACCEL_GLOBAL const Prices * ACCEL_RESTRICT    prices,
           ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT    matches,
           ACCEL_GLOBAL const Int16 * ACCEL_RESTRICT     patterns,
           ACCEL_GLOBAL const UInt8 * ACCEL_RESTRICT     ranks,
           ACCEL_GLOBAL Trials * ACCEL_RESTRICT          allTrials)
{
  ACCEL_SHARED Int64 costs[4 * BlockPixels];
  ACCEL_SHARED Int32 choices[4 * BlockPixels];
  ACCEL_SHARED Int32 predictions[BlockPixels];
  ACCEL_SHARED Int32 targets[BlockPixels];
  ACCEL_SHARED Int64 halvingCosts[2 * Scales];

  const Int32                           attempt = GroupIndex() % Tries;
  const Int32                           ordinal = GroupIndex() / Tries % squareCount;
  const Square                          square = SquareOfStep(squares, ordinal);
  const Int32                           side = 1 << square.level;
  ACCEL_GLOBAL const BlockTask * const  task = tasks + GroupIndex() / Tries / squareCount;
  ACCEL_GLOBAL Trials * const           trials = allTrials + GroupIndex() / Tries / squareCount;
  ACCEL_GLOBAL const NodePrices * const nodePrices = prices->nodes[task->activity];
  const Int32                           corner = square.top * BlockSide + square.left;

  FOR_EACH_OF_GROUP(i, side * side)
  {
    const Int32 x = square.left + (i & (side - 1));
    const Int32 y = square.top + (i >> square.level);
    predictions[y * BlockSide + x] = trials->samples[square.depth][attempt][y * BlockSide + x];
    targets[y * BlockSide + x] = x < task->width && y < task->height ? task->window[(y + 1) * WindowSide + x + 1] : -1;
  }
  FOR_EACH_OF_GROUP(i, 2 * Scales)
  {
    halvingCosts[i] = settings.lambda * nodePrices[i / 2].kinds[HalvedWidthNode + i % 2];
  }
  Barrier();

  FOR_EACH_OF_GROUP(number, 4 * side * side)
  {
    const Node node = NodeOf(square, number);
    if (!node.exists)
    {
      continue;
    }
    FlatChoice   best = trials->flats[attempt][NodesBefore(squares, ordinal) + number];
    const UInt32 match = best.query < 0 ? 0xFFFFFFFFU : matches[node.scale * settings.queryStride + best.query];
    if (match >> SlotBits < NoMatchCost)
    {
      const Int32                      slot = match & (ShelfCapacity - 1);
      ACCEL_GLOBAL const Int16 * const pattern = patterns + PlaceOfPattern(node.scale, slot);
      const Int32                      first = corner + node.top * BlockSide + node.left;
      Int64                            errors[2] = { 0, 0 };
      for (Int32 j = 0; j < 1 << (node.widthLevel + node.heightLevel); ++j)
      {
        const Int32 place = first + PlaceInNode(node, j);
        ACCEL_UNROLL
        for (Int32 negated = 0; negated < 2; ++negated)
        {
          const Int32 decoded = Clamp(predictions[place] + (1 - 2 * negated) * pattern[j], 0, settings.highest);
          const Int32 error = targets[place] < 0 ? 0 : targets[place] - decoded;
          errors[negated] += (Int64)error * error;
        }
      }
      const Int32 price =
        nodePrices[node.scale].kinds[PatternNode] + prices->ranks[node.scale][ranks[node.scale * ShelfCapacity + slot]];
      ACCEL_UNROLL
      for (Int32 negated = 0; negated < 2; ++negated)
      {
        const Int64 cost = CostOf(settings, task->importance, errors[negated], price + prices->signs[negated]);
        if (cost < best.cost)
        {
          best.cost = cost;
          best.leaf = MakeLeaf(PatternNode, 2 * slot + negated);
        }
      }
    }
    costs[number] = best.cost;
    choices[number] = best.leaf;
  }
  Barrier();

  for (Int32 halvings = 2 * BlockLevel - 1; halvings >= 0; --halvings)
  {
    const Int32 fewestAcross = max(halvings - square.level, 0);
    const Int32 shapes = halvings < 2 * square.level ? min(halvings, square.level) - fewestAcross + 1 : 0;
    FOR_EACH_OF_GROUP(i, shapes << halvings)
    {
      const Int32 halvingsAcross = fewestAcross + (i >> halvings);
      const Int32 halvingsDown = halvings - halvingsAcross;
      const Int32 across = (1 << halvingsAcross) + (i & ((1 << halvingsAcross) - 1));
      const Int32 down = (1 << halvingsDown) + (i >> halvingsAcross & ((1 << halvingsDown) - 1));
      const Int32 number = NumberOfNode(square, across, down);
      const Int32 scale = ScaleOf(square.level - halvingsAcross, square.level - halvingsDown);
      ACCEL_UNROLL
      for (Int32 axis = 0; axis < 2; ++axis)
      {
        if ((axis == 0 ? across : down) < side)
        {
          const Int32 first = NumberOfNode(square, across << (1 - axis), down << axis);
          const Int64 cost =
            halvingCosts[2 * scale + axis] + costs[first] + costs[first + NumberOfNode(square, 1 - axis, axis)];
          if (cost < costs[number])
          {
            costs[number] = cost;
            choices[number] = MakeLeaf(HalvedWidthNode + axis, 0);
          }
        }
      }
    }
    Barrier();
  }

  FOR_EACH_OF_GROUP(i, side * side)
  {
    const Int32 x = i & (side - 1);
    const Int32 y = i >> square.level;
    Int32       widthLevel = square.level;
    Int32       heightLevel = square.level;
    Int32       path = 0;
    Int32       end = 1;
    Int32       leaf = choices[NumberOfNode(square, 1, 1)];
    while (KindOfLeaf(leaf) >= HalvedWidthNode)
    {
      const Int32 axis = KindOfLeaf(leaf) - HalvedWidthNode;
      path += axis * end;
      end *= 2;
      widthLevel -= 1 - axis;
      heightLevel -= axis;
      leaf = choices[NumberOfNode(square, (side + x) >> widthLevel, (side + y) >> heightLevel)];
    }
    const Int32 value = ValueOfLeaf(leaf);
    Int32       residual = value * FlatStepOf(settings.pixelStep, widthLevel + heightLevel);
    if (KindOfLeaf(leaf) == PatternNode)
    {
      const Int32 within = ((y & ((1 << heightLevel) - 1)) << widthLevel) + (x & ((1 << widthLevel) - 1));
      residual = (1 - 2 * (value & 1)) * patterns[PlaceOfPattern(ScaleOf(widthLevel, heightLevel), value / 2) + within];
    }
    const Int32 place = corner + y * BlockSide + x;
    trials->samples[square.depth][attempt][place] = (UInt16)Clamp(predictions[place] + residual, 0, settings.highest);
    trials->leaves[square.depth][attempt][place] = leaf + path + end;
  }
  if (ThreadIndex() == 0)
  {
    const Int32 price = prices->predictors[task->kinship][square.depth][trials->predictors[square.number][attempt]] +
                        (square.depth < Depths - 1 ? prices->divisions[task->activity][square.depth][0] : 0);
    trials->costs[square.number][attempt] = costs[NumberOfNode(square, 1, 1)] + settings.lambda * price;
  }
}

// A group gathers the winning squares of one block.
ACCEL_KERNEL
GatherPlans(SearchSettings                                settings,
            ACCEL_GLOBAL const BlockTask * ACCEL_RESTRICT tasks,
            ACCEL_GLOBAL const Prices * ACCEL_RESTRICT    prices,
            ACCEL_GLOBAL const Trials * ACCEL_RESTRICT    allTrials,
            ACCEL_GLOBAL Int32 * ACCEL_RESTRICT           queryCounts,
            ACCEL_GLOBAL BlockPlan * ACCEL_RESTRICT       plans)
{
  ACCEL_GLOBAL const Trials * const trials = allTrials + GroupIndex();
  ACCEL_GLOBAL BlockPlan * const    plan = plans + GroupIndex();
  const Int32                       activity = tasks[GroupIndex()].activity;
  const Int64                       division = settings.lambda * prices->divisions[activity][1][1];

  Int64 divided = settings.lambda * prices->divisions[activity][0][1];
  for (Int32 quarter = 0; quarter < 4 && !settings.isDrawing; ++quarter)
  {
    divided += min(CostOfWhole(trials, 1 + quarter), CostOfDividedQuarter(trials, quarter, division));
  }
  const bool isDivided = !settings.isDrawing && divided < CostOfWhole(trials, 0);

  FOR_EACH_OF_GROUP(i, BlockPixels / 4)
  {
    const Int32  x = i % 4 * 4;
    const Int32  y = i / 4;
    const Square square = SquareOf(isDivided ? WinnerInQuarter(trials, x, y, division) : 0);
    const Int32  attempt = BestTry(trials, square.number);
    for (Int32 place = 4 * i; place < 4 * i + 4; ++place)
    {
      plan->leaves[place] = trials->leaves[square.depth][attempt][place];
    }
    if (y % 4 == 0)
    {
      plan->depths[y + x / 4] = (UInt8)square.depth;
      plan->predictors[y + x / 4] = (UInt8)trials->predictors[square.number][attempt];
    }
  }
  FOR_EACH_OF_GROUP(i, GroupIndex() == 0 ? Steps * Scales : 0)
  {
    queryCounts[i] = 0;
  }
}
