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
// The first part of a step. A group takes one square of one block, and picks the predictors to try. For each node of
// their residuals it finds the best flat leaf, and lists the node for the search if a pattern could be cheaper.

#include "MMPCommon.cl"

#define EDGE (2 * BlockSide + 1)
#define PREDICTORS (ReferenceWeights * Modes)

// The decoded sample at a place in the window, as far as the squares tried so far have settled it.
ACCEL_FUNCTION Int32
SettledSample(ACCEL_GLOBAL const BlockTask * task,
              ACCEL_GLOBAL const Trials *    trials,
              Square                         square,
              Int32                          place,
              Int64                          division)
{
  const Int32 x = place % WindowSide - 1;
  const Int32 y = place / WindowSide - 1;
  if (x < 0 || y < 0)
  {
    return task->window[place];
  }
  const bool  isInOwnQuarter = QuarterAt(x, y) == QuarterAt(square.left, square.top);
  const Int32 winner = isInOwnQuarter ? CellAt(x, y) : WinnerInQuarter(trials, x, y, division);
  return trials->samples[winner >= FirstCell ? 2 : 1][BestTry(trials, winner)][y * BlockSide + x];
}

// The flat leaf that codes `count` residuals most cheaply, given their sum and that of their squares.
ACCEL_FUNCTION FlatChoice
ChooseFlat(SearchSettings                  settings,
           ACCEL_GLOBAL const NodePrices * nodePrices,
           ACCEL_GLOBAL const UInt16 *     magnitudePrices,
           Int32                           importance,
           Int32                           step,
           Int32                           count,
           Int32                           sum,
           Int64                           squares)
{
  FlatChoice best;
  best.cost = CostOf(settings, importance, squares, nodePrices->zero);
  best.leaf = MakeLeaf(FlatNode, 0);
  best.query = -1;
  const Int32 magnitude = max(sum, -sum);
  const Int32 below = magnitude / max(count * step, 1);
  for (Int32 steps = max(below, 1); steps <= below + 1; ++steps)
  {
    const Int64 value = min(steps * step, 0xFFFF);
    const Int32 price = nodePrices->kinds[FlatNode] + magnitudePrices[BucketOf(steps - 1)];
    const Int64 cost = CostOf(settings, importance, squares + value * (value * count - 2 * magnitude), price);
    if (cost < best.cost)
    {
      best.cost = cost;
      best.leaf = MakeLeaf(FlatNode, sum < 0 ? -steps : steps);
    }
  }
  return best;
}

// Packs a node's bytes into the words of a query, and returns the sum of their squares.
ACCEL_FUNCTION Int32
WriteQuery(ACCEL_LOCAL const Int8 * bytes, Node node, ACCEL_GLOBAL UInt32 * words)
{
  const Int32 area = 1 << (node.widthLevel + node.heightLevel);
  Int32       norm = 0;
  for (Int32 first = 0; first < area; first += 4)
  {
    UInt32 word = 0;
    ACCEL_UNROLL
    for (Int32 j = 0; j < 4; ++j)
    {
      const Int32 i = first + j;
      const Int32 byte = bytes[PlaceInNode(node, i)];
      word |= (UInt32)(byte & 0xFF) << 8 * j;
      norm += byte * byte;
    }
    words[first / 4 * QueryTile] = word;
  }
  return norm;
}

ACCEL_KERNEL
PredictSquares(SearchSettings                                settings,
               UInt32                                        squares,
               Int32                                         squareCount,
               Int32                                         step,
               ACCEL_GLOBAL const BlockTask * ACCEL_RESTRICT tasks,
               ACCEL_GLOBAL const Prices * ACCEL_RESTRICT    prices,
               ACCEL_GLOBAL Trials *                         allTrials,
               ACCEL_GLOBAL Int32 * ACCEL_RESTRICT           queryCounts,
               ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT          queryWords,
               ACCEL_GLOBAL Int32 * ACCEL_RESTRICT           queryNorms,
               ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT          matches)
{
  ACCEL_SHARED Int32 edges[2 * EDGE];
  ACCEL_SHARED Int32 errors[PREDICTORS];
  ACCEL_SHARED Int32 scores[PREDICTORS];
  ACCEL_SHARED Int32 chosen[Tries];
  ACCEL_SHARED Int32 residuals[Tries * BlockPixels];
  ACCEL_SHARED Int8  bytes[Tries * BlockPixels];

  const Int32                          ordinal = GroupIndex() % squareCount;
  const Square                         square = SquareOfStep(squares, ordinal);
  const Int32                          side = 1 << square.level;
  ACCEL_GLOBAL const BlockTask * const task = tasks + GroupIndex() / squareCount;
  ACCEL_GLOBAL Trials * const          trials = allTrials + GroupIndex() / squareCount;
  ACCEL_LOCAL Int32 * const            edge = edges + BlockSide;
  ACCEL_LOCAL Int32 * const            referenceEdge = edge + EDGE;
  const Int32                          corner = (square.top + 1) * WindowSide + square.left + 1;
  const Int32                          columns = Clamp(task->width - square.left, 0, side);
  const Int32                          rows = Clamp(task->height - square.top, 0, side);
  const Int32                          kinship = task->kinship;
  const Int32                          predictors = kinship > 0 ? PREDICTORS : Modes;

  FOR_EACH_OF_GROUP(i, 2 * side + 1)
  {
    const Int32 place = PlaceOfEdge(square.left, square.top, i - side);
    const Int64 division = settings.lambda * prices->divisions[task->activity][1][1];
    edge[i - side] = SettledSample(task, trials, square, place, division);
    referenceEdge[i - side] = task->reference[place];
  }
  FOR_EACH_OF_GROUP(predictor, PREDICTORS)
  {
    errors[predictor] = 0;
  }
  Barrier();

  FOR_EACH_OF_GROUP(i, Modes << square.level)
  {
    const Int32 mode = i >> square.level;
    const Int32 y = i & (side - 1);
    const Int32 fixed = FixedOfMode(edge, square.level, mode, settings.highest);
    const Int32 referenceFixed = FixedOfMode(referenceEdge, square.level, mode, settings.highest);
    Int32       sums[ReferenceWeights] = { 0, 0, 0 };
    for (Int32 x = 0; x < (y < rows ? columns : 0); ++x)
    {
      const Int32 place = corner + y * WindowSide + x;
      const Int32 own = PredictFromEdge(edge, square.level, mode, fixed, x, y);
      const Int32 error = kinship == 0 ? 0
                                       : task->reference[place] -
                                           PredictFromEdge(referenceEdge, square.level, mode, referenceFixed, x, y);
      ACCEL_UNROLL
      for (Int32 weight = 0; weight < ReferenceWeights; ++weight)
      {
        const Int32 residual = task->window[place] - CorrectPrediction(own, error, weight, settings.highest);
        sums[weight] += max(residual, -residual);
      }
    }
    ACCEL_UNROLL
    for (Int32 weight = 0; weight < ReferenceWeights; ++weight)
    {
      AtomicAdd(&errors[weight * Modes + mode], sums[weight]);
    }
  }
  Barrier();

  // Predictors with equal errors are mostly equal, so all but the cheapest of them go to the back.
  FOR_EACH_OF_GROUP(predictor, predictors)
  {
    ACCEL_GLOBAL const UInt16 * const price = prices->predictors[kinship][square.depth];
    bool                              isCopy = false;
    for (Int32 other = 0; other < predictors; ++other)
    {
      isCopy |= errors[other] == errors[predictor] &&
                price[other] * PREDICTORS + other < price[predictor] * PREDICTORS + predictor;
    }
    const Int32 score = errors[predictor] + (Int32)((Int64)price[predictor] * settings.rootOfLambda >> 12);
    scores[predictor] = score + (price[predictor] == ForbiddenPrice ? 2 : isCopy) * (1 << 29);
  }
  Barrier();
  FOR_EACH_OF_GROUP(predictor, predictors)
  {
    Int32 better = 0;
    for (Int32 other = 0; other < predictors; ++other)
    {
      better += scores[other] < scores[predictor] + (other < predictor);
    }
    if (better < Tries)
    {
      chosen[better] = predictor;
      trials->predictors[square.number][better] = predictor;
    }
  }
  Barrier();

  FOR_EACH_OF_GROUP(i, Tries << 2 * square.level)
  {
    const Int32 attempt = i >> 2 * square.level;
    const Int32 x = i & (side - 1);
    const Int32 y = i >> square.level & (side - 1);
    const Int32 mode = chosen[attempt] % Modes;
    const Int32 weight = chosen[attempt] / Modes;
    const Int32 place = corner + y * WindowSide + x;
    const Int32 own =
      PredictFromEdge(edge, square.level, mode, FixedOfMode(edge, square.level, mode, settings.highest), x, y);
    Int32 error = 0;
    if (weight > 0)
    {
      const Int32 fixed = FixedOfMode(referenceEdge, square.level, mode, settings.highest);
      error = task->reference[place] - PredictFromEdge(referenceEdge, square.level, mode, fixed, x, y);
    }
    const Int32 prediction = CorrectPrediction(own, error, weight, settings.highest);
    const Int32 residual = task->window[place] - prediction;
    trials->samples[square.depth][attempt][(square.top + y) * BlockSide + square.left + x] = (UInt16)prediction;
    residuals[attempt * BlockPixels + y * BlockSide + x] = x < columns && y < rows ? residual : 0;
    bytes[attempt * BlockPixels + y * BlockSide + x] = (Int8)ToSearchByte(residual, settings.unit);
  }
  Barrier();

  // Neighbouring threads take the same node of different tries, so that the few large nodes run side by side.
  FOR_EACH_OF_GROUP(i, Tries * 4 << 2 * square.level)
  {
    const Int32 attempt = i % Tries;
    const Node  node = NodeOf(square, i / Tries);
    if (!node.exists)
    {
      continue;
    }
    const Int32 first = attempt * BlockPixels + node.top * BlockSide + node.left;
    const Int32 areaLevel = node.widthLevel + node.heightLevel;
    Int32       sum = 0;
    Int64       sumOfSquares = 0;
    for (Int32 j = 0; j < 1 << areaLevel; ++j)
    {
      const Int32 residual = residuals[first + PlaceInNode(node, j)];
      sum += residual;
      sumOfSquares += (Int64)residual * residual;
    }
    const Int32 count =
      Clamp(columns - node.left, 0, 1 << node.widthLevel) * Clamp(rows - node.top, 0, 1 << node.heightLevel);
    ACCEL_GLOBAL const NodePrices * const nodePrices = &prices->nodes[task->activity][node.scale];

    FlatChoice  flat = ChooseFlat(settings,
                                  nodePrices,
                                  prices->magnitudes[node.scale],
                                  task->importance,
                                  FlatStepOf(settings.pixelStep, areaLevel),
                                  count,
                                  sum,
                                  sumOfSquares);
    const Int32 cheapestPattern =
      nodePrices->kinds[PatternNode] + prices->cheapestRank[node.scale] + min(prices->signs[0], prices->signs[1]);
    if (prices->shelfSizes[node.scale] > 0 && flat.cost > settings.lambda * cheapestPattern)
    {
      flat.query = AtomicAdd(&queryCounts[step * Scales + node.scale], 1);
      const Int32 listed = node.scale * settings.queryStride + flat.query;
      queryNorms[listed] =
        WriteQuery(bytes + first, node, queryWords + PlaceOfQueryWords(settings, node.scale, flat.query));
      matches[listed] = 0xFFFFFFFFU;
    }
    trials->flats[attempt][NodesBefore(squares, ordinal) + i / Tries] = flat;
  }
}
