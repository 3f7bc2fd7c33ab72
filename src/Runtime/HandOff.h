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
#ifndef AccelHandOff_h
#define AccelHandOff_h

#include "Runtime/DevicePool.h"
#include "itkAccelImageView.h"
#include "itkProcessObject.h"

namespace itk::accel
{

/** A consumer's offer to take one of its inputs on the device. It lasts as long as the HandOffScope around it. */
struct HandOffRequest
{
  const ProcessObject * consumer{ nullptr };
  const DataObject *    image{ nullptr };

  /** Whether the user allowed that the image stays off the host. An import needs no such leave. */
  bool isReleased{ false };

  /** Set by an export, which wants the pixels on this device whatever their size. */
  DeviceContext * exportDevice{ nullptr };

  /** An export's own memory for the whole image, if it has any. */
  DeviceMemoryPointer destination;

  /** Cleared by the first update of the source, so that a second one serves the host. */
  bool isOpen{ true };

  /** Has device memory once the source has handed off. */
  ImageView result;
};

/** The innermost request of this thread for an image, or null. */
HandOffRequest *
FindRequest(const DataObject * image);

/** Closes and returns the open request for a source's output, or null. */
HandOffRequest *
ClaimRequest(const DataObject * image);

} // namespace itk::accel

#endif
