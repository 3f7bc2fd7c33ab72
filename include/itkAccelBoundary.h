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
#ifndef itkAccelBoundary_h
#define itkAccelBoundary_h

#include "itkAccelImagePort.h"
#include "itkConstantBoundaryCondition.h"
#include "itkPeriodicBoundaryCondition.h"
#include "itkZeroFluxNeumannBoundaryCondition.h"

#include <typeinfo>
#include <vector>

namespace itk::accel
{

enum class BoundaryKind : std::uint8_t
{
  Replicate,
  Constant,
  Periodic,

  /** A user's class, which only ITK's own code can call. */
  Other
};

struct Boundary
{
  BoundaryKind kind{ BoundaryKind::Replicate };

  /** One value a channel, for a constant boundary. */
  std::vector<double> constant;
};

/** A subclass may change any behaviour, so only ITK's three classes themselves are recognised. */
template <typename TImage>
BoundaryKind
KindOf(const ImageBoundaryCondition<TImage> * condition)
{
  if (condition == nullptr)
  {
    itkGenericExceptionMacro("The boundary condition is null.");
  }
  if (typeid(*condition) == typeid(ZeroFluxNeumannBoundaryCondition<TImage>))
  {
    return BoundaryKind::Replicate;
  }
  if constexpr (IsDeviceImage<TImage>)
  {
    if (typeid(*condition) == typeid(ConstantBoundaryCondition<TImage>))
    {
      return BoundaryKind::Constant;
    }
  }
  // ITK's periodic condition does not work on a VectorImage.
  if constexpr (std::is_same_v<typename TImage::PixelType, typename TImage::InternalPixelType>)
  {
    if (typeid(*condition) == typeid(PeriodicBoundaryCondition<TImage>))
    {
      return BoundaryKind::Periodic;
    }
  }
  return BoundaryKind::Other;
}

template <typename TImage>
Boundary
DescribeBoundary(const ImageBoundaryCondition<TImage> * condition, unsigned int components)
{
  Boundary boundary{ KindOf(condition), {} };
  if constexpr (IsDeviceImage<TImage>)
  {
    if (boundary.kind == BoundaryKind::Constant)
    {
      using PixelType = typename TImage::PixelType;
      const PixelType &  pixel = static_cast<const ConstantBoundaryCondition<TImage> *>(condition)->GetConstant();
      const unsigned int length = NumericTraits<PixelType>::GetLength(pixel);
      if (length != components && length != 0)
      {
        itkGenericExceptionMacro("The boundary's constant has " << length << " channels, and the image has "
                                                                << components << '.');
      }
      // A variable-length constant that was never set is empty, and stands for zero.
      boundary.constant.assign(ChannelsOf(pixel), ChannelsOf(pixel) + length);
      boundary.constant.resize(components);
    }
  }
  return boundary;
}

} // namespace itk::accel

#endif
