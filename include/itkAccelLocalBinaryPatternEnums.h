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
#ifndef itkAccelLocalBinaryPatternEnums_h
#define itkAccelLocalBinaryPatternEnums_h

#include "AccelExport.h"

#include <cstdint>
#include <ostream>

namespace itk
{

/** \class AccelLocalBinaryPatternEnums
 * \brief The enums of AccelLocalBinaryPatternImageFilter.
 * \ingroup Accel
 */
class AccelLocalBinaryPatternEnums
{
public:
  /** \ingroup Accel
   * Points on a circle, or the eight other pixels of a 3x3 square. */
  enum class Neighborhood : std::uint8_t
  {
    Circle,
    Square
  };

  /** \ingroup Accel
   * scikit-image calls these default, ror, uniform, nri_uniform and var. */
  enum class Method : std::uint8_t
  {
    Default,
    RotationInvariant,
    Uniform,
    NonRotationInvariantUniform,
    Variance
  };

  /** \ingroup Accel
   * One code for a pixel from its xy slice, or three from its xy, xz and yz planes. */
  enum class Planes : std::uint8_t
  {
    Slices,
    ThreeOrthogonal
  };
};

extern Accel_EXPORT std::ostream &
                    operator<<(std::ostream & out, AccelLocalBinaryPatternEnums::Neighborhood value);

extern Accel_EXPORT std::ostream &
                    operator<<(std::ostream & out, AccelLocalBinaryPatternEnums::Method value);

extern Accel_EXPORT std::ostream &
                    operator<<(std::ostream & out, AccelLocalBinaryPatternEnums::Planes value);

} // namespace itk

#endif
