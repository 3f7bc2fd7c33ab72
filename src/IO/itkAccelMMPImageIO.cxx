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
#include "itkAccelMMPImageIO.h"

#include "IO/MMP/Decoder.h"
#include "IO/MMP/LosslessEncoder.h"
#include "IO/MMP/RateControl.h"
#include "IO/ReplacementFile.h"
#include "Runtime/DeviceChoice.h"
#include "Runtime/Error.h"

#include <cmath>
#include <fstream>

namespace itk
{
namespace
{
namespace mmp = accel::mmp;

IOComponentEnum
ComponentTypeOf(bool isWide, bool isSigned)
{
  if (isWide)
  {
    return isSigned ? IOComponentEnum::SHORT : IOComponentEnum::USHORT;
  }
  return isSigned ? ImageIOBase::MapPixelType<signed char>::CType : IOComponentEnum::UCHAR;
}

/** A file whose header is checked before the rest is read. */
class InputFile
{
public:
  explicit InputFile(const std::string & name)
    : m_Stream(name, std::ios::binary)
  {
    std::error_code error;
    m_Length = std::filesystem::file_size(name, error);
    if (error || !m_Stream)
    {
      throw mmp::FormatError(error ? error.message() + '.' : "It cannot be opened.");
    }
  }

  mmp::Bytes
  ReadStart(std::uintmax_t mostBytes)
  {
    mmp::Bytes bytes(std::min(mostBytes, m_Length));
    if (!m_Stream.seekg(0).read(reinterpret_cast<char *>(bytes.data()), static_cast<std::streamsize>(bytes.size())))
    {
      throw mmp::FormatError("It cannot be read to its end.");
    }
    return bytes;
  }

  mmp::Header
  ReadHeader()
  {
    return mmp::ReadHeader(this->ReadStart(mmp::LongestHeader), m_Length);
  }

  mmp::Bytes
  ReadAll()
  {
    return this->ReadStart(m_Length);
  }

private:
  std::ifstream  m_Stream;
  std::uintmax_t m_Length{ 0 };
};

mmp::Header
HeaderOf(const ImageIOBase & io)
{
  mmp::Header header;
  const auto  type = io.GetComponentType();
  header.isWide = type == ComponentTypeOf(true, false) || type == ComponentTypeOf(true, true);
  header.isSigned = type == ComponentTypeOf(header.isWide, true);
  header.channels = static_cast<int>(io.GetNumberOfComponents());

  // A VectorImage, in which colour often travels, may be given either of the last two types.
  const IOPixelEnum pixel = io.GetPixelType();
  const bool        mayBeColour =
    pixel == IOPixelEnum::RGB || pixel == IOPixelEnum::VARIABLELENGTHVECTOR || pixel == IOPixelEnum::UNKNOWNPIXELTYPE;
  if (type != ComponentTypeOf(header.isWide, header.isSigned) ||
      (header.channels != 1 && (header.channels != 3 || !mayBeColour)))
  {
    throw mmp::FormatError(accel::Text("An MMP file holds grey or RGB pixels of 8 or 16 bits, not ",
                                       mayBeColour ? "" : ImageIOBase::GetPixelTypeAsString(pixel) + ' ',
                                       "pixels of ",
                                       header.channels,
                                       " x ",
                                       ImageIOBase::GetComponentTypeAsString(type),
                                       '.'));
  }
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    header.size.push_back(io.GetDimensions(axis));
    header.origin.push_back(io.GetOrigin(axis));
    header.spacing.push_back(io.GetSpacing(axis));
    const std::vector<double> direction = io.GetDirection(axis);
    header.directions.insert(header.directions.end(), direction.begin(), direction.end());
  }
  header.Verify();
  return header;
}

/** Runs the work, and names the file in the codec's errors. */
template <typename TWork>
void
WithFileInErrors(const char * verb, const std::string & fileName, const TWork & work)
{
  try
  {
    work();
  }
  catch (const mmp::FormatError & error)
  {
    accelThrow("Cannot ", verb, ' ', fileName, ". ", error.what());
  }
  catch (const std::bad_alloc &)
  {
    accelThrow("Cannot ", verb, ' ', fileName, ". There is not enough host memory.");
  }
}
} // namespace

AccelMMPImageIO::AccelMMPImageIO()
{
  this->SetFileTypeToBinary();
  this->AddSupportedReadExtension(".mmp");
  this->AddSupportedWriteExtension(".mmp");
}

void
AccelMMPImageIO::SetLoss(double & setting, double value, const char * name)
{
  if (!std::isfinite(value) || value < 0)
  {
    itkExceptionMacro(<< name << " must be finite and not negative, but is " << value << '.');
  }
  m_Lambda = m_TargetBitsPerPixel = m_TargetPSNR = 0.0;
  setting = value;
  this->Modified();
}

void
AccelMMPImageIO::SetLambda(double lambda)
{
  this->SetLoss(m_Lambda, lambda, "Lambda");
}

void
AccelMMPImageIO::SetTargetBitsPerPixel(double bitsPerPixel)
{
  this->SetLoss(m_TargetBitsPerPixel, bitsPerPixel, "TargetBitsPerPixel");
}

void
AccelMMPImageIO::SetTargetPSNR(double decibels)
{
  this->SetLoss(m_TargetPSNR, decibels, "TargetPSNR");
}

bool
AccelMMPImageIO::SupportsDimension(unsigned long dimension)
{
  return dimension >= 1 && dimension <= mmp::MostAxes;
}

bool
AccelMMPImageIO::CanReadFile(const char * fileName)
{
  try
  {
    // A damaged file is claimed too, so that the error says what is wrong with it.
    InputFile file(fileName);
    return this->HasSupportedReadExtension(fileName) || mmp::HasSignature(file.ReadStart(mmp::LongestHeader));
  }
  catch (const mmp::FormatError &)
  {
    return false;
  }
}

void
AccelMMPImageIO::ReadImageInformation()
{
  mmp::Header header;
  WithFileInErrors("read", m_FileName, [&] { header = InputFile(m_FileName).ReadHeader(); });

  const auto axes = static_cast<unsigned int>(header.size.size());
  this->SetNumberOfDimensions(axes);
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    this->SetDimensions(axis, header.size[axis]);
    this->SetOrigin(axis, header.origin[axis]);
    this->SetSpacing(axis, header.spacing[axis]);
    const auto direction = header.directions.begin() + axis * axes;
    this->SetDirection(axis, std::vector<double>(direction, direction + axes));
  }
  this->SetPixelType(header.channels == 1 ? IOPixelEnum::SCALAR : IOPixelEnum::RGB);
  this->SetComponentType(ComponentTypeOf(header.isWide, header.isSigned));
  this->SetNumberOfComponents(header.channels);
  this->SetMetaDataDictionary(MetaDataDictionary());
  m_FileIsLossless = !header.isLossy;
}

void
AccelMMPImageIO::Read(void * buffer)
{
  WithFileInErrors("read", m_FileName, [&] {
    InputFile         file(m_FileName);
    const mmp::Header header = file.ReadHeader();
    const mmp::Header expected = HeaderOf(*this);
    if (header.size != expected.size || header.isWide != expected.isWide || header.isSigned != expected.isSigned ||
        header.channels != expected.channels)
    {
      throw mmp::FormatError("Its size or pixel type has changed since its header was read.");
    }
    mmp::Decode(header, file.ReadAll(), buffer);
  });
}

bool
AccelMMPImageIO::CanWriteFile(const char * fileName)
{
  return this->HasSupportedWriteExtension(fileName);
}

void
AccelMMPImageIO::Write(const void * buffer)
{
  m_LastDevice = "host";
  const auto findDevice = [this]() -> accel::DeviceContext & {
    accel::DeviceContext * const named = accel::FindNamedDevice(m_Device);
    accel::DeviceContext &       device = named != nullptr ? *named : accel::FindAbleDevice({});
    m_LastDevice = device.GetProperties().name;
    return device;
  };
  WithFileInErrors("write", m_FileName, [&] {
    const mmp::Header header = HeaderOf(*this);
    accel::ReplacementFile::Probe(m_FileName);
    mmp::Bytes bytes;
    try
    {
      bytes = m_Lambda > 0               ? mmp::EncodeAtLambda(header, buffer, m_Lambda, findDevice)
              : m_TargetBitsPerPixel > 0 ? mmp::EncodeAtBitRate(header, buffer, m_TargetBitsPerPixel, findDevice)
              : m_TargetPSNR > 0         ? mmp::EncodeAtPSNR(header, buffer, m_TargetPSNR, findDevice)
                                         : mmp::EncodeWithoutLoss(header, buffer);
    }
    catch (const accel::Error & error)
    {
      const std::string place = m_LastDevice == "host" ? "" : " on " + m_LastDevice;
      throw mmp::FormatError("The lossy search failed" + place + ": " + error.GetDescription());
    }
    const bool             isLossy = mmp::ReadHeader(bytes, bytes.size()).isLossy;
    accel::ReplacementFile file(m_FileName);
    file.Append(bytes.data(), bytes.size());
    file.Commit();
    m_FileIsLossless = !isLossy;
  });
}

void
AccelMMPImageIO::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Lambda: " << m_Lambda << '\n';
  os << indent << "TargetBitsPerPixel: " << m_TargetBitsPerPixel << '\n';
  os << indent << "TargetPSNR: " << m_TargetPSNR << '\n';
  os << indent << "Device: " << (m_Device.empty() ? "(as configured)" : m_Device) << '\n';
  os << indent << "LastDevice: " << (m_LastDevice.empty() ? "(none)" : m_LastDevice) << '\n';
  os << indent << "FileIsLossless: " << (m_FileIsLossless ? "true" : "false") << '\n';
}

} // namespace itk
