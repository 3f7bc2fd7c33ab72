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
#ifndef AccelScan_h
#define AccelScan_h

#include "Operations/Reconstruction/Reservation.h"
#include "Operations/Reconstruction/ScanGrid.h"
#include "itkAccelReconstructionOperation.h"

namespace itk::accel::mri
{

/** An update's images, all with the axes of k-space: a mask or an image has a coil axis of size 1. */
struct Scan
{
  Scan(const ScanPorts & ports, const Images & images);

  /** The part of one of the images that goes with some frames of k-space. */
  Box
  PartOf(const ImageView & image, const Box & frames) const
  {
    return MatchBox(frames, kspace.whole, image.whole);
  }

  /** The size of a part that has all samples and coils of that many frames. */
  Extent
  SizeOfFrames(Int64 frames) const
  {
    Extent size = Box{}.size;
    std::copy_n(region.size.begin(), coilAxis + 1, size.begin());
    size[frameAxis] = frames;
    return size;
  }

  /** The size of what shares its estimated maps: a series in time, or one frame. */
  Extent
  SizeOfSlice() const
  {
    return this->SizeOfFrames(framesAreTimes ? region.size[frameAxis] : 1);
  }

  ImageView                kspace;
  std::optional<ImageView> mask;
  std::optional<ImageView> maps;
  ImageView                output;

  unsigned int coilAxis;
  Grid         grid;
  Int32        coils;

  /** The k-space that the output depends on. */
  Box region;

  /** A batch runs along this axis, and has size 1 on all others after the coils'. */
  unsigned int frameAxis;
  bool         framesAreTimes;
};

/** Gives the device an image's batches of frames: in place if it is there, and otherwise through a buffer. */
class StagedImage
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(StagedImage);
  StagedImage(Job & job, const Scan & scan, const ImageView & image, Int64 mostFrames, Reservation & room);
  ~StagedImage() = default;

  /** Where the pixels that go with a batch of k-space belong. */
  Frames
  Locate(const Box & batch) const;

  /** Puts them there, unless the batch before had the same. */
  Frames
  Upload(const Box & batch);

  /** Takes them from there. */
  void
  Download(const Box & batch) const;

private:
  ImageView
  ViewOnDevice(const Box & batch) const;

  Job &               m_Job;
  const Scan &        m_Scan;
  const ImageView &   m_Image;
  DeviceMemoryPointer m_Buffer;
  Box                 m_Uploaded{ EmptyBox };
};

} // namespace itk::accel::mri

#endif
