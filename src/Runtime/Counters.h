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
#ifndef AccelCounters_h
#define AccelCounters_h

#include <atomic>
#include <cstdint>

namespace itk::accel
{

/** The live numbers behind AccelStatistics. */
struct Counters
{
  using Counter = std::atomic<std::uint64_t>;

  Counter programsCompiled{ 0 };
  Counter programsLoadedFromDisk{ 0 };
  Counter kernelLaunches{ 0 };
  Counter bytesUploaded{ 0 };
  Counter bytesDownloaded{ 0 };
  Counter bytesHandedOff{ 0 };
  Counter deviceAllocations{ 0 };
  Counter hostAllocations{ 0 };
  Counter deviceBytes{ 0 };
  Counter peakDeviceBytes{ 0 };
  Counter pooledHostBytes{ 0 };
};

inline Counters counters;

} // namespace itk::accel

#endif
