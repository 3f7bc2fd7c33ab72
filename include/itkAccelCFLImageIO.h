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
#ifndef itkAccelCFLImageIO_h
#define itkAccelCFLImageIO_h

#include "AccelExport.h"
#include "itkStreamingImageIOBase.h"

#include <memory>

namespace itk
{
namespace accel
{
class ReplacementFile;
}

/** \class AccelCFLImageIO
 * \brief Reads and writes BART's pairs of .cfl and .hdr files, which hold complex floats.
 *
 * The reader drops BART's axes of size one. It records in the image's dictionary which of BART's axes remain, as the
 * string "CFL_Axes", such as "0 1 3", and the sizes of all as "CFL_Dimensions". The writer restores the axes from
 * those, and otherwise counts up from BART's axis 0. It converts real and double pixels to complex floats.
 *
 * The format has no spacing, origin or direction. A failed write leaves an existing pair as it was.
 *
 * \ingroup IOFilters
 * \ingroup Accel
 */
class Accel_EXPORT AccelCFLImageIO : public StreamingImageIOBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelCFLImageIO);

  using Self = AccelCFLImageIO;
  using Superclass = StreamingImageIOBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelCFLImageIO);

  /** The axis of an image with this dictionary that is BART's coil axis, or -1 if none is. */
  static int
  GetCoilAxis(const MetaDataDictionary & dictionary);

  /** Likewise for BART's time axis. */
  static int
  GetTimeAxis(const MetaDataDictionary & dictionary);

  /** BART's axis for each of the image's, or nothing if the dictionary does not say. */
  static std::vector<std::uint64_t>
  GetAxes(const MetaDataDictionary & dictionary);

  /** An empty list removes the entry. */
  static void
  SetAxes(MetaDataDictionary & dictionary, const std::vector<std::uint64_t> & axes);

  bool
  SupportsDimension(unsigned long dimension) override;

  /** Takes the name of either file, or as BART does the name without an extension. */
  bool
  CanReadFile(const char * fileName) override;

  void
  ReadImageInformation() override;

  /** Refuses an image with fewer axes than the file uses. */
  ImageIORegion
  GenerateStreamableReadRegionFromRequestedRegion(const ImageIORegion & requested) const override;

  void
  Read(void * buffer) override;

  bool
  CanWriteFile(const char * fileName) override;

  /** Refuses to paste a region into an existing file. */
  unsigned int
  GetActualNumberOfSplitsForWriting(unsigned int          numberOfRequestedSplits,
                                    const ImageIORegion & pasteRegion,
                                    const ImageIORegion & largestPossibleRegion) override;

  /** Does nothing: Write() replaces both files together. */
  void
  WriteImageInformation() override
  {}

  void
  Write(const void * buffer) override;

protected:
  AccelCFLImageIO();
  ~AccelCFLImageIO() override;

  SizeType
  GetHeaderSize() const override
  {
    return 0;
  }

private:
  // A streamed image grows here, piece by piece.
  std::unique_ptr<accel::ReplacementFile> m_Unfinished;
  SizeType                                m_PixelsWritten{ 0 };
};

} // namespace itk

#endif
