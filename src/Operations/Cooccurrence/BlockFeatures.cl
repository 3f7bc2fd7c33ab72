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
// Finds the features of each tile. Its team counts a matrix, and then goes through the table to sum what is there.

#include "BlockPairs.cl"
#include "PairSums.cl"

typedef struct
{
  PairSums pairs;
  CellSums cells;
} BlockSums;

ACCEL_KERNEL
DescribeBlocks(ACCEL_GLOBAL const UInt16 * ACCEL_RESTRICT     bins,
               ACCEL_GLOBAL const PairOffset * ACCEL_RESTRICT offsets,
               ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT           output,
               const Window                                   target,
               const PairPlan                                 plan,
               const TableShape                               shape,
               const FeatureList                              list,
               const Int32                                    binCount,
               const Int32                                    teamBits)
{
  ACCEL_SHARED UInt32 closeness[256];
  ACCEL_SHARED Int64  places[THREADS];
  ACCEL_SHARED union
  {
    UInt32    tables[TABLE_WORDS];
    BlockSums sums[THREADS];
    Float32   features[THREADS * FEATURES];
  } shared;

  const Int32                teams = THREADS >> teamBits;
  const Team                 team = JoinTeam(teamBits);
  ACCEL_LOCAL UInt32 * const table = shared.tables + team.number * shape.words;
  UInt32                     beyond = GroupIndex() * teams + team.number;
  const Block                block = TakeBlock(&beyond, &plan, &target);
  TabulateCloseness(closeness, binCount);

  Features features = { { 0 } };
  Int32    matrix = 0;
  do
  {
    BlockSums sums = { { 0 } };
    Int32     part = 0;
    do
    {
      ClearTable(shared.tables, teams * shape.words);
      Barrier();
      if (beyond == 0)
      {
        CountBlock(table, &shape, part, bins, &plan, offsets + matrix * plan.offsetsEach, &block, team);
      }
      Barrier();
      for (Occupant at = { team.lane - team.size }; FindNextOccupant(table, &shape, part, team.size, &at);)
      {
        AddPairs(&sums.pairs, closeness, FirstBinOf(&shape, at.cell), SecondBinOf(&shape, at.cell), at.count);
        AddCellSums(&sums.cells, SumsOfCell(at.count, IsOnDiagonal(&shape, at.cell)));
      }
      Barrier();
    } while (++part < shape.parts);

    // The upper half of the team hands its sums to the lower half, until one thread has all.
    Int32 width = team.size;
    do
    {
      width /= 2;
      if (team.lane >= width && team.lane < 2 * width)
      {
        shared.sums[ThreadIndex()] = sums;
      }
      Barrier();
      if (team.lane < width)
      {
        AddPairSums(&sums.pairs, shared.sums[ThreadIndex() + width].pairs);
        AddCellSums(&sums.cells, shared.sums[ThreadIndex() + width].cells);
      }
    } while (width > 1);
    if (team.lane == 0)
    {
      AddFeatures(&features, &sums.pairs, sums.cells);
    }
    Barrier();
  } while (++matrix < plan.matrices);

  if (team.lane == 0)
  {
    StoreFeatures(&features, shared.features + team.number * FEATURES);
    places[team.number] = beyond == 0 ? block.place : -1;
  }
  Barrier();
  WriteFeatures(output, shared.features, places, teams, list);
}
