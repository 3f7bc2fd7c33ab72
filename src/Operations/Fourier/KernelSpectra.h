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
#ifndef AccelKernelSpectra_h
#define AccelKernelSpectra_h

#include "Runtime/KeptMemory.h"
#include "itkAccelImageView.h"

#include <map>

namespace itk::accel
{

/** A filter's kernel as each device last transformed it. */
class KernelSpectra
{
public:
  struct Spectrum
  {
    Extent              blockSize{};
    DeviceMemoryPointer memory;
  };

  explicit KernelSpectra(const ImageView & kernel)
    : m_Size(kernel.buffered.size)
    , m_Pixels(PixelsOf(kernel))
  {}

  /** Compares the pixels themselves, which a user may have edited without telling the pipeline. */
  bool
  BelongTo(const ImageView & kernel) const
  {
    return kernel.buffered.size == m_Size && PixelsOf(kernel) == m_Pixels;
  }

  /** Removes and returns a device's spectrum, whose memory is null if there is none. */
  Spectrum
  Take(const DeviceContext & device)
  {
    const std::lock_guard lock(m_Mutex);
    Entry &               entry = m_Spectra[&device];
    return { entry.blockSize, entry.memory.Exchange(nullptr) };
  }

  void
  Keep(const Spectrum & spectrum)
  {
    const std::lock_guard lock(m_Mutex);
    Entry &               entry = m_Spectra[spectrum.memory->context];
    entry.blockSize = spectrum.blockSize;
    entry.memory.Exchange(spectrum.memory);
  }

private:
  struct Entry
  {
    Extent     blockSize{};
    KeptMemory memory;
  };

  static std::string_view
  PixelsOf(const ImageView & kernel)
  {
    return { static_cast<const char *>(kernel.host), kernel.Bytes() };
  }

  const Extent                           m_Size;
  const std::string                      m_Pixels;
  std::mutex                             m_Mutex;
  std::map<const DeviceContext *, Entry> m_Spectra;
};

} // namespace itk::accel

#endif
