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
// A co-occurrence matrix that the threads of a work-group count into, in local memory.
//
// The cell of bins i and j is in column i of row j - i, modulo the columns. A SYMMETRIC matrix keeps the lower of a
// pair's two cells, and so needs only half of the rows. A dense table packs the counts of all cells into words. A
// SPARSE one is a hash table whose words hold a cell and its count.

#include "Atomics.cl"
#include "PairPlan.cl"

#define NO_CELL 0xFFFFFFFFU
#define CLEAR_WORD (SPARSE ? 0xFFFFFFFFU : 0U)

ACCEL_FUNCTION UInt32
CellOf(const TableShape * shape, UInt32 i, UInt32 j)
{
  const UInt32 columns = 1U << shape->binBits;
  const UInt32 forward = ((j - i) & (columns - 1)) * columns + i;
  const UInt32 backward = ((i - j) & (columns - 1)) * columns + j;
  return (i | j) >= OUT_OF_RANGE ? NO_CELL : (SYMMETRIC ? min(forward, backward) : forward);
}

ACCEL_FUNCTION UInt32
FirstBinOf(const TableShape * shape, UInt32 cell)
{
  return cell & ((1U << shape->binBits) - 1);
}

ACCEL_FUNCTION UInt32
SecondBinOf(const TableShape * shape, UInt32 cell)
{
  return FirstBinOf(shape, cell + (cell >> shape->binBits));
}

ACCEL_FUNCTION bool
IsOnDiagonal(const TableShape * shape, UInt32 cell)
{
  return cell < 1U << shape->binBits;
}

ACCEL_FUNCTION bool
IsInPart(const TableShape * shape, Int32 part, UInt32 cell)
{
  return cell - part * shape->cells < shape->cells;
}

// A thread that is alone needs no atomic operations, which are dear on a CPU.
ACCEL_FUNCTION UInt32
AddToWord(ACCEL_LOCAL UInt32 * word, UInt32 amount)
{
#if THREADS == 1
  *word += amount;
  return *word - amount;
#else
  return AtomicAdd(word, amount);
#endif
}

ACCEL_FUNCTION UInt32
ClaimWord(ACCEL_LOCAL UInt32 * word, UInt32 value)
{
#if THREADS == 1
  const UInt32 before = *word;
  *word = before == CLEAR_WORD ? value : before;
  return before;
#else
  return AtomicCompareExchange(word, CLEAR_WORD, value);
#endif
}

ACCEL_FUNCTION void
ClearTable(ACCEL_LOCAL UInt32 * table, Int32 words)
{
  UInt32x4 clear;
  clear.x = clear.y = clear.z = clear.w = CLEAR_WORD;
  for (Int32 i = ThreadIndex(); i < words / 4; i += THREADS)
  {
    ((ACCEL_LOCAL UInt32x4 *)table)[i] = clear;
  }
}

// Where in its word a dense table's entry starts, and the count that starts there.
ACCEL_FUNCTION UInt32
ShiftOf(const TableShape * shape, UInt32 entry)
{
  return (entry << (5 - shape->packing)) & 31;
}

ACCEL_FUNCTION UInt32
CountIn(const TableShape * shape, UInt32 word, UInt32 shift)
{
  return (word >> shift) & (0xFFFFFFFFU >> (32 - (32 >> shape->packing)));
}

// Adds to a count in a dense table, and returns it from before.
ACCEL_FUNCTION UInt32
AddToEntry(ACCEL_LOCAL UInt32 * table, const TableShape * shape, UInt32 entry, UInt32 amount)
{
  const UInt32 shift = ShiftOf(shape, entry);
  return CountIn(shape, AddToWord(table + (entry >> shape->packing), amount << shift), shift);
}

// The cell has to be in the part.
ACCEL_FUNCTION void
AddToCell(ACCEL_LOCAL UInt32 * table, const TableShape * shape, Int32 part, UInt32 cell, UInt32 amount)
{
#if SPARSE
  UInt32 slot = cell * 0x9E3779B1U >> 16;
  UInt32 seen;
  do
  {
    slot = (slot + 1) & (shape->words - 1);
    seen = ClaimWord(table + slot, cell << 16 | amount);
  } while (seen != CLEAR_WORD && seen >> 16 != cell);
  if (seen != CLEAR_WORD)
  {
    AddToWord(table + slot, amount);
  }
#else
  AddToEntry(table, shape, cell - part * shape->cells, amount);
#endif
}

// A count in a table, and its cell.
typedef struct
{
  Int32  entry;
  UInt32 cell;
  UInt32 count;
} Occupant;

// Moves on by steps until a count is not 0, or returns false. The threads of a warp then all have work.
ACCEL_FUNCTION bool
FindNextOccupant(ACCEL_LOCAL const UInt32 * table, const TableShape * shape, Int32 part, Int32 step, Occupant * at)
{
  at->count = 0;
  while (at->count == 0 && (at->entry += step) < (SPARSE ? shape->words : (Int32)shape->cells))
  {
#if SPARSE
    const UInt32 word = table[at->entry];
    at->cell = word >> 16;
    at->count = word == CLEAR_WORD ? 0 : word & 0xFFFF;
#else
    at->cell = at->entry + part * shape->cells;
    at->count = CountIn(shape, table[at->entry >> shape->packing], ShiftOf(shape, at->entry));
#endif
  }
  return at->count != 0;
}
