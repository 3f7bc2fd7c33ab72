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
#ifndef AccelLinePlan_h
#define AccelLinePlan_h

#include "Operations/Moments/MomentCache.h"

namespace itk::accel
{

#include "Operations/Moments/LinePass.cl"

struct Chord;

/** The tables that take a patch to its moments, or back, one axis after the other.
 *
 * Legendre moments are separable. So is the disc's orthogonal basis h[k,j](y) P[k](x / w), where w is half the length
 * of the chord at y, and a small matrix for each order turns its coefficients into Zernike moments. Either way a pixel
 * costs a step for each order, not one for each moment. */
class LinePlan : public MomentTables
{
public:
  struct Pass
  {
    LineTables tables{};
    bool       isAcross{ false };
    bool       isFolded{ false };

    /** Of the longest line. */
    std::int64_t samples{ 0 };
  };

  LinePlan(const MomentTask & task, bool rebuilds);

  static std::shared_ptr<const MomentTables>
  Find(MomentCache & cache, const MomentTask & task, bool rebuilds);

  /** Numbers the chords through all patches along y. Gives the first at or below a row, counted from the first patch.
   */
  std::int64_t
  FindChord(std::int64_t row) const;

  /** Multiply-adds for one channel of a patch that has this many pixels to itself. */
  double
  CountOperations(const Extent & block) const;

  /** One for each axis. */
  std::vector<Pass> passes;

  /** Where the integers of RotateMoments.cl start. */
  Int32 rotation{ 0 };

  std::int64_t mostChordsInRow{ 1 };

private:
  void
  AddPlaces(Pass & pass, unsigned int axis);

  void
  AddLines(Pass & pass, const std::vector<Chord> & chords, double center, double unitArea);

  void
  AddLegendreTerms(Pass & pass, bool normalizes);

  void
  AddDisc(const MomentTask & task, bool rebuilds);

  void
  AddGegenbauerTerms(Pass & pass);

  void
  AddRotation(const Pass & across);

  int                 m_Order;
  std::int64_t        m_PatchRows{ 1 };
  std::vector<double> m_Reals;
};

/** A pass over a box of the target, with all filled in that is the same in both directions. */
LinePass
DescribePass(const MomentTask &     task,
             const LinePlan::Pass & pass,
             unsigned int           axis,
             const ImageView &      source,
             const ImageView &      target,
             const Box &            box);

/** Launches a kernel of RotateMoments.cl, with that many threads for each row of the grid. */
void
LaunchRotation(Job &                       job,
               const MomentTask &          task,
               const LinePlan &            plan,
               const DeviceTables &        tables,
               const char *                kernel,
               std::int64_t                threadsPerRow,
               const DeviceMemoryPointer & coefficients,
               const DeviceMemoryPointer & moments,
               const MomentGrid &          grid);

} // namespace itk::accel

#endif
