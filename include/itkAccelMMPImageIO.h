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
#ifndef itkAccelMMPImageIO_h
#define itkAccelMMPImageIO_h

#include "AccelExport.h"
#include "itkImageIOBase.h"

namespace itk
{

/** \class AccelMMPImageIO
 * \brief Reads and writes .mmp files, which the Multidimensional Multiscale Parser compresses.
 *
 * MMP codes each block by patterns from a dictionary that it learns from the image. It takes grey and RGB pixels of 8
 * or 16 bits, signed too, and keeps the origin, spacing and direction.
 *
 * Files are lossless unless a lambda, a bit rate or a PSNR is set. Each of the three replaces the others, and 0 returns
 * to lossless. Only a lossy write needs a device, and every device writes the same bytes. A failed write leaves an
 * existing file as it was.
 *
 * \ingroup IOFilters
 * \ingroup Accel
 */
class Accel_EXPORT AccelMMPImageIO : public ImageIOBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelMMPImageIO);

  using Self = AccelMMPImageIO;
  using Superclass = ImageIOBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelMMPImageIO);

  /** The squared error that one bit is worth. This takes one pass over the image, and the two targets several. */
  void
  SetLambda(double lambda);
  itkGetConstMacro(Lambda, double);

  /** The most that the whole file may take. The file is lossless if that fits. */
  void
  SetTargetBitsPerPixel(double bitsPerPixel);
  itkGetConstMacro(TargetBitsPerPixel, double);

  /** The least peak signal-to-noise ratio, in decibels. The peak is 255 for 8 bits, and for 16 bits the image's highest
   * value less its lowest. The file is lossless if that is smaller. */
  void
  SetTargetPSNR(double decibels);
  itkGetConstMacro(TargetPSNR, double);

  /** Takes the names that AccelConfiguration::SetDevice() takes. Empty, the default, follows that setting. */
  itkSetMacro(Device, std::string);
  itkGetConstMacro(Device, std::string);

  /** The device of the last write, or "host" if that needed none. */
  itkGetConstMacro(LastDevice, std::string);

  /** Whether the file that was last read or written holds its image exactly. */
  itkGetConstMacro(FileIsLossless, bool);

  bool
  SupportsDimension(unsigned long dimension) override;

  bool
  CanReadFile(const char * fileName) override;

  void
  ReadImageInformation() override;

  void
  Read(void * buffer) override;

  bool
  CanWriteFile(const char * fileName) override;

  /** Does nothing: Write() replaces the whole file. */
  void
  WriteImageInformation() override
  {}

  void
  Write(const void * buffer) override;

protected:
  AccelMMPImageIO();
  ~AccelMMPImageIO() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  void
  SetLoss(double & setting, double value, const char * name);

  double      m_Lambda{ 0.0 };
  double      m_TargetBitsPerPixel{ 0.0 };
  double      m_TargetPSNR{ 0.0 };
  std::string m_Device;
  std::string m_LastDevice;
  bool        m_FileIsLossless{ true };
};

} // namespace itk

#endif
