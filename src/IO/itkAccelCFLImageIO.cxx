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
#include "itkAccelCFLImageIO.h"

#include "IO/CFLHeader.h"
#include "IO/ReplacementFile.h"
#include "Runtime/Error.h"
#include "itkMetaDataObject.h"

#include <algorithm>
#include <complex>
#include <fstream>
#include <functional>
#include <optional>

namespace itk
{
namespace
{
namespace fs = std::filesystem;
namespace cfl = accel::cfl;

using Pixel = std::complex<float>;

constexpr const char * AxesKey = "CFL_Axes";
constexpr const char * DimensionsKey = "CFL_Dimensions";

struct FilePair
{
  explicit FilePair(fs::path name)
  {
    if (name.extension() == ".cfl" || name.extension() == ".hdr")
    {
      name.replace_extension();
    }
    data = fs::path(name) += ".cfl";
    header = name += ".hdr";
  }

  fs::path data;
  fs::path header;
};

bool
IsFile(const fs::path & path)
{
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

cfl::Numbers
NumbersIn(const MetaDataDictionary & dictionary, const char * key)
{
  std::string text;
  if (dictionary.HasKey(key) && !ExposeMetaData(dictionary, key, text))
  {
    accelThrow(key, " must be a string, such as \"0 1 3\".");
  }
  return cfl::ParseNumbers(text, key);
}

cfl::Numbers
AxesIn(const MetaDataDictionary & dictionary)
{
  cfl::Numbers axes = NumbersIn(dictionary, AxesKey);
  if (std::ranges::adjacent_find(axes, std::greater_equal<>()) != axes.end() ||
      (!axes.empty() && axes.back() >= cfl::AxisCount))
  {
    accelThrow(AxesKey, " is \"", cfl::Join(axes), "\", but must list BART's axes, 0 to 15, in rising order.");
  }
  return axes;
}

void
CheckDataSize(const FilePair & files, const cfl::Numbers & dimensions)
{
  std::error_code      error;
  const std::uintmax_t bytes = fs::file_size(files.data, error);
  if (error)
  {
    accelThrow("Cannot read ", files.data.string(), ": ", error.message(), '.');
  }
  // Dividing cannot overflow, whatever the header promises.
  std::uintmax_t left = bytes / sizeof(Pixel);
  bool           isWhole = bytes % sizeof(Pixel) == 0;
  for (const std::uint64_t size : dimensions)
  {
    isWhole = isWhole && left % size == 0;
    left /= size;
  }
  if (left != 1 || !isWhole)
  {
    accelThrow(files.data.string(),
               " holds ",
               bytes,
               " bytes, which is ",
               left == 0 ? "less" : "more",
               " than its header promises: 8 bytes a pixel, with the sizes ",
               cfl::Join(dimensions),
               left == 0 ? ". The file is truncated, or the header is wrong." : ". The two do not belong together.");
  }
}

/** Analyze, NIfTI and ENVI have .hdr files too. */
void
ProtectForeignHeader(const FilePair & files)
{
  if (IsFile(files.header) && !IsFile(files.data))
  {
    try
    {
      cfl::ReadHeader(files.header);
    }
    catch (const accel::Error &)
    {
      accelThrow("Writing ", files.data.string(), " would destroy ", files.header.string(), ", which is not BART's.");
    }
  }
}

template <typename TComponent>
void
AppendConverted(accel::ReplacementFile & file, const void * buffer, std::size_t count, bool isComplex)
{
  constexpr std::size_t chunkPixels = 1 << 15;
  const auto *          next = static_cast<const TComponent *>(buffer);
  std::vector<Pixel>    chunk;
  for (std::size_t done = 0; done < count; done += chunk.size())
  {
    chunk.resize(std::min(chunkPixels, count - done));
    for (Pixel & pixel : chunk)
    {
      pixel.real(static_cast<float>(*next++));
      pixel.imag(isComplex ? static_cast<float>(*next++) : 0.0F);
    }
    file.Append(chunk.data(), chunk.size() * sizeof(Pixel));
  }
}

template <typename... TComponents>
bool
AppendOneOf(IOComponentEnum type, accel::ReplacementFile & file, const void * buffer, std::size_t count, bool isComplex)
{
  return ((type == ImageIOBase::MapPixelType<TComponents>::CType &&
           (AppendConverted<TComponents>(file, buffer, count, isComplex), true)) ||
          ...);
}

void
AppendPixels(const ImageIOBase & io, accel::ReplacementFile & file, const void * buffer, std::size_t count)
{
  const IOComponentEnum type = io.GetComponentType();
  const bool            isComplex = io.GetPixelType() == IOPixelEnum::COMPLEX;
  if (isComplex && type == IOComponentEnum::FLOAT)
  {
    file.Append(buffer, count * sizeof(Pixel));
  }
  else if (io.GetNumberOfComponents() != (isComplex ? 2 : 1) ||
           !AppendOneOf<signed char,
                        unsigned char,
                        short,
                        unsigned short,
                        int,
                        unsigned int,
                        long,
                        unsigned long,
                        long long,
                        unsigned long long,
                        float,
                        double>(type, file, buffer, count, isComplex))
  {
    accelThrow("Cannot write ",
               io.GetFileName(),
               ": BART's files take real or complex pixels, not ",
               ImageIOBase::GetPixelTypeAsString(io.GetPixelType()),
               " pixels with ",
               io.GetNumberOfComponents(),
               " components.");
  }
}

/** How many pixels of the file precede the region, if the region is one run of them. */
std::optional<ImageIOBase::SizeType>
StartOfRun(const ImageIOBase & io, const ImageIORegion & region)
{
  ImageIOBase::SizeType first = 0;
  ImageIOBase::SizeType last = 0;
  for (unsigned int i = io.GetNumberOfDimensions(); i-- > 0;)
  {
    const auto size = static_cast<ImageIOBase::SizeType>(io.GetDimensions(i));
    first = first * size + region.GetIndex(i);
    last = last * size + region.GetIndex(i) + static_cast<ImageIOBase::SizeType>(region.GetSize(i)) - 1;
  }
  return last - first + 1 == static_cast<ImageIOBase::SizeType>(region.GetNumberOfPixels()) ? std::optional(first)
                                                                                            : std::nullopt;
}

int
FindAxis(const MetaDataDictionary & dictionary, std::uint64_t bartAxis)
{
  const cfl::Numbers axes = AxesIn(dictionary);
  const auto         found = std::ranges::find(axes, bartAxis);
  return found == axes.end() ? -1 : static_cast<int>(found - axes.begin());
}
} // namespace

AccelCFLImageIO::AccelCFLImageIO()
{
  this->SetFileTypeToBinary();
  this->SetByteOrderToLittleEndian();
  this->AddSupportedReadExtension(".cfl");
  this->AddSupportedWriteExtension(".cfl");
}

AccelCFLImageIO::~AccelCFLImageIO() = default;

int
AccelCFLImageIO::GetCoilAxis(const MetaDataDictionary & dictionary)
{
  return FindAxis(dictionary, cfl::CoilAxis);
}

int
AccelCFLImageIO::GetTimeAxis(const MetaDataDictionary & dictionary)
{
  return FindAxis(dictionary, cfl::TimeAxis);
}

std::vector<std::uint64_t>
AccelCFLImageIO::GetAxes(const MetaDataDictionary & dictionary)
{
  return AxesIn(dictionary);
}

void
AccelCFLImageIO::SetAxes(MetaDataDictionary & dictionary, const std::vector<std::uint64_t> & axes)
{
  dictionary.Erase(AxesKey);
  if (!axes.empty())
  {
    EncapsulateMetaData(dictionary, AxesKey, cfl::Join(axes));
  }
}

bool
AccelCFLImageIO::SupportsDimension(unsigned long dimension)
{
  return dimension >= 1 && dimension <= cfl::AxisCount;
}

bool
AccelCFLImageIO::CanReadFile(const char * fileName)
{
  // A damaged pair is claimed too, so that the error says what is wrong with it.
  const fs::path name(fileName);
  return IsFile(FilePair(name).data) && (name.extension() == ".cfl" || name.extension() == ".hdr" || !IsFile(name));
}

void
AccelCFLImageIO::ReadImageInformation()
{
  const FilePair     files(m_FileName);
  const cfl::Numbers dimensions = cfl::ReadHeader(files.header);
  CheckDataSize(files, dimensions);

  const cfl::Numbers axes = cfl::UsedAxes(dimensions);
  // Changing the number resets the geometry that a write may have left.
  this->SetNumberOfDimensions(0);
  this->SetNumberOfDimensions(static_cast<unsigned int>(axes.size()));
  for (unsigned int i = 0; i < axes.size(); ++i)
  {
    this->SetDimensions(i, axes[i] < dimensions.size() ? dimensions[axes[i]] : 1);
  }
  this->SetPixelTypeInfo(static_cast<const Pixel *>(nullptr));

  MetaDataDictionary dictionary;
  EncapsulateMetaData(dictionary, AxesKey, cfl::Join(axes));
  EncapsulateMetaData(dictionary, DimensionsKey, cfl::Join(dimensions));
  this->SetMetaDataDictionary(std::move(dictionary));
}

ImageIORegion
AccelCFLImageIO::GenerateStreamableReadRegionFromRequestedRegion(const ImageIORegion & requested) const
{
  // ITK would keep the first slice, which here means losing coils or frames without a word.
  for (unsigned int i = requested.GetImageDimension(); i < m_NumberOfDimensions; ++i)
  {
    if (m_Dimensions[i] > 1)
    {
      accelThrow(m_FileName,
                 " needs an image of ",
                 m_NumberOfDimensions,
                 " dimensions, not ",
                 requested.GetImageDimension(),
                 ". Its sizes are ",
                 cfl::Join({ m_Dimensions.begin(), m_Dimensions.end() }),
                 '.');
    }
  }
  return Superclass::GenerateStreamableReadRegionFromRequestedRegion(requested);
}

void
AccelCFLImageIO::Read(void * buffer)
{
  // The base class needs a region with exactly the file's axes.
  ImageIORegion region(m_NumberOfDimensions);
  for (unsigned int i = 0; i < m_NumberOfDimensions; ++i)
  {
    const bool isGiven = i < m_IORegion.GetImageDimension();
    region.SetIndex(i, isGiven ? m_IORegion.GetIndex(i) : 0);
    region.SetSize(i, isGiven ? m_IORegion.GetSize(i) : 1);
  }
  m_IORegion = region;

  std::ifstream file;
  this->OpenFileForReading(file, FilePair(m_FileName).data.string());
  this->StreamReadBufferAsBinary(file, buffer);
}

bool
AccelCFLImageIO::CanWriteFile(const char * fileName)
{
  return this->HasSupportedWriteExtension(fileName, false);
}

unsigned int
AccelCFLImageIO::GetActualNumberOfSplitsForWriting(unsigned int          numberOfRequestedSplits,
                                                   const ImageIORegion & pasteRegion,
                                                   const ImageIORegion & largestPossibleRegion)
{
  if (pasteRegion != largestPossibleRegion)
  {
    accelThrow("Cannot paste a region into ", m_FileName, ". Write the whole image.");
  }
  return this->GetActualNumberOfSplitsForWritingCanStreamWrite(numberOfRequestedSplits, pasteRegion);
}

void
AccelCFLImageIO::Write(const void * buffer)
{
  // An exception discards the unfinished file.
  std::unique_ptr<accel::ReplacementFile> data = std::move(m_Unfinished);

  const FilePair             files(m_FileName);
  const MetaDataDictionary & dictionary = this->GetMetaDataDictionary();
  const std::string          headerText = cfl::HeaderText(cfl::DimensionsFor(
    { m_Dimensions.begin(), m_Dimensions.end() }, AxesIn(dictionary), NumbersIn(dictionary, DimensionsKey)));

  const std::optional<SizeType> start = StartOfRun(*this, m_IORegion);
  if (start == 0)
  {
    ProtectForeignHeader(files);
    data = std::make_unique<accel::ReplacementFile>(files.data);
    m_PixelsWritten = 0;
  }
  if (!data || start != m_PixelsWritten)
  {
    accelThrow("The pieces of ", m_FileName, " must be written in the order of the file.");
  }
  AppendPixels(*this, *data, buffer, m_IORegion.GetNumberOfPixels());
  m_PixelsWritten += static_cast<SizeType>(m_IORegion.GetNumberOfPixels());
  if (m_PixelsWritten < this->GetImageSizeInPixels())
  {
    m_Unfinished = std::move(data);
    return;
  }

  accel::ReplacementFile header(files.header);
  header.Append(headerText.data(), headerText.size());
  header.Close();
  data->Commit();
  header.Commit();
}

} // namespace itk
