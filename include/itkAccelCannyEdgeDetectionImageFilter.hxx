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
#ifndef itkAccelCannyEdgeDetectionImageFilter_hxx
#define itkAccelCannyEdgeDetectionImageFilter_hxx

#include "itkAccelDiscreteGaussianImageFilter.h"
#include "itkAccelPipeline.h"
#include "itkCannyEdgeDetectionImageFilter.h"
#include "itkImageAlgorithm.h"

namespace itk
{

template <typename TInputImage, typename TOutputImage>
DataObject::Pointer
AccelCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::MakeOutput(
  ProcessObject::DataObjectPointerArraySizeType index)
{
  return index == 1 ? DataObject::Pointer(RealImageType::New()) : Superclass::MakeOutput(index);
}

template <typename TInputImage, typename TOutputImage>
auto
AccelCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::FindSuppressionImage() -> RealImageType *
{
  return this->GetNumberOfIndexedOutputs() > 1 ? static_cast<RealImageType *>(this->ProcessObject::GetOutput(1))
                                               : nullptr;
}

template <typename TInputImage, typename TOutputImage>
auto
AccelCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::GetNonMaximumSuppressionImage() -> RealImageType *
{
  if (this->FindSuppressionImage() == nullptr)
  {
    this->SetNthOutput(1, this->MakeOutput(1));
    if (!this->GetLastDevice().empty())
    {
      this->FindSuppressionImage()->Update();
    }
  }
  return this->FindSuppressionImage();
}

template <typename TInputImage, typename TOutputImage>
auto
AccelCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::GetVarianceInPixels() const -> ArrayType
{
  ArrayType variance = m_Variance;
  for (unsigned int axis = 0; axis < ImageDimension; ++axis)
  {
    variance[axis] /= Math::sqr(static_cast<double>(this->GetInput()->GetSpacing()[axis]));
  }
  return variance;
}

template <typename TInputImage, typename TOutputImage>
void
AccelCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  accel::VerifyNotEmpty(this, this->GetInput());
}

template <typename TInputImage, typename TOutputImage>
void
AccelCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::EnlargeOutputRequestedRegion(DataObject * output)
{
  output->SetRequestedRegionToLargestPossibleRegion();
}

template <typename TInputImage, typename TOutputImage>
void
AccelCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  // The default of ITK's Gaussian, which its Canny leaves alone.
  constexpr unsigned int maximumKernelWidth = 32;

  const ArrayType        variance = this->GetVarianceInPixels();
  accel::CannyParameters parameters;
  for (unsigned int axis = 0; axis < ImageDimension; ++axis)
  {
    parameters.taps.push_back(accel::GaussianWeights(variance[axis], m_MaximumError[axis], maximumKernelWidth));
  }

  const auto fallback = [this] { this->DetectOnHost(); };
  if constexpr (accel::IsCannyImage<TInputImage> && accel::IsCannyImage<TOutputImage>)
  {
    parameters.real = accel::ScalarTypeOf<RealType>();
    parameters.lower = m_LowerThreshold;
    parameters.upper = m_UpperThreshold;
    parameters.edgeValue = accel::BytesOfPixel(OutputImagePixelType{ 1 });

    accel::Executor::Ports outputs{ accel::PortOf(this->GetOutput()) };
    if (const RealImageType * const suppression = this->FindSuppressionImage())
    {
      outputs.push_back(accel::PortOf(suppression));
    }
    accel::RunCanny(m_Executor, parameters, accel::PortOf(this->GetInput()), outputs, fallback);
  }
  else
  {
    m_Executor.RunFallback(
      "no device has this pixel type or dimension", accel::PortsOf(this->GetInput()), {}, fallback);
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::DetectOnHost()
{
  const TInputImage * const input = this->GetInput();
  const auto                region = input->GetLargestPossibleRegion();

  auto source = RealImageType::New();
  if constexpr (std::is_same_v<TInputImage, RealImageType>)
  {
    source->Graft(input);
  }
  else
  {
    source->CopyInformation(input);
    source->SetRegions(region);
    source->Allocate();
    ImageAlgorithm::Copy(input, source.GetPointer(), region, region);
  }

  const auto stock = CannyEdgeDetectionImageFilter<RealImageType, RealImageType>::New();
  stock->SetVariance(m_Variance);
  stock->SetMaximumError(m_MaximumError);
  stock->SetLowerThreshold(m_LowerThreshold);
  stock->SetUpperThreshold(m_UpperThreshold);

  // Splitting the work takes longer than this many pixels.
  constexpr SizeValueType fewestThreadedPixels = 1024;
  stock->SetNumberOfWorkUnits(region.GetNumberOfPixels() < fewestThreadedPixels ? 1 : this->GetNumberOfWorkUnits());

  // There ITK's own Gaussian would give NaN.
  const ArrayType variance = this->GetVarianceInPixels();
  if (std::isinf(std::exp(*std::max_element(variance.begin(), variance.end()))))
  {
    const auto smoother = AccelDiscreteGaussianImageFilter<RealImageType>::New();
    smoother->SetDevice("itk");
    smoother->SetVariance(m_Variance);
    smoother->SetMaximumError(m_MaximumError);
    smoother->SetInput(source);
    smoother->Update();
    source = smoother->GetOutput();
    stock->SetVariance(0.0);
  }

  // ITK's filter ignores its own abort flag.
  stock->AddObserver(ProgressEvent(), [this, &stock](const EventObject &) {
    this->UpdateProgress(stock->GetProgress());
    if (this->GetAbortGenerateData())
    {
      throw ProcessAborted(__FILE__, __LINE__);
    }
  });
  stock->SetInput(source);
  stock->Update();

  TOutputImage * const output = this->GetOutput();
  output->SetBufferedRegion(region);
  output->Allocate();
  ImageAlgorithm::Copy(stock->GetOutput(), output, region, region);
  if (RealImageType * const suppression = this->FindSuppressionImage())
  {
    suppression->Graft(stock->GetNonMaximumSuppressionImage());
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelCannyEdgeDetectionImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "Variance: " << m_Variance << '\n';
  os << indent << "MaximumError: " << m_MaximumError << '\n';
  os << indent << "UpperThreshold: " << m_UpperThreshold << '\n';
  os << indent << "LowerThreshold: " << m_LowerThreshold << '\n';
}

} // namespace itk

#endif
