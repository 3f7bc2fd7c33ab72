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
#ifndef AccelCellTable_h
#define AccelCellTable_h

#include "Operations/Cooccurrence/PairPlan.h"

namespace itk::accel
{

/** The form that a matrix takes in local memory. See CellTable.cl. */
struct CellTable
{
  /** The words of local memory that a work-group's tables may take. */
  static Int32
  GetBudget(const Job & job);

  /** With counts just wide enough, and in as few parts as fit the budget. */
  static CellTable
  Dense(const Job & job, const CooccurrenceSettings & settings, std::int64_t mostCount);

  /** With room to spare for that many cells. It may exceed the budget. */
  static CellTable
  Sparse(const CooccurrenceSettings & settings, std::int64_t mostCells);

  TableShape shape;
  bool       isSparse;
};

} // namespace itk::accel

#endif
