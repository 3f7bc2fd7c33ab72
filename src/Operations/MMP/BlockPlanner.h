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
#ifndef AccelMMPBlockPlanner_h
#define AccelMMPBlockPlanner_h

#include "IO/MMP/LossyCoder.h"
#include "Runtime/Job.h"

namespace itk::accel::mmp
{

#include "MMPLayout.cl"

/** Finds, on a device, how to code each block of a wave for the least squared error plus lambda times bits. */
class BlockPlanner
{
public:
  /** Takes all its memory at once: the dictionary's, and room for as many blocks as are useful and fit the limit. */
  BlockPlanner(Job & job, Int64 largestWave);
  ~BlockPlanner();

  /** The most blocks that Plan() takes. */
  std::size_t
  GetBatchSize() const
  {
    return m_BatchSize;
  }

  /** Starts on a file, with an empty dictionary. Lambda is in sixteenths. See SearchSettings on drawings. */
  void
  BeginFile(const Header & header, Int64 lambda, bool isDrawing);

  /** Brings the device's dictionary and prices up to date. */
  void
  BeginWave(LossyCoder & coder);

  const std::vector<BlockPlan> &
  Plan(const std::vector<BlockTask> & tasks);

private:
  void
  SendChanges();

  void
  Send(std::size_t buffer, const void * data, std::size_t bytes);

  Job &                    m_Job;
  std::size_t              m_BatchSize;
  DevicePool::Workspace    m_Memory;
  ProgramSource            m_Shelves;
  ProgramSource            m_Predict;
  ProgramSource            m_Search;
  ProgramSource            m_Prune;
  SearchSettings           m_Settings{};
  Prices                   m_Prices{};
  std::vector<ShelfChange> m_Changes;
  std::vector<Int16>       m_NewSamples;
  std::vector<BlockPlan>   m_Plans;
};

} // namespace itk::accel::mmp

#endif
