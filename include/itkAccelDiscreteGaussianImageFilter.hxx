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
#ifndef itkAccelDiscreteGaussianImageFilter_hxx
#define itkAccelDiscreteGaussianImageFilter_hxx

#include "itkAccelHostConvolution.h"
#include "itkAccelPipeline.h"

namespace itk
{

template <typename TInputImage, typename TOutputImage>
unsigned int
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GetNumberOfPasses() const
{
  return std::min(this->GetFilterDimensionality(), ImageDimension);
}

template <typename TInputImage, typename TOutputImage>
std::vector<double>
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GetWeights(unsigned int axis) const
{
  return accel::GaussianWeights(
    this->GetKernelVarianceArray()[axis], this->GetMaximumError()[axis], this->GetMaximumKernelWidth());
}

template <typename TInputImage, typename TOutputImage>
accel::Boundary
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GetBoundary(unsigned int axis) const
{
  const unsigned int channels = this->GetInput()->GetNumberOfComponentsPerPixel();
  return axis + 1 == this->GetNumberOfPasses() ? accel::DescribeBoundary(this->GetInputBoundaryCondition(), channels)
                                               : accel::DescribeBoundary(this->GetRealBoundaryCondition(), channels);
}

template <typename TInputImage, typename TOutputImage>
unsigned int
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GetKernelRadius(unsigned int dimension) const
{
  return this->GetWeights(dimension).size() / 2;
}

template <typename TInputImage, typename TOutputImage>
auto
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GetKernelRadius() const -> ArrayType
{
  ArrayType radius;
  for (unsigned int axis = 0; axis < ImageDimension; ++axis)
  {
    radius[axis] = this->GetKernelRadius(axis);
  }
  return radius;
}

template <typename TInputImage, typename TOutputImage>
auto
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GetKernelSize() const -> ArrayType
{
  ArrayType size = this->GetKernelRadius();
  std::for_each(size.begin(), size.end(), [](double & length) { length = 2 * length + 1; });
  return size;
}

template <typename TInputImage, typename TOutputImage>
void
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  accel::VerifyNotEmpty(this, this->GetInput());
  accel::MatchChannels(this, this->GetInput(), this->GetOutput());
}

template <typename TInputImage, typename TOutputImage>
void
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  auto region = this->GetOutput()->GetRequestedRegion();
  for (unsigned int axis = 0; axis < this->GetNumberOfPasses(); ++axis)
  {
    const bool wraps = this->GetBoundary(axis).kind == accel::BoundaryKind::Periodic;
    accel::PadAxis(region, axis, this->GetKernelRadius(axis), wraps, this->GetInput());
  }
  const_cast<TInputImage *>(this->GetInput())->SetRequestedRegion(region);
}

template <typename TInputImage, typename TOutputImage>
void
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  const auto runStock = [this](const char * reason) {
    m_Executor.RunFallback(reason, accel::PortsOf(this->GetInput()), {}, [this] { Superclass::GenerateData(); });
  };
  if constexpr (!RunsOnDevice)
  {
    runStock("no device has this pixel type or dimension");
  }
  else
  {
    const accel::ImagePort source = accel::PortOf(this->GetInput());
    const accel::ImagePort target = accel::PortOf(this->GetOutput());

    std::vector<accel::Stencil> stencils;
    for (unsigned int axis = this->GetNumberOfPasses(); axis-- > 0;)
    {
      stencils.push_back(accel::MakeLineStencil(this->GetWeights(axis), axis, this->GetBoundary(axis)));
    }
    if (stencils.empty())
    {
      if (source.view.type == target.view.type || accel::IsFloatingPoint(target.view.type))
      {
        runStock("FilterDimensionality is 0, which only copies");
        return;
      }
      // ITK's cast could overflow.
      stencils.push_back(accel::MakeLineStencil({ 1.0 }, 0, {}));
    }
    accel::RunConvolution(m_Executor, stencils, m_Exact, source, target, [&] { this->SmoothOnHost(stencils); });
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::SmoothOnHost(const std::vector<accel::Stencil> & stencils)
{
  const TInputImage * const input = this->GetInput();
  const float               progressWeight = 1.0F / static_cast<float>(stencils.size());
  this->AllocateOutputs();

  typename RealOutputImageType::Pointer previous;
  for (auto stencil = stencils.begin(); stencil != stencils.end(); ++stencil)
  {
    const auto next = RealOutputImageType::New();
    if (stencil + 1 == stencils.end())
    {
      next->Graft(this->GetOutput());
    }
    else
    {
      const accel::Box needed = accel::Footprint(accel::ToBox(this->GetOutput()->GetRequestedRegion()),
                                                 accel::HaloOf({ stencil + 1, stencils.end() }),
                                                 accel::ToBox(input->GetLargestPossibleRegion()));
      next->CopyInformation(input);
      next->SetBufferedRegion(accel::ToRegion<ImageDimension>(needed));
      next->Allocate();
    }
    if (previous)
    {
      accel::ConvolveOnHost(
        previous.GetPointer(), next.GetPointer(), *stencil, this->GetRealBoundaryCondition(), this, progressWeight);
    }
    else
    {
      accel::ConvolveOnHost(
        input, next.GetPointer(), *stencil, this->GetInputBoundaryCondition(), this, progressWeight);
    }
    previous = next;
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "Exact: " << (m_Exact ? "On" : "Off") << '\n';
}

} // namespace itk

#endif
