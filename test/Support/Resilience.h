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
#ifndef AccelResilience_h
#define AccelResilience_h

// What every filter has to withstand: little memory, a list of devices, and a back end that fails.

#include "Support/DeviceTest.h"
#include "itkAccelImagePort.h"

namespace itk::accel::test
{

struct Ordeal
{
  /** Well below what the filter takes without a limit, or 0 if its work cannot be cut. */
  std::uint64_t limitBytes;

  /** How far a number may differ from that of a plain update. */
  double tolerance{ 0.0 };

  /** Whether the filter has to share its work among the devices of a list. */
  bool isShared{ true };

  /** The filter's results besides its first output. */
  std::function<std::vector<double>()> getFurtherResults{};
};

struct OrdealSubject
{
  ProcessObject *              filter;
  std::function<std::string()> getLastDevice;
  std::function<ImagePort()>   getOutput;
};

void
ExpectResilient(const OrdealSubject & subject, const Ordeal & ordeal);

/** Compares a plain update on a DeviceTest's device with updates under a memory limit, on a device that is nearly
 * full, on two devices, and after a fault at each kind of step. It updates a few hundred times, so keep the image
 * small.
 */
template <typename TFilter>
void
ExpectResilient(const SmartPointer<TFilter> & filter, const Ordeal & ordeal)
{
  ExpectResilient({ filter, [=] { return filter->GetLastDevice(); }, [=] { return PortOf(filter->GetOutput()); } },
                  ordeal);
}

} // namespace itk::accel::test

#endif
