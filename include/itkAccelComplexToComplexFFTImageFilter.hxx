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
#ifndef itkAccelComplexToComplexFFTImageFilter_hxx
#define itkAccelComplexToComplexFFTImageFilter_hxx

#include "itkAccelPipeline.h"
#include "itkImageBufferRange.h"
#include "itkProgressAccumulator.h"

#include <cmath>
#include <string_view>

namespace itk
{

template <typename TInputImage, typename TOutputImage>
void
AccelComplexToComplexFFTImageFilter<TInputImage, TOutputImage>::EnlargeOutputRequestedRegion(DataObject * output)
{
  accel::VerifyNotEmpty(this, this->GetInput());
  output->SetRequestedRegionToLargestPossibleRegion();
}

template <typename TInputImage, typename TOutputImage>
auto
AccelComplexToComplexFFTImageFilter<TInputImage, TOutputImage>::FindStockFilter() const -> typename Superclass::Pointer
{
  const auto & size = this->GetInput()->GetLargestPossibleRegion().GetSize();
  const bool   suitsVnl = std::all_of(size.begin(), size.end(), [](SizeValueType length) {
    for (const SizeValueType prime : { 2, 3, 5 })
    {
      while (length > 1 && length % prime == 0)
      {
        length /= prime;
      }
    }
    return length == 1;
  });
  const auto   stock = accel::CreateFirstOverride(typeid(Superclass).name(), [suitsVnl](const LightObject & object) {
    // The base class has no way to ask which sizes an implementation takes.
    const bool isVnl = std::string_view(object.GetNameOfClass()).substr(0, 3) == "Vnl";
    return dynamic_cast<const Self *>(&object) == nullptr && (suitsVnl || !isVnl);
  });
  return dynamic_cast<Superclass *>(stock.GetPointer());
}

template <typename TInputImage, typename TOutputImage>
bool
AccelComplexToComplexFFTImageFilter<TInputImage, TOutputImage>::HasOppositeSign(const Superclass * stock)
{
  // Each thread asks once for each class. The name is a literal, and so outlives the filter.
  thread_local const char * knownClass = nullptr;
  thread_local bool         isOpposite = false;
  if (knownClass != stock->GetNameOfClass())
  {
    auto size = TInputImage::SizeType::Filled(1);
    size[0] = 4;
    const auto impulse = TInputImage::New();
    impulse->SetRegions(size);
    impulse->Allocate(true);
    impulse->GetBufferPointer()[1] = 1;

    const LightObject::Pointer another = stock->CreateAnother();
    auto &                     probe = dynamic_cast<Superclass &>(*another);
    probe.SetInput(impulse);
    probe.SetNumberOfWorkUnits(1);
    probe.Update();
    isOpposite = probe.GetOutput()->GetBufferPointer()[1].imag() > 0;
    knownClass = stock->GetNameOfClass();
  }
  return isOpposite;
}

template <typename TInputImage, typename TOutputImage>
void
AccelComplexToComplexFFTImageFilter<TInputImage, TOutputImage>::RunStockFilter(Superclass * stock)
{
  const auto progress = ProgressAccumulator::New();
  progress->SetMiniPipelineFilter(this);
  progress->RegisterInternalFilter(stock, 1.0F);

  using Direction = typename Superclass::TransformDirectionEnum;
  const bool isInverse = this->GetTransformDirection() == Direction::INVERSE;
  const bool isOpposite = HasOppositeSign(stock);
  const auto input = TInputImage::New();
  input->Graft(this->GetInput());
  stock->SetInput(input);
  stock->SetTransformDirection(isInverse != isOpposite ? Direction::INVERSE : Direction::FORWARD);
  stock->SetNumberOfWorkUnits(this->GetNumberOfWorkUnits());
  stock->ReleaseDataBeforeUpdateFlagOff();
  stock->GraftOutput(this->GetOutput());
  stock->Update();
  this->GraftOutput(stock->GetOutput());

  if (isOpposite)
  {
    // The other direction has the right sign, and the wrong scale.
    const auto   pixels = MakeImageBufferRange(this->GetOutput());
    const double scale = std::pow(static_cast<double>(pixels.size()), isInverse ? -1 : 1);
    for (auto & pixel : pixels)
    {
      pixel *= static_cast<typename TOutputImage::PixelType::value_type>(scale);
    }
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelComplexToComplexFFTImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  const typename Superclass::Pointer stock = this->FindStockFilter();
  const accel::Executor::Fallback    fallback = [&] { this->RunStockFilter(stock); };
  accel::RunFFT(m_Executor,
                this->GetTransformDirection() == Superclass::TransformDirectionEnum::INVERSE,
                accel::PortOf(this->GetInput()),
                accel::PortOf(this->GetOutput()),
                stock ? fallback : nullptr);
}

template <typename TInputImage, typename TOutputImage>
void
AccelComplexToComplexFFTImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "TransformDirection: " << this->GetTransformDirection() << '\n';
}

} // namespace itk

#endif
