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
// Counts the pairs whose first pixel is in a block, and whose second is in it too or within the plan's margin of it.
// A team of 2^teamBits threads shares a block and a table. Small blocks have small teams, and many to a work-group.

#include "Bits.cl"
#include "CellTable.cl"
#include "Grid.cl"

// The axis of a thread's inner loop. On a GPU, neighbouring threads should read neighbouring pixels.
#define INNER (THREADS == 1 ? 0 : 1)
#define OUTER (1 - INNER)
#define BATCH (THREADS == 1 ? 1 : 4)

typedef struct
{
  Int32 size;
  Int32 lane;
  Int32 number;
} Team;

ACCEL_FUNCTION Team
JoinTeam(Int32 teamBits)
{
  Team team;
  team.size = 1 << teamBits;
  team.lane = ThreadIndex() & (team.size - 1);
  team.number = ThreadIndex() >> teamBits;
  return team;
}

typedef struct
{
  // Where its first pixel is among the bins, and where its result is in the target.
  Int32 start;
  Int64 place;

  // The last blocks along an axis may be cut short.
  Int32 size[3];
} Block;

// Takes the digits of a block off a number. The target has a pixel for each block.
ACCEL_FUNCTION Block
TakeBlock(UInt32 * number, const PairPlan * plan, const Window * target)
{
  Block block;
  block.start = 0;
  block.place = target->offset;
  ACCEL_UNROLL
  for (Int32 axis = 0; axis < 3; ++axis)
  {
    const Int32 index = TakeDigit(number, target->size[axis]);
    const Int32 first = index * plan->extent[axis];
    block.start += (first + plan->margin[axis]) * plan->stride[axis];
    block.place += index * target->stride[axis];
    block.size[axis] = min(plan->extent[axis], plan->size[axis] - first);
  }
  return block;
}

// Equal cells in a row are added at once, which keeps the threads from queueing at one cell in a flat area.
typedef struct
{
  UInt32 cell;
  UInt32 length;
} Run;

ACCEL_FUNCTION void
ExtendRun(Run * run, ACCEL_LOCAL UInt32 * table, const TableShape * shape, Int32 part, UInt32 cell)
{
  if (cell != run->cell && IsInPart(shape, part, run->cell))
  {
    AddToCell(table, shape, part, run->cell, run->length);
  }
  run->length = cell == run->cell ? run->length + 1 : 1;
  run->cell = cell;
}

ACCEL_FUNCTION void
CountBlock(ACCEL_LOCAL UInt32 *                           table,
           const TableShape *                             shape,
           Int32                                          part,
           ACCEL_GLOBAL const UInt16 * ACCEL_RESTRICT     bins,
           const PairPlan *                               plan,
           ACCEL_GLOBAL const PairOffset * ACCEL_RESTRICT offsets,
           const Block *                                  block,
           Team                                           team)
{
  // The team lies across the block, in as many rows as it fills.
  const Int32  acrossBits = min(32 - CountLeadingZeros(plan->extent[OUTER] - 1), 31 - CountLeadingZeros(team.size));
  const Int32  across = 1 << acrossBits;
  const Int32  along = team.size >> acrossBits;
  const UInt32 innerBytes = plan->stride[INNER] * sizeof(UInt16);

  Run run = { NO_CELL, 0 };
  for (Int32 number = 0; number < plan->offsetsEach; ++number)
  {
    Int32 begin[3];
    Int32 end[3];
    Int32 distance = 0;
    ACCEL_UNROLL
    for (Int32 axis = 0; axis < 3; ++axis)
    {
      const Int32 offset = offsets[number].along[axis];
      begin[axis] = max(-offset - plan->margin[axis], 0);
      end[axis] = block->size[axis] - max(offset - plan->margin[axis], 0);
      distance += offset * plan->stride[axis];
    }
    for (Int32 z = begin[2]; z < end[2]; ++z)
    {
      for (Int32 outer = begin[OUTER] + (team.lane & (across - 1)); outer < end[OUTER]; outer += across)
      {
        ACCEL_GLOBAL const UInt16 * const first =
          bins + (block->start + z * plan->stride[2] + outer * plan->stride[OUTER]);
        ACCEL_GLOBAL const UInt16 * const second = first + distance;
        ACCEL_ROLLED
        for (Int32 inner = begin[INNER] + (team.lane >> acrossBits); inner < end[INNER]; inner += BATCH * along)
        {
          UInt32 cells[BATCH];
          ACCEL_UNROLL
          for (Int32 i = 0; i < BATCH; ++i)
          {
            const Int32  at = min(inner + i * along, end[INNER] - 1);
            const UInt32 cell = CellOf(shape,
                                       *ACCEL_STEP(const UInt16, first, at, innerBytes),
                                       *ACCEL_STEP(const UInt16, second, at, innerBytes));
            cells[i] = inner + i * along < end[INNER] ? cell : NO_CELL;
          }
          ACCEL_UNROLL
          for (Int32 i = 0; i < BATCH; ++i)
          {
            ExtendRun(&run, table, shape, part, cells[i]);
          }
        }
      }
    }
  }
  ExtendRun(&run, table, shape, part, NO_CELL);
}
