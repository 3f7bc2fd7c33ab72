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
#ifndef AccelLineSums_h
#define AccelLineSums_h

#include "Operations/Moments/LinePlan.h"

namespace itk::accel
{

/** Computes moments by a LinePlan. The passes along all axes but the last gather *layers* of sums, one for each chord,
 * row or slice. Those are small, so a large patch can be gathered band by band and then finished at once. */
class LineSums : public PlannedSlabs<LinePlan>
{
public:
  using PlannedSlabs::PlannedSlabs;

  /** Takes small patches by slabs, and each large one by bands. The results are the same. */
  void
  Compute(Job & job, const Images & images);

  std::unique_ptr<LocalOperation>
  Clone() const override
  {
    return std::make_unique<LineSums>(m_Task, m_SharedPlan, nullptr);
  }

  std::vector<std::size_t>
  GetScratchBytes(const Extent & patches, const Images & images) const override;

  void
  Launch(Job & job, const Slab & slab) override;

private:
  class Bands;

  double
  CountOperations() const override
  {
    return m_Plan.CountOperations(m_Task.halo.block);
  }

  /** The arrays, without memory, after each pass that does not give the moments. */
  std::vector<ImageView>
  ListSums(const Box & patches, const Box & pixels) const;

  void
  ComputeByBands(Job & job, const Images & images);

  /** Fills the part of the layers that comes from a box of pixels. A volume needs scratch memory for its rows' sums. */
  void
  Gather(Job &                       job,
         const ImageView &           image,
         const Box &                 patches,
         const Box &                 pixels,
         const ImageView &           layers,
         const DeviceMemoryPointer & scratch) const;

  void
  Finish(Job & job, const std::vector<ImageView> & sums, const ImageView & moments, const Box & patches) const;

  void
  LaunchPass(Job & job, unsigned int axis, const ImageView & source, const ImageView & target, const Box & box) const;

  unsigned int m_LastAxis{ m_Task.settings.dimension - 1 };
};

} // namespace itk::accel

#endif
