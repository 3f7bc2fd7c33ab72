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
#include "Operations/Reconstruction/Scan.h"

#include "Runtime/Transfer.h"

namespace itk::accel::mri
{
namespace
{
ImageView
WithCoilAxis(ImageView image, unsigned int axis, unsigned int dimension)
{
  if (image.dimension < dimension)
  {
    image.dimension = dimension;
    image.whole = InsertAxis(image.whole, axis);
    image.buffered = InsertAxis(image.buffered, axis);
  }
  return image;
}
} // namespace

Scan::Scan(const ScanPorts & ports, const Images & images)
  : kspace(images.inputs.front())
  , output(WithCoilAxis(images.outputs.front(), ports.coilAxis, kspace.dimension))
  , coilAxis(ports.coilAxis)
  , grid(GridOf(kspace.whole.size, coilAxis))
  , coils(static_cast<Int32>(kspace.whole.size[coilAxis]))
  , region(MatchBox(output.buffered, output.whole, kspace.whole))
  , frameAxis(ports.timeAxis)
  , framesAreTimes(ports.timeAxis != 0)
{
  if (ports.mask)
  {
    mask = WithCoilAxis(images.inputs[1], coilAxis, kspace.dimension);
  }
  if (ports.maps)
  {
    maps = images.inputs.back();
  }
  if (!framesAreTimes)
  {
    frameAxis = std::max_element(region.size.begin() + coilAxis + 1, region.size.end()) - region.size.begin();
  }
}

StagedImage::StagedImage(Job & job, const Scan & scan, const ImageView & image, Int64 mostFrames, Reservation & room)
  : m_Job(job)
  , m_Scan(scan)
  , m_Image(image)
{
  if (!image.device)
  {
    const Int64 frames = std::min(mostFrames, image.whole.size[scan.frameAxis]);
    room.Add(m_Buffer, frames * image.Stride(scan.coilAxis + 1) * SizeOf(image.type));
  }
}

ImageView
StagedImage::ViewOnDevice(const Box & batch) const
{
  ImageView view = m_Image;
  if (!view.device)
  {
    view.buffered = m_Scan.PartOf(m_Image, batch);
    view.host = nullptr;
    view.device = m_Buffer;
  }
  return view;
}

Frames
StagedImage::Locate(const Box & batch) const
{
  const ImageView view = this->ViewOnDevice(batch);
  const Int64     stride = view.whole.size[m_Scan.frameAxis] > 1 ? view.Stride(m_Scan.frameAxis) : 0;
  return { view.device,
           { view.Offset(m_Scan.PartOf(m_Image, batch).index) / view.components, stride / view.components } };
}

Frames
StagedImage::Upload(const Box & batch)
{
  const ImageView view = this->ViewOnDevice(batch);
  if (!m_Image.device && view.buffered != m_Uploaded)
  {
    TransferImage(m_Job, m_Image, view, Direction::Upload);
    m_Uploaded = view.buffered;
  }
  return this->Locate(batch);
}

void
StagedImage::Download(const Box & batch) const
{
  if (!m_Image.device)
  {
    TransferImage(m_Job, m_Image, this->ViewOnDevice(batch), Direction::Download);
  }
}

} // namespace itk::accel::mri
