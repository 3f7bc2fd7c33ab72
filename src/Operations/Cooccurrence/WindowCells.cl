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
// Finds the sums over cells for each window. A work-group slides one window, and its matrix, along a strip in y.
//
// In a step each thread takes one pair out of the matrix and puts one in. A count's change of one changes the sums by a
// gain that depends only on that count, so the gains of a step add up to the right change in whatever order they come.

// A sparse table measured slower here, since all threads wait for the one that probes longest.
#define SPARSE 0

#include "CellSums.cl"
#include "CellTable.cl"
#include "Grid.cl"
#include "PairPlaces.cl"

// A thread keeps OWN_LINES lines in registers, and reads their pairs for several steps at once to hide the latency.
#define BATCH (HAS_MORE_LINES ? 1 : 4 / OWN_LINES)

// Changes that could outgrow a word are summed in two halves.
#if WIDE_CHANGES
typedef Int64 Change;
#  define CHANGE_WORDS 2
#else
typedef Int32 Change;
#  define CHANGE_WORDS 1
#endif

// Entry 2 * count + isOnDiagonal has the gains of reaching that count: of the squares above those of the logarithms.
ACCEL_KERNEL
TabulateGains(ACCEL_GLOBAL UInt64 * gains, const UInt32 entries)
{
  const UInt32 entry = GroupIndex() * THREADS + ThreadIndex();
  if (entry < entries)
  {
    const CellSums after = SumsOfCell(entry / 2, entry % 2);
    const CellSums before = SumsOfCell(max(entry / 2, 1U) - 1, entry % 2);
    gains[entry] = (UInt64)(after.squares - before.squares) << 32 | (UInt32)(after.logs - before.logs);
  }
}

// Lists the cell of each offset's pair at each place in the buffer of bins, with the offset fastest. Each pair enters
// and leaves many windows. One that reaches out of the buffer is in none.
ACCEL_KERNEL
ListCells(ACCEL_GLOBAL const UInt16 * ACCEL_RESTRICT     bins,
          ACCEL_GLOBAL const PairOffset * ACCEL_RESTRICT offsets,
          ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT           cells,
          const PairPlan                                 plan,
          const TableShape                               shape)
{
  const UInt32 offsetCount = plan.matrices * plan.offsetsEach;
  const UInt32 places = CountPlaces(&plan);
  const UInt32 thread = GroupIndex() % offsetCount * THREADS + ThreadIndex();
  const UInt32 first = PlaceOfFirst(&plan, offsets[thread % offsetCount]);
  const UInt32 second = PlaceOfSecond(&plan, offsets[thread % offsetCount]);

  // As many work-groups as there are offsets share a run of places. Each thread keeps to one offset.
  const UInt32 start = GroupIndex() / offsetCount * LISTED_PLACES;
  for (UInt32 place = start + thread / offsetCount;
       place < start + LISTED_PLACES && place + max(first, second) < places;
       place += THREADS)
  {
    cells[place * offsetCount + thread % offsetCount] = CellOf(&shape, bins[place + first], bins[place + second]);
  }
}

// The cells, and then the gains' entries, of the pair that leaves and of the one that enters.
typedef struct
{
  UInt32 leaving;
  UInt32 entering;
} Exchange;

// The strip that a work-group slides along. Its corner and its strides are in entries of the list of cells.
typedef struct
{
  Int32 corner;
  Int32 stride[3];
  Int32 height;
  Int32 steps;
} Strip;

// The last batch may run past the strip. Those steps exchange nothing.
ACCEL_FUNCTION Exchange
ReadExchange(ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT cells, const Strip * strip, PairLine line, Int32 step)
{
  const Int32 top = strip->corner + line.x * strip->stride[0] + line.z * strip->stride[2] + line.offset;
  const Int32 leaving = step - strip->height;
  const Int32 entering = step - line.height;
  const bool  isInStrip = BATCH == 1 || step < strip->steps;
  Exchange    exchange;
  exchange.leaving = leaving >= 0 && isInStrip ? cells[top + leaving * strip->stride[1]] : NO_CELL;
  exchange.entering = entering >= 0 && isInStrip ? cells[top + entering * strip->stride[1]] : NO_CELL;
  return exchange;
}

// Adds 1 or -1 to a cell's count, and returns the entry of the gains. Without a branch several of these are under way
// at once: a thread with nothing to do adds 0 to a word of its own, and gets the entry that gains nothing.
ACCEL_FUNCTION UInt32
ChangeCount(ACCEL_LOCAL UInt32 * table, const TableShape * shape, Int32 part, UInt32 cell, Int32 amount, bool isWanted)
{
  const bool   isDone = isWanted && IsInPart(shape, part, cell);
  const UInt32 entry = isDone ? cell - part * shape->cells : ThreadIndex() << shape->packing;
  const UInt32 before = AddToEntry(table, shape, entry, isDone ? amount : 0);
  return isDone ? 2 * (before + max(amount, 0)) + IsOnDiagonal(shape, cell) : 0;
}

// Equal cells cancel, which keeps the threads from queueing at one cell in a flat area.
ACCEL_FUNCTION Exchange
ApplyExchange(ACCEL_LOCAL UInt32 * table, const TableShape * shape, Int32 part, Exchange cells)
{
  Exchange entries;
  entries.leaving = ChangeCount(table, shape, part, cells.leaving, -1, cells.leaving != cells.entering);
  entries.entering = ChangeCount(table, shape, part, cells.entering, 1, cells.leaving != cells.entering);
  return entries;
}

ACCEL_FUNCTION void
AddGains(Change * squares, Change * logs, ACCEL_GLOBAL const UInt64 * ACCEL_RESTRICT gains, Exchange entries)
{
  const UInt64 gained = gains[entries.entering];
  const UInt64 lost = gains[entries.leaving];
  *squares += (Int32)(gained >> 32) - (Int32)(lost >> 32);
  *logs += (Int32)gained - (Int32)lost;
}

// NVIDIA's compilers sum a warp's values for one address in registers.
ACCEL_FUNCTION void
AddChange(ACCEL_LOCAL UInt32 * words, Change change)
{
#if WIDE_CHANGES
  AddToWord(words, (UInt32)(change >> 16));
  AddToWord(words + 1, (UInt32)change & 0xFFFF);
#else
  AddToWord(words, change);
#endif
}

ACCEL_FUNCTION Int64
ReadChange(ACCEL_LOCAL const UInt32 * words)
{
  return WIDE_CHANGES ? (Int64)(Int32)words[0] * 0x10000 + words[1] : (Int32)words[0];
}

// Each matrix has linesEach lines, which is at least OWN_LINES * THREADS. The result has x fastest, and the matrix
// slowest.
ACCEL_KERNEL
SumWindowCells(ACCEL_GLOBAL const UInt16 * ACCEL_RESTRICT   bins,
               ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT   cells,
               ACCEL_GLOBAL const PairLine * ACCEL_RESTRICT lines,
               ACCEL_GLOBAL const UInt64 * ACCEL_RESTRICT   gains,
               ACCEL_GLOBAL CellSums * ACCEL_RESTRICT       result,
               const PairPlan                               plan,
               const TableShape                             shape,
               const Int32                                  linesEach,
               const Int32                                  strips,
               const Int32                                  stripRows)
{
  ACCEL_SHARED UInt32 table[TABLE_WORDS];
  ACCEL_SHARED UInt32 changes[(MOST_STEPS + BATCH) * 2 * CHANGE_WORDS];
  ACCEL_SHARED UInt32 rowsInMask;

  UInt32      matrix = GroupIndex();
  const Int32 x = TakeDigit(&matrix, plan.size[0]);
  const Int32 top = TakeDigit(&matrix, strips) * stripRows;
  const Int32 z = TakeDigit(&matrix, plan.size[2]);
  Int32       rows = min(stripRows, plan.size[1] - top);

  // A strip outside the mask takes a single step, and has no result.
  if (ThreadIndex() == 0)
  {
    rowsInMask = 0;
  }
  Barrier();
  bins += x + plan.margin[0] + (top + plan.margin[1]) * plan.stride[1] + (z + plan.margin[2]) * plan.stride[2];
  for (Int32 row = ThreadIndex(); row < rows; row += THREADS)
  {
    AddToWord(&rowsInMask, bins[row * plan.stride[1]] != OUT_OF_MASK);
  }
  Barrier();
  rows = rowsInMask != 0 ? rows : 0;

  Strip strip;
  ACCEL_UNROLL
  for (Int32 axis = 0; axis < 3; ++axis)
  {
    strip.stride[axis] = plan.stride[axis] * plan.matrices * plan.offsetsEach;
  }
  strip.corner = x * strip.stride[0] + top * strip.stride[1] + z * strip.stride[2];
  strip.height = plan.extent[1];
  strip.steps = rows != 0 ? rows + strip.height - 1 : 1;

  lines += matrix * linesEach;
  PairLine ownLines[OWN_LINES];
  ACCEL_UNROLL
  for (Int32 line = 0; line < OWN_LINES; ++line)
  {
    ownLines[line] = lines[line * THREADS + ThreadIndex()];
  }

  for (Int32 i = ThreadIndex(); i < strip.steps * 2 * CHANGE_WORDS; i += THREADS)
  {
    changes[i] = 0;
  }
  Int32 part = 0;
  do
  {
    ClearTable(table, shape.words);
    Barrier();
    Int32 step = 0;
    do
    {
      Exchange exchanges[BATCH][OWN_LINES];
      Change   squares = 0;
      Change   logs = 0;
      ACCEL_UNROLL
      for (Int32 i = 0; i < BATCH * OWN_LINES; ++i)
      {
        exchanges[i / OWN_LINES][i % OWN_LINES] =
          ReadExchange(cells, &strip, ownLines[i % OWN_LINES], step + i / OWN_LINES);
      }
#if HAS_MORE_LINES
      for (Int32 line = OWN_LINES * THREADS + ThreadIndex(); line < linesEach; line += THREADS)
      {
        AddGains(
          &squares, &logs, gains, ApplyExchange(table, &shape, part, ReadExchange(cells, &strip, lines[line], step)));
      }
#endif
      ACCEL_UNROLL
      for (Int32 i = 0; i < BATCH; ++i)
      {
        ACCEL_UNROLL
        for (Int32 line = 0; line < OWN_LINES; ++line)
        {
          exchanges[i][line] = ApplyExchange(table, &shape, part, exchanges[i][line]);
        }
        Barrier();
      }
      ACCEL_UNROLL
      for (Int32 i = 0; i < BATCH; ++i)
      {
        ACCEL_UNROLL
        for (Int32 line = 0; line < OWN_LINES; ++line)
        {
          AddGains(&squares, &logs, gains, exchanges[i][line]);
        }
        AddChange(changes + 2 * (step + i) * CHANGE_WORDS, squares);
        AddChange(changes + (2 * (step + i) + 1) * CHANGE_WORDS, logs);
        squares = logs = 0;
      }
      step += BATCH;
    } while (step < strip.steps);
  } while (++part < shape.parts);
  Barrier();

  result += x + plan.size[0] * (top + plan.size[1] * (z + plan.size[2] * matrix));
  CellSums sums = { 0, 0 };
  Int32    step = 0;
  for (Int32 row = ThreadIndex(); row < rows; row += THREADS)
  {
    for (; step < row + strip.height; ++step)
    {
      sums.squares += ReadChange(changes + 2 * step * CHANGE_WORDS);
      sums.logs += ReadChange(changes + (2 * step + 1) * CHANGE_WORDS);
    }
    result[row * plan.size[0]] = sums;
  }
}
