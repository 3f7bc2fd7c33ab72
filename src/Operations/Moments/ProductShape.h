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
#ifndef AccelProductShape_h
#define AccelProductShape_h

#include "Operations/Moments/Patches.h"

namespace itk::accel
{

/** A longer run of taps would lose digits in its sum. */
constexpr std::int64_t MostSegmentTaps = 1024;

/** Which kernel multiplies with a basis, and how its work-groups share the work. ProductSums.cl explains the words.
 * Only the segments change the order of a sum. */
struct ProductShape
{
  /** `patches` is how many the update has in all. */
  ProductShape(const Job & job, const MomentTask & task, std::int64_t patches);

  /** The moment that each pair of each column of each block holds, or -1. */
  std::vector<Int32>
  ListSlots() const;

  /** Work-groups for each block and segment. */
  std::int64_t
  CountGroups(const MomentGrid & grid) const;

  ProgramSource
  MakeProgram(const ImageView & image) const;

  /** Whether WindowProduct.cl runs, or else TileProduct.cl. */
  bool sharesPixels{ false };

  int lanes{ 0 };
  int rows{ 0 };
  int columns{ 1 };
  int pairs{ 1 };
  int step{ 0 };

  /** Of all blocks of TileProduct.cl. */
  int evenColumns{ 0 };

private:
  bool
  ChooseForWindows(const Job & job);

  void
  ChooseForTiles(const Job & job, std::int64_t patches);

  const MomentTask & m_Task;


  /** Those of even m, starting with m = 0, and those of odd m. */
  std::array<std::vector<Int32>, 2> m_Moments;

  std::int64_t m_Blocks{ 1 };
  int          m_EvenPairs{ 0 };
  int          m_GroupWidth{ 32 };
  int          m_ResidentGroups{ 1 };
  bool         m_UnrollsTaps{ false };
};

} // namespace itk::accel

#endif
