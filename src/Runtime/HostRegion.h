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
#ifndef AccelHostRegion_h
#define AccelHostRegion_h

#include "itkAccelImageView.h"

#include <algorithm>

namespace itk::accel
{

/** A box of a host image, addressed by the bytes of its dense copy on a device.
 * Where the box reaches past the image it continues at the other end, which serves periodic boundaries. */
class HostRegion
{
public:
  HostRegion(const ImageView & image, const Box & box)
    : m_Image(image)
    , m_Box(box)
    , m_StepBytes(image.PixelBytes())
  {
    const Box & buffered = image.buffered;
    while (m_RunAxis + 1 < image.dimension && box.index[m_RunAxis] == buffered.index[m_RunAxis] &&
           box.size[m_RunAxis] == buffered.size[m_RunAxis])
    {
      m_StepBytes *= box.size[m_RunAxis++];
    }
  }

  /** The bytes that are usually contiguous in host memory. */
  std::size_t
  GetRunBytes() const
  {
    return m_StepBytes * m_Box.size[m_RunAxis];
  }

  /** Calls visit(host address, dense offset, bytes) for each contiguous run in a range of dense offsets. */
  template <typename TVisit>
  void
  ForEachRun(std::size_t begin, std::size_t end, const TVisit & visit) const
  {
    const Box & whole = m_Image.whole;
    while (begin < end)
    {
      Extent       index = m_Box.index;
      auto         steps = static_cast<std::int64_t>(begin / m_StepBytes);
      std::int64_t runSteps = m_Box.size[m_RunAxis] - steps % m_Box.size[m_RunAxis];
      for (unsigned int axis = m_RunAxis; axis < m_Image.dimension; ++axis)
      {
        const std::int64_t wrapped = (index[axis] + steps % m_Box.size[axis] - whole.index[axis]) % whole.size[axis];
        index[axis] = whole.index[axis] + wrapped + (wrapped < 0 ? whole.size[axis] : 0);
        steps /= m_Box.size[axis];
      }
      runSteps = std::min(runSteps, whole.End(m_RunAxis) - index[m_RunAxis]);

      const std::size_t withinStep = begin % m_StepBytes;
      const std::size_t bytes = std::min(runSteps * m_StepBytes - withinStep, end - begin);
      visit(static_cast<std::byte *>(m_Image.host) + m_Image.Offset(index) * SizeOf(m_Image.type) + withinStep,
            begin,
            bytes);
      begin += bytes;
    }
  }

private:
  ImageView m_Image;
  Box       m_Box;

  /** Runs follow this axis. The box covers the buffer on all axes below it, so one step along it is contiguous. */
  unsigned int m_RunAxis{ 0 };
  std::size_t  m_StepBytes;
};

} // namespace itk::accel

#endif
