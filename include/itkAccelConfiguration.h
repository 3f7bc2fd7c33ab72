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
#ifndef itkAccelConfiguration_h
#define itkAccelConfiguration_h

#include "AccelExport.h"
#include "itkObject.h"
#include "itkObjectFactory.h"

#include <cstdint>
#include <string>
#include <vector>

namespace itk
{

/** One device, as AccelConfiguration::GetDevices() lists it. */
struct AccelDeviceInfo
{
  /** What SetDevice() takes and GetLastDevice() returns, such as "cuda:0". */
  std::string name;

  /** The vendor's name for it. */
  std::string description;

  std::uint64_t memoryBytes{ 0 };
  bool          isCPU{ false };
  bool          hasDouble{ false };
};

/** What the process has done so far, over all devices. */
struct AccelStatistics
{
  std::uint64_t programsCompiled{ 0 };
  std::uint64_t programsLoadedFromDisk{ 0 };
  std::uint64_t kernelLaunches{ 0 };

  /** Bytes of pixels. A CPU device that works in the image's own memory moves none. */
  std::uint64_t bytesUploaded{ 0 };
  std::uint64_t bytesDownloaded{ 0 };

  /** Bytes of outputs that stayed on the device. */
  std::uint64_t bytesHandedOff{ 0 };

  std::uint64_t deviceAllocations{ 0 };

  /** Output buffers and staging buffers. */
  std::uint64_t hostAllocations{ 0 };

  /** Device memory held now, in use or pooled, and its peak since ResetStatistics(). */
  std::uint64_t deviceBytes{ 0 };
  std::uint64_t peakDeviceBytes{ 0 };

  /** Output buffers that wait in the host pool. */
  std::uint64_t pooledHostBytes{ 0 };
};

/** \class AccelConfiguration
 * \brief Process-wide settings of the Accel filters: devices, memory, program cache and log.
 *
 * Each setting starts from the environment variable named beside it. All functions are thread safe.
 *
 * \ingroup Accel
 */
class Accel_EXPORT AccelConfiguration : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelConfiguration);

  using Self = AccelConfiguration;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelConfiguration);

  /** The devices present, best first. */
  static std::vector<AccelDeviceInfo>
  GetDevices();

  /** A device's CUcontext, which is its primary context, or its cl_context. Imported memory must belong to it. */
  static void *
  GetNativeContext(const std::string & device);

  /** The device of filters that name none (ITK_ACCEL_DEVICE): "auto", the default, "cuda", "opencl", "cuda:0",
   * "opencl:1", "opencl:cpu", "opencl:gpu", a comma-separated list of those, or "itk" for ITK's own code. */
  static void
  SetDevice(const std::string & device);
  static std::string
  GetDevice();

  /** The most bytes that Accel holds on one device (ITK_ACCEL_MEMORY_LIMIT). 0, the default, means three quarters of
   * the device's memory. */
  static void
  SetMemoryLimit(std::uint64_t bytes);
  static std::uint64_t
  GetMemoryLimit();

  /** The most bytes of output buffers that are kept for reuse, and the most that are pinned
   * (ITK_ACCEL_HOST_POOL_LIMIT). The default is an eighth of the host's memory, and at most 8 GiB. */
  static void
  SetHostPoolLimit(std::uint64_t bytes);
  static std::uint64_t
  GetHostPoolLimit();

  /** Where compiled programs are kept (ITK_ACCEL_CACHE_DIR). Empty turns the disk cache off. */
  static void
  SetCacheDirectory(const std::string & directory);
  static std::string
  GetCacheDirectory();

  /** Whether each update tells ITK's output window where it ran, for how long and why (ITK_ACCEL_LOG). */
  static void
  SetLogging(bool logging);
  static bool
  GetLogging();

  /** Frees the device and host buffers that wait for reuse. */
  static void
  ReleaseMemory();

  static AccelStatistics
  GetStatistics();
  static void
  ResetStatistics();

protected:
  AccelConfiguration() = default;
  ~AccelConfiguration() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
};

} // namespace itk

#endif
