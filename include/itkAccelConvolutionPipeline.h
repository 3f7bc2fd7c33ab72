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
#ifndef itkAccelConvolutionPipeline_h
#define itkAccelConvolutionPipeline_h

// What the direct and the FFT convolution share in the pipeline's passes.

#include "itkAccelBoundary.h"
#include "itkAccelPipeline.h"

namespace itk::accel
{

template <typename TFilter>
void
VerifyConvolutionRegions(const TFilter * filter)
{
  VerifyNotEmpty(filter, filter->GetInput());
  const auto & kernelRegion = filter->GetKernelImage()->GetLargestPossibleRegion();
  if (kernelRegion.GetNumberOfPixels() == 0)
  {
    itkGenericExceptionMacro(<< filter->GetNameOfClass()
                             << ": The kernel image is empty. Give it a region with at least one pixel.");
  }
  if (filter->GetOutput()->GetLargestPossibleRegion().GetNumberOfPixels() == 0)
  {
    itkGenericExceptionMacro(<< filter->GetNameOfClass() << ": The VALID region is empty: the kernel of size "
                             << kernelRegion.GetSize() << " is larger than the image of size "
                             << filter->GetInput()->GetLargestPossibleRegion().GetSize() << '.');
  }
}

template <typename TFilter>
void
RequestConvolutionInputs(TFilter * filter)
{
  auto * const input = const_cast<typename TFilter::InputImageType *>(filter->GetInput());
  auto * const kernel = const_cast<typename TFilter::KernelImageType *>(filter->GetKernelImage());
  const bool   wraps = KindOf(filter->GetBoundaryCondition()) == BoundaryKind::Periodic;

  auto region = filter->GetOutput()->GetRequestedRegion();
  for (unsigned int axis = 0; axis < TFilter::ImageDimension; ++axis)
  {
    PadAxis(region, axis, kernel->GetLargestPossibleRegion().GetSize(axis) / 2, wraps, input);
  }
  input->SetRequestedRegion(region);
  kernel->SetRequestedRegionToLargestPossibleRegion();
}

template <typename TFilter>
void
VerifyKernelIsBuffered(const TFilter * filter)
{
  const auto * const kernel = filter->GetKernelImage();
  if (kernel->GetBufferPointer() == nullptr || kernel->GetBufferedRegion() != kernel->GetLargestPossibleRegion())
  {
    itkGenericExceptionMacro(<< filter->GetNameOfClass()
                             << ": The kernel image is not fully buffered. Call Allocate() on it.");
  }
}

} // namespace itk::accel

#endif
