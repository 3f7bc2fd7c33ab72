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
#ifndef AccelDisc_h
#define AccelDisc_h

#include "itkAccelMomentsOperation.h"

namespace itk::accel
{

/** A horizontal line on which a row of pixels is integrated. All is in pixels, counted from the patch's first. */
struct Chord
{
  std::int64_t row;

  /** The pixels that it touches. */
  std::int64_t begin;
  std::int64_t end;

  /** From the disc's centre. */
  double y;

  double halfLength;

  /** The height that it stands for. */
  double height;
};

/** The disc of Zernike moments in a patch. */
class Disc
{
public:
  Disc(const MomentSettings & settings, const Extent & patchSize);

  double
  GetRadius() const
  {
    return m_Radius;
  }

  double
  GetCenter(unsigned int axis) const
  {
    return m_Center[axis];
  }

  /** From the top down. Over pixel areas they are as many as integrate the polynomials within the type's rounding. */
  std::vector<Chord>
  ListChords(ScalarType real) const;

private:
  std::vector<Chord>
  ListChordsThroughCenters() const;

  /** The y at which the integrand is not smooth: the edges of rows, and where the rim crosses those of columns. */
  std::vector<double>
  ListCuts() const;

  MomentSettings        m_Settings;
  Extent                m_Size;
  double                m_Radius;
  std::array<double, 2> m_Center{};
};

} // namespace itk::accel

#endif
