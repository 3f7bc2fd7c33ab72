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
#include "Operations/Moments/BasisProduct.h"
#include "Operations/Moments/LineSums.h"
#include "Operations/Moments/MomentOperation.h"
#include "Operations/Moments/ZernikeBasis.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
class Moments : public MomentOperation
{
public:
  using MomentOperation::MomentOperation;

  void
  Run(Job & job, const Images & images) override
  {
    if (this->PrefersBasis(job, images.outputs.front()))
    {
      MultiplyByBasis(job, m_Cache, m_Task, images);
    }
    else
    {
      LineSums(m_Task, LinePlan::Find(m_Cache, m_Task, false), &m_Cache).Compute(job, images);
    }
  }

private:
  /** A basis is quicker once it is made. All patches count, so that streaming does not change the choice. */
  bool
  PrefersBasis(const Job & job, const ImageView & output) const
  {
    if (!m_Task.IsZernike() || m_Task.isWindow)
    {
      return m_Task.IsZernike();
    }
    const std::int64_t weights = CountWeights(m_Task.settings, m_Task.halo.block);
    const std::size_t  mostBytes = std::min(MomentCache::MostKeptBytes, job.GetContext().GetPool().GetLimit() / 8);
    return m_Task.settings.centerOffset == std::array<double, 2>{} && 2 * weights * SizeOf(m_Task.real) <= mostBytes &&
           output.whole.Pixels() * m_Task.channels >=
             std::max<std::int64_t>(256, weights / Tuned("WeightsOfPatch", 4096));
  }
};
} // namespace

void
RunMoments(Executor &             executor,
           MomentCachePointer &   cache,
           const MomentSettings & settings,
           const TextureScope &   scope,
           const ImagePort &      image,
           const ImagePort &      moments)
{
  const ImageView & view = image.view;
  MomentTask task{ settings, scope.GetHalo(view.whole), view.whole, moments.view.type, scope.CountChannels(view) };
  task.toGray = scope.toGray && view.components > 1;
  task.isWindow = scope.kind == TextureScope::Kind::Windows;
  Moments operation(task, cache);
  executor.Run(operation, { image }, { moments });
}

} // namespace itk::accel
