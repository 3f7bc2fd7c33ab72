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
// Adds the pairs of each block to 64-bit matrices in global memory. A team takes one part of one matrix of one block.
// With strides of 0 in the target, all blocks add to the same matrices.

#include "BlockPairs.cl"

// A work-group takes one block.
ACCEL_KERNEL
ClearMatrices(ACCEL_GLOBAL UInt64 * counts, const Window target, const PairPlan plan, const Int32 binCount)
{
  UInt32 number = GroupIndex();
  counts += TakeBlock(&number, &plan, &target).place;
  for (Int32 i = ThreadIndex(); i < plan.matrices * binCount * binCount; i += THREADS)
  {
    counts[i] = 0;
  }
}

ACCEL_KERNEL
CountMatrices(ACCEL_GLOBAL const UInt16 * ACCEL_RESTRICT     bins,
              ACCEL_GLOBAL const PairOffset * ACCEL_RESTRICT offsets,
              ACCEL_GLOBAL UInt32 *                          counts,
              const Window                                   target,
              const PairPlan                                 plan,
              const TableShape                               shape,
              const Int32                                    firstMatrix,
              const Int32                                    binCount,
              const Int32                                    teamBits)
{
  ACCEL_SHARED UInt32 tables[TABLE_WORDS];

  const Int32                teams = THREADS >> teamBits;
  const Team                 team = JoinTeam(teamBits);
  ACCEL_LOCAL UInt32 * const table = tables + team.number * shape.words;
  UInt32                     beyond = GroupIndex() * teams + team.number;
  const Int32                part = TakeDigit(&beyond, shape.parts);
  const Int32                matrix = TakeDigit(&beyond, plan.matrices);
  const Block                block = TakeBlock(&beyond, &plan, &target);

  ClearTable(tables, teams * shape.words);
  Barrier();
  if (beyond == 0)
  {
    CountBlock(table, &shape, part, bins, &plan, offsets + (firstMatrix + matrix) * plan.offsetsEach, &block, team);
  }
  Barrier();

  counts += 2 * (block.place + matrix * binCount * binCount);
  for (Occupant at = { team.lane - team.size }; FindNextOccupant(table, &shape, part, team.size, &at);)
  {
    const UInt32 i = FirstBinOf(&shape, at.cell);
    const UInt32 j = SecondBinOf(&shape, at.cell);
    AddToWideCount(counts + 2 * (i * binCount + j), at.count);
    if (SYMMETRIC)
    {
      AddToWideCount(counts + 2 * (j * binCount + i), at.count);
    }
  }
}
