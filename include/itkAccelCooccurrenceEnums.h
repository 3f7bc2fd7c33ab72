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
#ifndef itkAccelCooccurrenceEnums_h
#define itkAccelCooccurrenceEnums_h

#include "AccelExport.h"

#include <cstdint>
#include <ostream>

namespace itk
{

/** \class AccelCooccurrenceEnums
 * \brief The enums of AccelCooccurrenceFeaturesImageFilter.
 * \ingroup Accel
 */
class AccelCooccurrenceEnums
{
public:
  /** \ingroup Accel
   * All but the last two are defined as in scikit-image's graycoprops. */
  enum class Feature : std::uint8_t
  {
    Contrast,
    Dissimilarity,
    Homogeneity,
    Energy,
    AngularSecondMoment,
    Entropy,
    Correlation,
    Mean,
    Variance,
    ClusterShade,
    ClusterProminence
  };

  /** \ingroup Accel
   * The features of one matrix for all offsets, or the means of the features of a matrix for each. */
  enum class Aggregation : std::uint8_t
  {
    Pooled,
    Averaged
  };
};

extern Accel_EXPORT std::ostream &
                    operator<<(std::ostream & out, AccelCooccurrenceEnums::Feature value);

extern Accel_EXPORT std::ostream &
                    operator<<(std::ostream & out, AccelCooccurrenceEnums::Aggregation value);

} // namespace itk

#endif
