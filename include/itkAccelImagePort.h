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
#ifndef itkAccelImagePort_h
#define itkAccelImagePort_h

#include "itkAccelImageView.h"
#include "itkAccelPooledContainer.h"
#include "itkImage.h"
#include "itkVectorImage.h"

#include <complex>
#include <vector>

namespace itk::accel
{
namespace detail
{
template <typename T, unsigned int VLength>
T
ComponentOf(const FixedArray<T, VLength> *);
template <typename T>
T
ComponentOf(const std::complex<T> *);
template <typename T>
T
ComponentOf(const VariableLengthVector<T> *);
template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
T
ComponentOf(const T *);
std::nullptr_t
ComponentOf(...);
} // namespace detail

/** The type of a pixel's channels: of a scalar, RGB, RGBA, vector or complex pixel. */
template <typename TPixel>
using ComponentType = decltype(detail::ComponentOf(static_cast<const TPixel *>(nullptr)));

/** Whether an image type is a dense array of scalars that a kernel can read. */
template <typename TImage>
constexpr bool IsDeviceImage =
  IsDeviceScalar<ComponentType<typename TImage::PixelType>> && TImage::ImageDimension <= MaximumDimension &&
  std::is_trivially_destructible_v<typename TImage::InternalPixelType> &&
  (std::is_base_of_v<Image<typename TImage::PixelType, TImage::ImageDimension>, TImage> ||
   std::is_base_of_v<VectorImage<typename TImage::InternalPixelType, TImage::ImageDimension>, TImage>);

/** A pixel's channels, as an array. */
template <typename TPixel>
const ComponentType<TPixel> *
ChannelsOf(const TPixel & pixel)
{
  if constexpr (std::is_same_v<TPixel, VariableLengthVector<ComponentType<TPixel>>>)
  {
    return pixel.GetDataPointer();
  }
  else
  {
    return reinterpret_cast<const ComponentType<TPixel> *>(&pixel);
  }
}

template <unsigned int VDimension>
Box
ToBox(const ImageRegion<VDimension> & region)
{
  Box box;
  std::copy_n(region.GetIndex().begin(), VDimension, box.index.begin());
  std::copy_n(region.GetSize().begin(), VDimension, box.size.begin());
  return box;
}

template <unsigned int VDimension>
ImageRegion<VDimension>
ToRegion(const Box & box)
{
  ImageRegion<VDimension> region;
  std::copy_n(box.index.begin(), VDimension, region.GetModifiableIndex().begin());
  std::copy_n(box.size.begin(), VDimension, region.GetModifiableSize().begin());
  return region;
}

/** An input or output of a filter, with what the compiled code needs in order to read or allocate it. */
struct ImagePort
{
  DataObject * image{ nullptr };
  ImageView    view;
  Box          requested;

  /** Bytes that the image's pixel container holds. */
  std::size_t hostBytes{ 0 };

  /** Makes the image buffer a region on the host, and returns that buffer. */
  void * (*allocate)(DataObject * image, const Box & region){ nullptr };
};

/** Makes an image buffer a region: in place if it has the room, and otherwise in memory from the pool. */
template <typename TImage>
void *
AllocateOnHost(DataObject * object, const Box & region)
{
  using ElementType = typename TImage::InternalPixelType;
  constexpr bool isVectorImage = !std::is_same_v<ElementType, typename TImage::PixelType>;

  auto * const        image = static_cast<TImage *>(object);
  const SizeValueType elements = region.Pixels() * (isVectorImage ? image->GetNumberOfComponentsPerPixel() : 1);

  // A container that a grafted image shares has to stay, so that this image sees the result too.
  if (elements > image->GetPixelContainer()->Capacity() && image->GetPixelContainer()->GetReferenceCount() == 1)
  {
    const auto container = PooledContainer<ElementType>::New();
    image->SetBufferedRegion({});
    image->SetPixelContainer(container);
    container->ReserveFromPool(elements);
  }
  image->SetBufferedRegion(ToRegion<TImage::ImageDimension>(region));
  if (elements > 0)
  {
    image->Allocate();
  }
  return image->GetBufferPointer();
}

template <typename TImage>
ImagePort
PortOf(const TImage * image)
{
  static_assert(IsDeviceImage<TImage>, "This pixel type or dimension cannot run on a device.");
  auto * const writable = const_cast<TImage *>(image);

  ImagePort port;
  port.image = writable;
  port.view.type = ScalarTypeOf<ComponentType<typename TImage::PixelType>>();
  port.view.components = image->GetNumberOfComponentsPerPixel();
  port.view.dimension = TImage::ImageDimension;
  port.view.whole = ToBox(image->GetLargestPossibleRegion());
  port.view.buffered = ToBox(image->GetBufferedRegion());
  port.view.host = writable->GetBufferPointer();
  port.requested = ToBox(image->GetRequestedRegion());
  port.hostBytes = image->GetPixelContainer()->Size() * sizeof(typename TImage::InternalPixelType);
  if constexpr (!std::is_same_v<typename TImage::InternalPixelType, typename TImage::PixelType>)
  {
    // ITK's view of a NumPy array gives its container the number of pixels, not that of their channels.
    const auto * const container = image->GetPixelContainer();
    if (!container->GetContainerManageMemory() && container->Size() == image->GetBufferedRegion().GetNumberOfPixels())
    {
      port.hostBytes *= port.view.components;
    }
  }
  port.allocate = &AllocateOnHost<TImage>;
  return port;
}

/** An image's port, or none if no device can hold its type. */
template <typename TImage>
std::vector<ImagePort>
PortsOf([[maybe_unused]] const TImage * image)
{
  if constexpr (IsDeviceImage<TImage>)
  {
    return { PortOf(image) };
  }
  else
  {
    return {};
  }
}

} // namespace itk::accel

#endif
