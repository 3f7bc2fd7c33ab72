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
#include "ImageFile.h"

#include "itkGDCMSeriesFileNames.h"
#include "itkImageIOFactory.h"
#include "itkImageSeriesReader.h"
#include "itkMetaDataObject.h"
#include "itk_zlib.h"

#include <filesystem>
#include <set>
#include <stdexcept>

namespace example
{
namespace
{
/** In the order of the slices' positions. */
std::vector<std::string>
FindSlices(const std::string & folder)
{
  const auto finder = itk::GDCMSeriesFileNames::New();
  finder->SetUseSeriesDetails(true);
  // ITK warns of a folder without a series, which the error says better.
  itk::Object::GlobalWarningDisplayOff();
  finder->SetDirectory(folder);
  const std::vector<std::string> series = finder->GetSeriesUIDs();
  itk::Object::GlobalWarningDisplayOn();
  if (series.size() != 1)
  {
    throw std::runtime_error(folder + " is a folder with " + std::to_string(series.size()) +
                             " DICOM series. Name an image file, or a folder with one series.");
  }
  return finder->GetFileNames(series.front());
}

itk::ImageIOBase::Pointer
OpenHeader(const std::string & path)
{
  auto io = itk::ImageIOFactory::CreateImageIO(path.c_str(), itk::IOFileModeEnum::ReadMode);
  if (!io)
  {
    throw std::runtime_error(path + " is not an image that ITK can read, such as NIfTI, NRRD, DICOM, TIFF or PNG.");
  }
  io->SetFileName(path);
  io->ReadImageInformation();
  if (io->GetImageSizeInPixels() == 0)
  {
    throw std::runtime_error(path + " has no pixels.");
  }
  return io;
}

/** ITK reads a NIfTI file that was cut short without complaint. */
void
CheckNiftiLength(const itk::ImageIOBase & io)
{
  std::string offset = "0";
  std::string bits;
  itk::ExposeMetaData(io.GetMetaDataDictionary(), "vox_offset", offset);
  itk::ExposeMetaData(io.GetMetaDataDictionary(), "bitpix", bits);
  // With an offset of 0, the pixels are in a file of their own.
  if (io.GetNameOfClass() != std::string("NiftiImageIO") || std::stol(offset) == 0)
  {
    return;
  }
  const auto length = std::stol(offset) + io.GetImageSizeInPixels() * (std::stol(bits) / 8);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(io.GetFileName(), "rb"), gzclose);
  if (!file || gzseek(file.get(), length - 1, SEEK_SET) < 0 || gzgetc(file.get()) < 0)
  {
    throw std::runtime_error(io.GetFileName() + std::string(" is shorter than its header says."));
  }
}

unsigned int
CountAxes(const itk::ImageIOBase & io)
{
  // NIfTI files often declare trailing axes of a single pixel.
  unsigned int dimension = io.GetNumberOfDimensions();
  while (dimension > 4 && io.GetDimensions(dimension - 1) == 1)
  {
    --dimension;
  }
  if (dimension < 2 || dimension > 4)
  {
    throw std::runtime_error(io.GetFileName() + (" is " + std::to_string(dimension)) + "-D, and not 2-D to 4-D.");
  }
  return dimension;
}

template <typename TValue>
void
WriteRounded(itk::ImageIOBase & io, const float * values)
{
  std::vector<TValue> rounded(io.GetImageSizeInComponents());
  std::transform(values, values + rounded.size(), rounded.begin(), [](float value) {
    return std::lround(
      std::clamp<float>(value, std::numeric_limits<TValue>::min(), std::numeric_limits<TValue>::max()));
  });
  io.SetComponentType(itk::ImageIOBase::MapPixelType<TValue>::CType);
  io.Write(rounded.data());
}
} // namespace

ImageFile
ReadImageFile(const std::string & path)
try
{
  if (!std::filesystem::exists(path))
  {
    throw std::runtime_error(path + " does not exist.");
  }
  const auto         names = std::filesystem::is_directory(path) ? FindSlices(path) : std::vector{ path };
  const auto         io = OpenHeader(names.front());
  const unsigned int dimension = CountAxes(*io);
  CheckNiftiLength(*io);

  const auto reader = itk::ImageSeriesReader<ImageFile::ImageType>::New();
  reader->SetFileNames(names);
  reader->Update();
  const bool hasFrames = reader->GetOutput()->GetBufferedRegion().GetSize(3) > 1;
  return { reader->GetOutput(), hasFrames ? 4 : dimension, io->GetComponentType() };
}
catch (const itk::ExceptionObject & error)
{
  throw std::runtime_error(path + " cannot be read: " + error.GetDescription());
}

void
WriteImageFile(const ImageFile & file, const std::string & path)
{
  const auto io = itk::ImageIOFactory::CreateImageIO(path.c_str(), itk::IOFileModeEnum::WriteMode);
  if (!io)
  {
    throw std::runtime_error(path + " has no extension that ITK can write, such as .nii, .nrrd, .tif or .png.");
  }
  // ITK's writers of these formats would keep the first slice, or truncate the file and then refuse the type.
  const ImageFile::ImageType & image = *file.image;
  const auto                   size = image.GetBufferedRegion().GetSize();
  const std::string            format = io->GetNameOfClass();
  const bool isPicture = std::set<std::string>{ "BMPImageIO", "JPEGImageIO", "PNGImageIO" }.contains(format);
  const bool fitsPicture = file.storedType == itk::IOComponentEnum::UCHAR ||
                           (file.storedType == itk::IOComponentEnum::USHORT && format == "PNGImageIO");
  if ((isPicture && (size[2] * size[3] > 1 || !fitsPicture)) || (format == "TIFFImageIO" && file.dimension > 3))
  {
    throw std::runtime_error(path + " cannot hold this image's axes or pixel type. Use .nii, .nrrd or .mha.");
  }

  // ITK's writer would fix the dimension and the type at compile time.
  itk::ImageIORegion region(file.dimension);
  io->SetNumberOfDimensions(file.dimension);
  for (unsigned int axis = 0; axis < file.dimension; ++axis)
  {
    region.SetSize(axis, size[axis]);
    io->SetDimensions(axis, size[axis]);
    io->SetSpacing(axis, image.GetSpacing()[axis]);
    io->SetOrigin(axis, image.GetOrigin()[axis]);
    io->SetDirection(axis, image.GetDirection().GetVnlMatrix().get_column(axis).extract(file.dimension));
  }
  io->SetIORegion(region);
  io->SetNumberOfComponents(image.GetNumberOfComponentsPerPixel());
  io->SetPixelType(io->GetNumberOfComponents() == 1 ? itk::IOPixelEnum::SCALAR : itk::IOPixelEnum::VECTOR);
  io->SetFileName(path);
  switch (file.storedType)
  {
    case itk::IOComponentEnum::UCHAR:
      WriteRounded<unsigned char>(*io, image.GetBufferPointer());
      break;
    case itk::IOComponentEnum::USHORT:
      WriteRounded<unsigned short>(*io, image.GetBufferPointer());
      break;
    case itk::IOComponentEnum::SHORT:
      WriteRounded<short>(*io, image.GetBufferPointer());
      break;
    default:
      io->SetComponentType(itk::IOComponentEnum::FLOAT);
      io->Write(image.GetBufferPointer());
  }
}
} // namespace example
