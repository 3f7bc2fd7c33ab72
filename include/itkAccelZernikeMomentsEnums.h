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
#ifndef itkAccelZernikeMomentsEnums_h
#define itkAccelZernikeMomentsEnums_h

#include "AccelExport.h"

#include <cstdint>
#include <ostream>

namespace itk
{

/** \class AccelZernikeMomentsEnums
 * \brief The enums of AccelZernikeMomentsImageFilter.
 * \ingroup Accel
 */
class AccelZernikeMomentsEnums
{
public:
  /** \ingroup Accel
   * One value for a moment, which does not change as the image turns, or its real and imaginary parts. */
  enum class Form : std::uint8_t
  {
    Magnitude,
    Complex
  };

  /** \ingroup Accel
   * An integral over the unit disc, or mahotas's sum over the positive pixels after scaling them to a total of one. */
  enum class Normalization : std::uint8_t
  {
    Area,
    Mass
  };

  /** \ingroup Accel
   * The polynomials are integrated over the part of each pixel inside the disc, or evaluated at its centre. */
  enum class Sampling : std::uint8_t
  {
    PixelAreas,
    PixelCenters
  };
};

extern Accel_EXPORT std::ostream &
                    operator<<(std::ostream & out, AccelZernikeMomentsEnums::Form value);

extern Accel_EXPORT std::ostream &
                    operator<<(std::ostream & out, AccelZernikeMomentsEnums::Normalization value);

extern Accel_EXPORT std::ostream &
                    operator<<(std::ostream & out, AccelZernikeMomentsEnums::Sampling value);

} // namespace itk

#endif
