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
#ifndef itkAccelKSpaceImageFilterBase_h
#define itkAccelKSpaceImageFilterBase_h

#include "itkAccelReconstructionOperation.h"
#include "itkImageToImageFilter.h"

namespace itk
{

/** \class AccelKSpaceImageFilterBase
 * \brief The base of filters that take Cartesian multi-coil k-space.
 *
 * The two or three axes before the coil axis are spatial, and those after it are frames or slices. Transforms are
 * centred and unitary: the zero frequency, like the image's centre, is at half the size rounded down.
 *
 * An output of one dimension fewer lacks the coil axis. It keeps the origin, spacing and direction of the other axes,
 * so give the k-space the geometry that the image should have. A real output holds the magnitude.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT AccelKSpaceImageFilterBase : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelKSpaceImageFilterBase);

  using Self = AccelKSpaceImageFilterBase;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(AccelKSpaceImageFilterBase);
  itkAccelDeviceMacro();

  static constexpr unsigned int KSpaceDimension = TInputImage::ImageDimension;
  static_assert(KSpaceDimension >= 3 && KSpaceDimension < accel::MaximumDimension, "K-space has 3 to 7 axes.");
  static_assert(std::is_same_v<typename TInputImage::PixelType, std::complex<float>>, "K-space is complex float.");
  static_assert(std::is_same_v<typename TOutputImage::PixelType, std::complex<float>> ||
                  std::is_same_v<typename TOutputImage::PixelType, float>,
                "The output is float or complex float.");

  using MaskImageType = Image<unsigned char, KSpaceDimension - 1>;

  /** The default, -1, means the axis that a .cfl file names, and otherwise the last. */
  itkSetMacro(CoilAxis, int);
  itkGetConstMacro(CoilAxis, int);

  /** An axis after the coil axis whose frames show one slice over time, and so share their estimated sensitivities.
   * 0 means none. The default, -1, means the axis that a .cfl file names, and otherwise none. */
  itkSetMacro(TimeAxis, int);
  itkGetConstMacro(TimeAxis, int);

  /** Non-zero where k-space was sampled. It has no coil axis, and is repeated along each axis of size 1.
   * By default, a point was sampled if any coil's value there is not zero. */
  itkSetInputMacro(MaskImage, MaskImageType);
  itkGetInputMacro(MaskImage, MaskImageType);

protected:
  AccelKSpaceImageFilterBase() { this->AddOptionalInputName("MaskImage", 1); }
  ~AccelKSpaceImageFilterBase() override = default;

  virtual accel::Reconstruction
  DescribeMethod() const = 0;

  virtual accel::ScanPorts
  DescribeScan() const;

  /** The inputs differ in size, and the geometry of all but the k-space is ignored. */
  void
  VerifyInputInformation() const override
  {}

  void
  GenerateOutputInformation() override;

  /** Frames and slices stream. The other axes, time among them, are needed whole. */
  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateInputRequestedRegion() override;

  void
  GenerateData() override;

  accel::SolverStatus
  Reconstruct(const accel::Reconstruction & method);

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  /** A region of the k-space, the mask, the maps or the output, along the axes of k-space. */
  template <unsigned int VDimension>
  static accel::Box
  AlongKSpace(const ImageRegion<VDimension> & region, unsigned int coilAxis)
  {
    return VDimension < KSpaceDimension ? accel::InsertAxis(accel::ToBox(region), coilAxis) : accel::ToBox(region);
  }

  template <unsigned int VDimension>
  static ImageRegion<VDimension>
  AlongImage(const accel::Box & box, unsigned int coilAxis)
  {
    return accel::ToRegion<VDimension>(VDimension < KSpaceDimension ? accel::RemoveAxis(box, coilAxis) : box);
  }

  accel::Executor m_Executor{ this };
  int             m_CoilAxis{ -1 };
  int             m_TimeAxis{ -1 };
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelKSpaceImageFilterBase.hxx"
#endif

#endif
