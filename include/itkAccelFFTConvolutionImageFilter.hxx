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
#ifndef itkAccelFFTConvolutionImageFilter_hxx
#define itkAccelFFTConvolutionImageFilter_hxx

#include "itkAccelConvolutionPipeline.h"
#include "itkAccelHostConvolution.h"
#include "itkImageBufferRange.h"
#include "itkImageRegionRange.h"

#include <numeric>

namespace itk
{

template <typename TInputImage, typename TKernelImage, typename TOutputImage, typename TInternalPrecision>
void
AccelFFTConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage, TInternalPrecision>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  accel::VerifyConvolutionRegions(this);
}

template <typename TInputImage, typename TKernelImage, typename TOutputImage, typename TInternalPrecision>
void
AccelFFTConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage, TInternalPrecision>::
  GenerateInputRequestedRegion()
{
  accel::RequestConvolutionInputs(this);
}

template <typename TInputImage, typename TKernelImage, typename TOutputImage, typename TInternalPrecision>
double
AccelFFTConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage, TInternalPrecision>::ComputeKernelScale() const
{
  if (!this->GetNormalize())
  {
    return 1.0;
  }
  const auto   weights = MakeImageBufferRange(this->GetKernelImage());
  const double sum = std::accumulate(weights.cbegin(), weights.cend(), 0.0);
  if (Math::AlmostEquals(sum, 0.0))
  {
    itkExceptionMacro("Normalize is on, but the kernel's sum is zero. Turn Normalize off.");
  }
  return 1.0 / sum;
}

template <typename TInputImage, typename TKernelImage, typename TOutputImage, typename TInternalPrecision>
void
AccelFFTConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage, TInternalPrecision>::ConvolveAndRoundOnHost()
{
  const auto progress = ProgressAccumulator::New();
  progress->SetMiniPipelineFilter(this);
  const auto input = TInputImage::New();
  input->Graft(this->GetInput());

  typename Superclass::InternalComplexImagePointerType product;
  typename Superclass::InternalComplexImagePointerType kernel;
  this->PrepareInputs(input, this->GetKernelImage(), product, kernel, progress, 0.7F);
  const auto numbers = MakeImageBufferRange(product.GetPointer());
  std::transform(numbers.cbegin(), numbers.cend(), kernel->GetBufferPointer(), numbers.begin(), std::multiplies());
  kernel = nullptr;

  const auto inverse = Superclass::IFFTFilterType::New();
  inverse->SetInput(product);
  inverse->SetActualXDimensionIsOdd(this->GetXDimensionIsOdd());
  inverse->SetNumberOfWorkUnits(this->GetNumberOfWorkUnits());
  progress->RegisterInternalFilter(inverse, 0.3F);
  inverse->Update();

  this->AllocateOutputs();

  // ITK pads the region equally on both sides, with any odd pixel above it.
  const auto & padded = inverse->GetOutput()->GetLargestPossibleRegion();
  auto         region = this->GetOutput()->GetBufferedRegion();
  for (unsigned int axis = 0; axis < TInputImage::ImageDimension; ++axis)
  {
    region.SetIndex(axis, padded.GetIndex(axis) + (padded.GetSize(axis) - region.GetSize(axis)) / 2);
  }
  const ImageRegionRange sums(*inverse->GetOutput(), region);
  std::transform(sums.cbegin(), sums.cend(), this->GetOutput()->GetBufferPointer(), [](double sum) {
    return accel::Saturate<typename TOutputImage::PixelType>(std::rint(sum));
  });
}

template <typename TInputImage, typename TKernelImage, typename TOutputImage, typename TInternalPrecision>
void
AccelFFTConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage, TInternalPrecision>::GenerateData()
{
  accel::VerifyKernelIsBuffered(this);
  const TInputImage * const input = this->GetInput();
  const auto                fallback = [this] {
    if constexpr (std::is_integral_v<typename TOutputImage::PixelType>)
    {
      this->ConvolveAndRoundOnHost();
    }
    else
    {
      Superclass::GenerateData();
    }
  };
  if constexpr (!RunsOnDevice)
  {
    m_Executor.RunFallback("no device has this pixel type or dimension", accel::PortsOf(input), {}, fallback);
  }
  else
  {
    const accel::FFTConvolutionSettings settings{ accel::PortOf(this->GetKernelImage()).view,
                                                  this->ComputeKernelScale(),
                                                  accel::DescribeBoundary(this->GetBoundaryCondition(), 1),
                                                  accel::ScalarTypeOf<TInternalPrecision>() };
    accel::RunFFTConvolution(
      m_Executor, settings, m_Spectra, accel::PortOf(input), accel::PortOf(this->GetOutput()), fallback);
  }
}

template <typename TInputImage, typename TKernelImage, typename TOutputImage, typename TInternalPrecision>
void
AccelFFTConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage, TInternalPrecision>::PrintSelf(
  std::ostream & os,
  Indent         indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
}

} // namespace itk

#endif
