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
#ifndef AccelCopyToDevice_h
#define AccelCopyToDevice_h

#include "Runtime/Transfer.h"
#include "itkAccelImageView.h"

namespace itk::accel
{

/** Uploads all that a host image buffers into memory of the job's, and returns the view of that copy. */
inline ImageView
CopyToDevice(Job & job, const ImageView & onHost)
{
  ImageView onDevice = onHost;
  onDevice.host = nullptr;
  onDevice.device = job.Allocate(onHost.Bytes());
  TransferImage(job, onHost, onDevice, Direction::Upload);
  return onDevice;
}

} // namespace itk::accel

#endif
