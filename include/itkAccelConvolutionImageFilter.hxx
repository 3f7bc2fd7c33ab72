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
#ifndef itkAccelConvolutionImageFilter_hxx
#define itkAccelConvolutionImageFilter_hxx

#include "itkAccelConvolutionPipeline.h"
#include "itkAccelHostConvolution.h"
#include "itkImageBufferRange.h"
#include "itkNormalizeToConstantImageFilter.h"

namespace itk
{

template <typename TInputImage, typename TKernelImage, typename TOutputImage>
void
AccelConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  accel::VerifyConvolutionRegions(this);
  accel::MatchChannels(this, this->GetInput(), this->GetOutput());
}

template <typename TInputImage, typename TKernelImage, typename TOutputImage>
void
AccelConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>::GenerateInputRequestedRegion()
{
  accel::RequestConvolutionInputs(this);
}

template <typename TInputImage, typename TKernelImage, typename TOutputImage>
std::vector<double>
AccelConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>::ReadKernel()
{
  accel::VerifyKernelIsBuffered(this);
  const TKernelImage * const kernel = this->GetKernelImage();
  const auto                 pixels = MakeImageBufferRange(kernel);
  std::vector<double>        values(pixels.cbegin(), pixels.cend());
  if (!this->GetNormalize())
  {
    return values;
  }

  if (values != m_RawKernel)
  {
    // ITK's own filter, since the last bit of its sum decides some pixels.
    const auto copy = TKernelImage::New();
    const auto normalizer = NormalizeToConstantImageFilter<TKernelImage, Image<double, ImageDimension>>::New();
    copy->Graft(kernel);
    normalizer->SetInput(copy);
    normalizer->SetNumberOfWorkUnits(this->GetNumberOfWorkUnits());
    try
    {
      normalizer->UpdateLargestPossibleRegion();
    }
    catch (const ExceptionObject & error)
    {
      itkExceptionMacro("Normalize is on, but the kernel's sum is zero. Turn Normalize off. "
                        << error.GetDescription());
    }
    const auto normalized = MakeImageBufferRange(normalizer->GetOutput());
    m_NormalizedKernel.assign(normalized.cbegin(), normalized.cend());
    m_RawKernel = std::move(values);
  }
  return m_NormalizedKernel;
}

template <typename TInputImage, typename TKernelImage, typename TOutputImage>
void
AccelConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>::GenerateData()
{
  const TInputImage * const input = this->GetInput();
  TOutputImage * const      output = this->GetOutput();
  if constexpr (!RunsOnDevice)
  {
    m_Executor.RunFallback(
      "no device has this pixel type or dimension", accel::PortsOf(input), {}, [this] { Superclass::GenerateData(); });
  }
  else
  {
    const accel::ImagePort source = accel::PortOf(input);
    const accel::ImagePort target = accel::PortOf(output);
    const accel::Stencil   stencil =
      accel::MakeStencil(this->ReadKernel(),
                         accel::ToBox(this->GetKernelImage()->GetLargestPossibleRegion()).size,
                         accel::DescribeBoundary(this->GetBoundaryCondition(), source.view.components));

    accel::RunConvolution(m_Executor, { stencil }, m_Exact, source, target, [&] {
      this->AllocateOutputs();
      accel::ConvolveOnHost(input, output, stencil, this->GetBoundaryCondition(), this, 1.0F);
    });
  }
}

template <typename TInputImage, typename TKernelImage, typename TOutputImage>
void
AccelConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "Exact: " << (m_Exact ? "On" : "Off") << '\n';
}

} // namespace itk

#endif
