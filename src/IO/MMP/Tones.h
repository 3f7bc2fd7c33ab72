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
#ifndef AccelMMPTones_h
#define AccelMMPTones_h

#include "IO/MMP/RangeCoder.h"
#include "IO/MMP/Raster.h"

namespace itk::accel::mmp
{

/** The map between an image's samples and the tones, from 0 up, that are coded.
 * It subtracts the lowest sample. With a palette, it also leaves out the values that do not occur. */
class Tones
{
public:
  explicit Tones(const Header & header);

  /** Sets the header's lowest sample and range, and returns whether each value of that range occurs. */
  static std::vector<bool>
  Survey(const Raster & image, Header & header);

  /** Codes whether there is a palette, and if so, which values occur. An empty list stands for no palette. */
  template <typename TCoder>
  void
  CodePalette(TCoder & coder, const std::vector<bool> & occurs)
  {
    if (CodeBits(coder, 1, !occurs.empty()) == 0)
    {
      return;
    }
    std::array<BitModel, 4> models;
    std::vector<UInt16>     palette{ m_Samples.front() };
    for (std::size_t value = 1, history = 1; value < m_Samples.size(); ++value)
    {
      history = history * 2 % 4 + coder.Code(models[history], !occurs.empty() && occurs[value]);
      if (history % 2 != 0)
      {
        palette.push_back(m_Samples[value]);
      }
    }
    m_Samples = palette;
  }

  Int32
  GetHighest() const
  {
    return static_cast<Int32>(m_Samples.size()) - 1;
  }

  /** The tone of each sample's bits, for a Raster. */
  std::vector<UInt16>
  Tabulate() const;

  /** Turns decoded tones into samples. */
  void
  Restore(const Raster & image) const;

private:
  /** The bits of each tone's sample. */
  std::vector<UInt16> m_Samples;
};

} // namespace itk::accel::mmp

#endif
