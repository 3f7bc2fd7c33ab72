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
#ifndef itkAccelHostConvolution_h
#define itkAccelHostConvolution_h

#include "itkAccelConvolutionOperation.h"
#include "itkConstNeighborhoodIterator.h"
#include "itkMultiThreaderBase.h"
#include "itkNeighborhoodAlgorithm.h"
#include "itkTotalProgressReporter.h"

namespace itk::accel
{

/** Converts as the kernels do: to an integer type it truncates and saturates, and NaN gives 0. */
template <typename T>
T
Saturate(double value)
{
  if constexpr (std::is_integral_v<T>)
  {
    using Limits = std::numeric_limits<T>;
    if (value >= static_cast<double>(Limits::max()))
    {
      return Limits::max();
    }
    if (!(value > static_cast<double>(Limits::lowest())))
    {
      return value < 0.0 ? Limits::lowest() : T{};
    }
  }
  return static_cast<T>(value);
}

namespace detail
{
/** Sums as NeighborhoodInnerProduct does, a channel at a time. readPixel(tap, channel) gives a neighbour. */
template <typename TInputImage, typename TOutputImage, typename TReadPixel>
void
ConvolveFace(ConstNeighborhoodIterator<TInputImage> & neighbors,
             TOutputImage *                           output,
             const std::vector<double> &              weights,
             TotalProgressReporter &                  progress,
             const TReadPixel &                       readPixel)
{
  using OutputComponentType = ComponentType<typename TOutputImage::PixelType>;
  constexpr bool isScalar = std::is_arithmetic_v<typename TOutputImage::PixelType>;

  const unsigned int  channels = isScalar ? 1 : output->GetNumberOfComponentsPerPixel();
  const SizeValueType rowLength = neighbors.GetRegion().GetSize(0);
  auto * const        scalars = reinterpret_cast<OutputComponentType *>(output->GetBufferPointer());
  for (neighbors.GoToBegin(); !neighbors.IsAtEnd(); progress.Completed(rowLength))
  {
    OutputComponentType * target = scalars + output->ComputeOffset(neighbors.GetIndex()) * channels;
    for (SizeValueType x = 0; x < rowLength; ++x, ++neighbors)
    {
      for (unsigned int channel = 0; channel < channels; ++channel)
      {
        double sum = 0.0;
        for (std::size_t tap = 0; tap < weights.size(); ++tap)
        {
          sum += weights[tap] * readPixel(tap, channel);
        }
        *target++ = Saturate<OutputComponentType>(sum);
      }
    }
  }
}
} // namespace detail

/** Applies a stencil to the output's buffered region with ITK's neighbourhood iterators and threads.
 *
 * This is NeighborhoodOperatorImageFilter without its faults: an integer saturates, and a periodic boundary wraps
 * around the whole image however often it takes. */
template <typename TInputImage, typename TOutputImage>
void
ConvolveOnHost(const TInputImage *                   input,
               TOutputImage *                        output,
               const Stencil &                       stencil,
               ImageBoundaryCondition<TInputImage> * condition,
               ProcessObject *                       filter,
               float                                 progressWeight)
{
  constexpr unsigned int Dimension = TInputImage::ImageDimension;
  using RegionType = ImageRegion<Dimension>;
  const Size<Dimension> radius = ToRegion<Dimension>({ {}, stencil.radius }).GetSize();

  const auto convolvePart = [&](const RegionType & part) {
    TotalProgressReporter progress(filter, output->GetBufferedRegion().GetNumberOfPixels(), 100, progressWeight);
    for (const RegionType & face :
         NeighborhoodAlgorithm::ImageBoundaryFacesCalculator<TInputImage>()(input, part, radius))
    {
      if (face.GetNumberOfPixels() == 0)
      {
        continue;
      }
      ConstNeighborhoodIterator<TInputImage> neighbors(radius, input, face);
      neighbors.OverrideBoundaryCondition(condition);
      const BoundaryKind kind = stencil.boundary.kind;
      if (!neighbors.GetNeedToUseBoundaryCondition() || kind == BoundaryKind::Replicate || kind == BoundaryKind::Other)
      {
        detail::ConvolveFace(neighbors, output, stencil.weights, progress, [&](std::size_t tap, unsigned int channel) {
          return static_cast<double>(ChannelsOf(neighbors.GetPixel(tap))[channel]);
        });
        continue;
      }
      detail::ConvolveFace(neighbors, output, stencil.weights, progress, [&](std::size_t tap, unsigned int channel) {
        const Index<Dimension> index = neighbors.GetIndex(tap);
        if (input->GetBufferedRegion().IsInside(index))
        {
          return static_cast<double>(ChannelsOf(input->GetPixel(index))[channel]);
        }
        return kind == BoundaryKind::Constant
                 ? stencil.boundary.constant[channel]
                 : static_cast<double>(ChannelsOf(condition->GetPixel(index, input))[channel]);
      });
    }
  };

  // Waking threads takes longer than this many taps.
  constexpr SizeValueType fewestThreadedTaps = 20000;
  const RegionType &      region = output->GetBufferedRegion();
  if (region.GetNumberOfPixels() * stencil.weights.size() < fewestThreadedTaps)
  {
    convolvePart(region);
    return;
  }
  MultiThreaderBase * const threader = filter->GetMultiThreader();
  threader->SetNumberOfWorkUnits(filter->GetNumberOfWorkUnits());
  threader->ParallelizeImageRegion<Dimension>(region, convolvePart, nullptr);
}

} // namespace itk::accel

#endif
