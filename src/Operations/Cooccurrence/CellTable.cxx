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
#include "Operations/Cooccurrence/CellTable.h"

#include "Operations/Common/Counts.h"

namespace itk::accel
{

Int32
CellTable::GetBudget(const Job & job)
{
  // That is a third of a symmetric matrix of 256 bins with 32-bit counts. The rest is for other arrays.
  constexpr std::size_t otherBytes = 5 << 10;
  constexpr std::size_t wanted = 129 * 256 / 3;
  return static_cast<Int32>(std::min(wanted, (job.GetProperties().localMemoryBytes - otherBytes) / 16 * 4));
}

CellTable
CellTable::Dense(const Job & job, const CooccurrenceSettings & settings, std::int64_t mostCount)
{
  TableShape shape{};
  shape.binBits = BitsFor(settings.bins);
  shape.packing = mostCount <= 0xFF ? 2 : (mostCount <= 0xFFFF ? 1 : 0);
  const std::int64_t columns = std::int64_t{ 1 } << shape.binBits;
  const std::int64_t cells = columns * (settings.isSymmetric ? columns / 2 + 1 : columns);
  const std::int64_t quads = DivideRoundingUp(cells, 4 << shape.packing);
  shape.parts = static_cast<Int32>(DivideRoundingUp(4 * quads, GetBudget(job)));
  shape.words = static_cast<Int32>(4 * DivideRoundingUp(quads, shape.parts));
  shape.cells = shape.words << shape.packing;
  return { shape, false };
}

CellTable
CellTable::Sparse(const CooccurrenceSettings & settings, std::int64_t mostCells)
{
  TableShape shape{};
  shape.binBits = BitsFor(settings.bins);
  shape.words = 1 << std::min(BitsFor(std::max<std::int64_t>(mostCells * 3 / 2, 4)), 30);
  shape.parts = 1;
  shape.cells = 1 << 16;
  return { shape, true };
}

} // namespace itk::accel
