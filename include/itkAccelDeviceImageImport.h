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
#ifndef itkAccelDeviceImageImport_h
#define itkAccelDeviceImageImport_h

#include "itkAccelExecutor.h"
#include "itkImageSource.h"

namespace itk
{

/** \class AccelDeviceImageImport
 * \brief Brings an image in device memory into a pipeline.
 *
 * An Accel filter reads the memory in place. Any other reader gets a download. The pixels are dense, with x fastest
 * and channels interleaved. SetDevice() names the device that holds them; by default that is the best one.
 *
 * Accel's reads come after all that the stream holds when Update() is called, and before all that it gets after
 * Update() returns. Call Modified() when the pixels have changed.
 *
 * \sa AccelDeviceImageExport
 * \ingroup Accel
 */
template <typename TOutputImage>
class ITK_TEMPLATE_EXPORT AccelDeviceImageImport : public ImageSource<TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelDeviceImageImport);

  using Self = AccelDeviceImageImport;
  using Superclass = ImageSource<TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelDeviceImageImport);
  itkAccelDeviceMacro();

  using RegionType = typename TOutputImage::RegionType;
  using SpacingType = typename TOutputImage::SpacingType;
  using PointType = typename TOutputImage::PointType;
  using DirectionType = typename TOutputImage::DirectionType;

  /** \param memory A CUDA device pointer, or a cl_mem of AccelConfiguration::GetNativeContext(). Accel never frees it.
   * \param stream The CUstream or cl_command_queue on which the caller works with it. Null is CUDA's default stream;
   * on OpenCL it means that the pixels are ready, and Update() waits until they have been read.
   * \param owner Kept until this filter and the device have finished with the memory. */
  void
  SetDeviceMemory(const void * memory, void * stream = nullptr, std::shared_ptr<void> owner = {})
  {
    m_Memory = std::make_shared<accel::ExternalMemory>(const_cast<void *>(memory), stream, std::move(owner));
    this->Modified();
  }

  itkSetMacro(Region, RegionType);
  itkGetConstReferenceMacro(Region, RegionType);
  itkSetMacro(Spacing, SpacingType);
  itkGetConstReferenceMacro(Spacing, SpacingType);
  itkSetMacro(Origin, PointType);
  itkGetConstReferenceMacro(Origin, PointType);
  itkSetMacro(Direction, DirectionType);
  itkGetConstReferenceMacro(Direction, DirectionType);

  /** The vector length of a VectorImage. Other images take it from their pixel type. */
  itkSetMacro(NumberOfComponentsPerPixel, unsigned int);
  itkGetConstMacro(NumberOfComponentsPerPixel, unsigned int);

protected:
  AccelDeviceImageImport() = default;
  ~AccelDeviceImageImport() override = default;

  void
  GenerateOutputInformation() override
  {
    TOutputImage * const output = this->GetOutput();
    output->SetLargestPossibleRegion(m_Region);
    output->SetSpacing(m_Spacing);
    output->SetOrigin(m_Origin);
    output->SetDirection(m_Direction);
    output->SetNumberOfComponentsPerPixel(m_NumberOfComponentsPerPixel);
  }

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  void
  GenerateData() override
  {
    m_Executor.Import(m_Memory, accel::PortOf(this->GetOutput()));
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    m_Executor.Print(os, indent);
    os << indent << "DeviceMemory: " << m_Memory->handle << '\n';
    os << indent << "Stream: " << m_Memory->stream << '\n';
    os << indent << "Region: " << m_Region << '\n';
    os << indent << "Spacing: " << m_Spacing << '\n';
    os << indent << "Origin: " << m_Origin << '\n';
    os << indent << "Direction: " << m_Direction << '\n';
    os << indent << "NumberOfComponentsPerPixel: " << m_NumberOfComponentsPerPixel << '\n';
  }

private:
  accel::Executor                        m_Executor{ this };
  std::shared_ptr<accel::ExternalMemory> m_Memory{ std::make_shared<accel::ExternalMemory>(nullptr, nullptr, nullptr) };

  RegionType    m_Region;
  SpacingType   m_Spacing{ MakeFilled<SpacingType>(1.0) };
  PointType     m_Origin{};
  DirectionType m_Direction{ DirectionType::GetIdentity() };
  unsigned int  m_NumberOfComponentsPerPixel{ 1 };
};

} // namespace itk

#endif
