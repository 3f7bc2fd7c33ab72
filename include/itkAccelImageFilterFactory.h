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
#ifndef itkAccelImageFilterFactory_h
#define itkAccelImageFilterFactory_h

#include "itkAccelConvolutionImageFilter.h"
#include "itkAccelDiscreteGaussianImageFilter.h"
#include "itkObjectFactoryBase.h"

namespace itk
{

/** \class AccelImageFilterFactory
 * \brief Makes New() of the stock convolution and Gaussian return the Accel filters.
 *
 * The overrides are exact, so a program gives the bytes that it gave before, except where stock ITK is at fault.
 * An override covers one instantiation. RegisterOneFactory() covers, in two to four dimensions:
 * - ConvolutionImageFilter and DiscreteGaussianImageFilter with one image type of unsigned char, short,
 *   unsigned short, float or double;
 * - for those three integer types, a float kernel, and a Gaussian with a float output.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
class Accel_EXPORT AccelImageFilterFactory : public ObjectFactoryBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelImageFilterFactory);

  using Self = AccelImageFilterFactory;
  using Superclass = ObjectFactoryBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelImageFilterFactory);

  const char *
  GetITKSourceVersion() const override;

  const char *
  GetDescription() const override;

  /** Overrides the common instantiations. A second call changes nothing. */
  static void
  RegisterOneFactory();

  /** Removes all overrides. Filters that exist stay what they are. */
  static void
  UnRegisterOneFactory();

  /** Overrides one more instantiation. */
  template <typename TInputImage, typename TKernelImage = TInputImage, typename TOutputImage = TInputImage>
  static void
  OverrideConvolution()
  {
    GetRegistered()->Add<AccelConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>>();
  }

  template <typename TInputImage, typename TOutputImage = TInputImage>
  static void
  OverrideDiscreteGaussian()
  {
    GetRegistered()->Add<AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>>();
  }

  /** Adds the common instantiations to this factory, without registering it. */
  void
  AddCommonOverrides();

protected:
  AccelImageFilterFactory() = default;
  ~AccelImageFilterFactory() override = default;

private:
  template <typename TFilter>
  class Creator : public CreateObjectFunctionBase
  {
  public:
    using Pointer = SmartPointer<Creator>;
    itkFactorylessNewMacro(Creator);

    LightObject::Pointer
    CreateObject() override
    {
      const auto filter = TFilter::New();
      filter->ExactOn();
      return filter.GetPointer();
    }
  };

  /** The factory of this class in ITK's list, which it joins if there is none. */
  static AccelImageFilterFactory *
  GetRegistered();

  template <typename TFilter>
  void
  Add()
  {
    this->AddOverride(typeid(typename TFilter::Superclass).name(), typeid(TFilter).name(), Creator<TFilter>::New());
  }

  void
  AddOverride(const char * stockName, const char * accelName, CreateObjectFunctionBase * creator);

  template <unsigned int VDimension>
  void
  AddCommonOverridesIn();
};

} // namespace itk

#endif
