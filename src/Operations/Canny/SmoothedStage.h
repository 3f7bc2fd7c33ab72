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
#ifndef AccelSmoothedStage_h
#define AccelSmoothedStage_h

#include "Operations/Convolution/ConvolutionOperation.h"

namespace itk::accel
{

/** A pass over the input that smooths each slab, and gives it to a detector's kernel. No smoothed image is kept. */
class SmoothedStage : public LocalOperation
{
public:
  /** Gets the smoothed pixels, the slab's output, and the slab's region. */
  using Launcher = std::function<void(const ImageView &, const ImageView &, const Box &)>;

  /** How far a detector reads: a derivative's neighbours, at a pixel's neighbours. */
  static constexpr std::int64_t DetectorRadius = 2;

  /** \param stencils Without any, the launcher gets the input itself.
   * \param real The type of the smoothed pixels.
   * \param radius How far the launcher reads. */
  SmoothedStage(const std::vector<Stencil> & stencils,
                const ImageView &            input,
                ScalarType                   real,
                std::int64_t                 radius,
                Launcher                     launcher);

  static Demands
  DemandsOf(const std::vector<Stencil> & stencils, const ImageView & input, ScalarType real);

  /** Runs on a region without an output image. The launcher writes `memory` instead, and gets a view without memory. */
  void
  RunInto(Job & job, const DeviceMemoryPointer & memory, const Box & region);

  Demands
  GetDemands(const Images &) const override
  {
    return m_Demands;
  }

  Halo
  GetHalo() const override;

  void
  Prepare(Job & job, const Images & images) override;

  std::vector<std::size_t>
  GetScratchBytes(const Extent & slab, const Images & images) const override;

  void
  Launch(Job & job, const Slab & slab) override;

private:
  std::unique_ptr<LocalOperation> m_Smoother;
  ImageView                       m_Input;
  ScalarType                      m_Real;
  Demands                         m_Demands;
  Halo                            m_Reach;
  Launcher                        m_Launcher;
  bool                            m_HasOutput{ true };
};

/** Lines of taps in ITK's order, highest axis first. A line of one tap is left out. */
std::vector<Stencil>
MakeSmoothing(const std::vector<std::vector<double>> & tapsOfAxes);

} // namespace itk::accel

#endif
