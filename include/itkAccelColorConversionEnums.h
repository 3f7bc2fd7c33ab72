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
#ifndef itkAccelColorConversionEnums_h
#define itkAccelColorConversionEnums_h

#include "AccelExport.h"

#include <cstdint>
#include <ostream>

namespace itk
{

/** \class AccelColorConversionEnums
 * \brief The enums of AccelColorConversionImageFilter.
 * \ingroup Accel
 */
class AccelColorConversionEnums
{
public:
  /** \ingroup Accel
   * CMYK has four channels, Gray has one, and the others have three. */
  enum class ColorSpace : std::uint8_t
  {
    SRGB,
    LinearRGB,
    XYZ,
    Lab,
    Luv,
    HSV,
    CMYK,
    Gray
  };
};

extern Accel_EXPORT std::ostream &
                    operator<<(std::ostream & out, AccelColorConversionEnums::ColorSpace value);

} // namespace itk

#endif
