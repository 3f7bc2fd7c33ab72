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
#ifndef itkAccelKSpaceImageFilterBase_hxx
#define itkAccelKSpaceImageFilterBase_hxx

#include "itkAccelPipeline.h"
#include "vnl/algo/vnl_determinant.h"

namespace itk
{

template <typename TInputImage, typename TOutputImage>
accel::ScanPorts
AccelKSpaceImageFilterBase<TInputImage, TOutputImage>::DescribeScan() const
{
  accel::ScanPorts scan;
  scan.kspace = accel::PortOf(this->GetInput());
  accel::ChooseScanAxes(scan, m_CoilAxis, m_TimeAxis);
  if (const MaskImageType * const mask = this->GetMaskImage())
  {
    scan.mask = accel::PortOf(mask);
  }
  return scan;
}

template <typename TInputImage, typename TOutputImage>
void
AccelKSpaceImageFilterBase<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  const TInputImage * const input = this->GetInput();
  accel::VerifyNotEmpty(this, input);
  const accel::ScanPorts scan = this->DescribeScan();
  if (const std::string problem = accel::FindReconstructionProblem(scan, this->DescribeMethod()); !problem.empty())
  {
    itkExceptionMacro(<< problem);
  }

  constexpr unsigned int dimension = TOutputImage::ImageDimension;
  accel::Box             whole = scan.kspace.view.whole;
  if (dimension == KSpaceDimension && scan.timeAxis != 0)
  {
    whole.size[scan.timeAxis] = 1;
  }
  const auto inputAxis = [&](unsigned int axis) {
    return axis + (axis >= scan.coilAxis ? KSpaceDimension - dimension : 0);
  };

  typename TOutputImage::PointType     origin;
  typename TOutputImage::SpacingType   spacing;
  typename TOutputImage::DirectionType direction;
  for (unsigned int axis = 0; axis < dimension; ++axis)
  {
    origin[axis] = input->GetOrigin()[inputAxis(axis)];
    spacing[axis] = input->GetSpacing()[inputAxis(axis)];
    for (unsigned int other = 0; other < dimension; ++other)
    {
      direction[axis][other] = input->GetDirection()[inputAxis(axis)][inputAxis(other)];
    }
  }
  if (vnl_determinant(direction.GetVnlMatrix().as_matrix()) == 0.0)
  {
    itkExceptionMacro("The k-space's direction mixes the coil axis with the others, so the image would have none.");
  }

  TOutputImage * const output = this->GetOutput();
  output->SetLargestPossibleRegion(AlongImage<dimension>(whole, scan.coilAxis));
  output->SetOrigin(origin);
  output->SetSpacing(spacing);
  output->SetDirection(direction);
  accel::LabelReconstruction(scan, accel::PortOf(output));
}

template <typename TInputImage, typename TOutputImage>
void
AccelKSpaceImageFilterBase<TInputImage, TOutputImage>::EnlargeOutputRequestedRegion(DataObject *)
{
  const accel::ScanPorts scan = this->DescribeScan();
  TOutputImage * const   output = this->GetOutput();
  const accel::Box       whole = AlongKSpace(output->GetLargestPossibleRegion(), scan.coilAxis);
  accel::Box             box = AlongKSpace(output->GetRequestedRegion(), scan.coilAxis);
  for (unsigned int axis = 0; axis < KSpaceDimension; ++axis)
  {
    if (axis <= scan.coilAxis || axis == scan.timeAxis)
    {
      box.index[axis] = whole.index[axis];
      box.size[axis] = whole.size[axis];
    }
  }
  output->SetRequestedRegion(AlongImage<TOutputImage::ImageDimension>(box, scan.coilAxis));
}

template <typename TInputImage, typename TOutputImage>
void
AccelKSpaceImageFilterBase<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  const unsigned int coilAxis = this->DescribeScan().coilAxis;
  const accel::Box   whole = AlongKSpace(this->GetOutput()->GetLargestPossibleRegion(), coilAxis);
  const accel::Box   part = AlongKSpace(this->GetOutput()->GetRequestedRegion(), coilAxis);
  const auto         request = [&](auto * image) {
    if (image != nullptr)
    {
      const accel::Box box = accel::MatchBox(part, whole, AlongKSpace(image->GetLargestPossibleRegion(), coilAxis));
      image->SetRequestedRegion(AlongImage<std::remove_pointer_t<decltype(image)>::ImageDimension>(box, coilAxis));
    }
  };
  for (const auto & input : this->GetInputs())
  {
    request(dynamic_cast<TInputImage *>(input.GetPointer()));
  }
  request(const_cast<MaskImageType *>(this->GetMaskImage()));
}

template <typename TInputImage, typename TOutputImage>
void
AccelKSpaceImageFilterBase<TInputImage, TOutputImage>::GenerateData()
{
  this->Reconstruct(this->DescribeMethod());
}

template <typename TInputImage, typename TOutputImage>
accel::SolverStatus
AccelKSpaceImageFilterBase<TInputImage, TOutputImage>::Reconstruct(const accel::Reconstruction & method)
{
  return accel::RunReconstruction(m_Executor, this->DescribeScan(), method, accel::PortOf(this->GetOutput()));
}

template <typename TInputImage, typename TOutputImage>
void
AccelKSpaceImageFilterBase<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "CoilAxis: " << m_CoilAxis << '\n';
  os << indent << "TimeAxis: " << m_TimeAxis << '\n';
}

} // namespace itk

#endif
