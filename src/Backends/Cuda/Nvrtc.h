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
#ifndef AccelNvrtc_h
#define AccelNvrtc_h

#include "AccelExport.h"

#include <memory>
#include <string>

namespace itk::accel::cuda
{

/** NVIDIA's run-time compiler. It needs no GPU. Architectures are written as 90 for compute capability 9.0. */
class Accel_EXPORT Nvrtc
{
public:
  /** Loads the newest NVRTC that a driver of this major version can serve. */
  explicit Nvrtc(int driverMajorVersion);

  bool
  IsUsable() const;

  std::string
  GetVersion() const;

  /** The version and the options. */
  std::string
  GetIdentity() const;

  bool
  Supports(int architecture) const;

  /** Returns machine code, or PTX for a chip newer than the compiler. Throws with the compiler's log.
   * A draft takes a fraction of the time and is not optimised. It needs NVRTC 12.9. */
  std::string
  Compile(const std::string & source, int architecture, bool isDraft = false) const;

private:
  struct Api;

  /** The newest architecture that the compiler knows and the given one can run, or 0. */
  int
  FindTarget(int architecture) const;

  std::shared_ptr<const Api> m_Api;
};

} // namespace itk::accel::cuda

#endif
