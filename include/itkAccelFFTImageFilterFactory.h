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
#ifndef itkAccelFFTImageFilterFactory_h
#define itkAccelFFTImageFilterFactory_h

#include "itkAccelComplexToComplexFFTImageFilter.h"
#include "itkAccelFFTConvolutionImageFilter.h"
#include "itkObjectFactoryBase.h"

namespace itk
{

/** \class AccelFFTImageFilterFactory
 * \brief Makes New() of the stock complex FFT and FFT convolution return the Accel filters.
 *
 * Their results differ from ITK's in the last bits, so AccelImageFilterFactory leaves them out.
 * An override covers one instantiation. RegisterOneFactory() covers:
 * - ComplexToComplexFFTImageFilter for float and double, in one to four dimensions;
 * - FFTConvolutionImageFilter with float images and the default precision, in two and three dimensions.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
class Accel_EXPORT AccelFFTImageFilterFactory : public ObjectFactoryBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelFFTImageFilterFactory);

  using Self = AccelFFTImageFilterFactory;
  using Superclass = ObjectFactoryBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelFFTImageFilterFactory);

  const char *
  GetITKSourceVersion() const override;

  const char *
  GetDescription() const override;

  /** Overrides the common instantiations, ahead of ITK's own FFT factories. A second call changes nothing. */
  static void
  RegisterOneFactory();

  /** Removes all overrides. Filters that exist stay what they are. */
  static void
  UnRegisterOneFactory();

  /** Overrides one more instantiation. */
  template <typename TInputImage,
            typename TKernelImage = TInputImage,
            typename TOutputImage = TInputImage,
            typename TInternalPrecision = double>
  static void
  OverrideFFTConvolution()
  {
    Override<AccelFFTConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage, TInternalPrecision>>();
  }

  template <typename TImage>
  static void
  OverrideComplexToComplexFFT()
  {
    Override<AccelComplexToComplexFFTImageFilter<TImage>>();
  }

protected:
  AccelFFTImageFilterFactory() = default;
  ~AccelFFTImageFilterFactory() override = default;

private:
  template <typename TFilter>
  static void
  Override()
  {
    AddOverride(
      typeid(typename TFilter::Superclass).name(), typeid(TFilter).name(), CreateObjectFunction<TFilter>::New());
  }

  static void
  AddOverride(const char * stockName, const char * accelName, CreateObjectFunctionBase * creator);
};

} // namespace itk

#endif
