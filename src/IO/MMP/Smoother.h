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
#ifndef AccelMMPSmoother_h
#define AccelMMPSmoother_h

#include "IO/MMP/RangeCoder.h"
#include "IO/MMP/Raster.h"

namespace itk::accel::mmp
{

/** The last step of decoding a lossy file: a 13-pixel filter, fitted by the encoder, that evens out the leaves' steps.
 * Each pair of opposite neighbours has one weight for its differences from the centre, and one for them clipped. */
class Smoother
{
public:
  explicit Smoother(const Header & header);

  /** Chooses the weights that bring a sample of the decoded rows closest to the source. */
  void
  Fit(const Raster & decoded, const Raster & source);

  template <typename TCoder>
  void
  Code(TCoder & coder)
  {
    for (Int32 & weight : m_Weights)
    {
      weight = coder.CodeUniform(2 * LargestWeight + 1, weight + LargestWeight) - LargestWeight;
    }
  }

  void
  Apply(const Raster & decoded) const;

private:
  /** Weights are in 256ths. */
  static constexpr Int32 LargestWeight = 255;

  Int32                 m_Highest;
  Int32                 m_Clip;
  std::array<Int32, 12> m_Weights{};
};

} // namespace itk::accel::mmp

#endif
