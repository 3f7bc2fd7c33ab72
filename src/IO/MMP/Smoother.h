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

  /** Chooses weights that bring the decoded image closer to the source, or else zeros.
   * Returns the sum of the squared errors that Apply() would leave. */
  double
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

  /** Calls visit(row, decoded, smoothed) for each row, which may then be overwritten. */
  template <typename TVisit>
  void
  ForEachRow(const Raster & decoded, const TVisit & visit) const;

  Int32                 m_Highest;
  Int32                 m_Clip;
  std::array<Int32, 12> m_Weights{};
};

} // namespace itk::accel::mmp

#endif
