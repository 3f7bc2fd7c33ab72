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
#ifndef itkAccelSENSEReconstructionImageFilter_h
#define itkAccelSENSEReconstructionImageFilter_h

#include "itkAccelCoilCombinationImageFilter.h"

namespace itk
{

/** \class AccelSENSEReconstructionImageFilter
 * \brief Reconstructs undersampled multi-coil k-space by least squares, with conjugate gradients.
 *
 * Each frame minimises |Ax - y|^2 + TikhonovWeight |x|^2, with the maps scaled to a mean sum of squares of 1. The
 * filter invokes IterationEvent after each iteration, and can be aborted between them.
 *
 * \sa AccelTotalVariationReconstructionImageFilter
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, TInputImage::ImageDimension - 1>>
class ITK_TEMPLATE_EXPORT AccelSENSEReconstructionImageFilter
  : public AccelCoilCombinationImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelSENSEReconstructionImageFilter);

  using Self = AccelSENSEReconstructionImageFilter;
  using Superclass = AccelCoilCombinationImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelSENSEReconstructionImageFilter);

  /** More gives less noise and more aliasing. 0.001 by default, and 0 with total variation. */
  itkSetMacro(TikhonovWeight, double);
  itkGetConstMacro(TikhonovWeight, double);

  /** 100 by default. */
  itkSetMacro(MaximumNumberOfIterations, unsigned int);
  itkGetConstMacro(MaximumNumberOfIterations, unsigned int);

  /** A frame is finished once its residual is at most this. 1e-4 by default. */
  itkSetMacro(Tolerance, double);
  itkGetConstMacro(Tolerance, double);

  /** The most that any frame took. During an IterationEvent, that of the frames which are on the device. */
  unsigned int
  GetElapsedIterations() const
  {
    return m_Status.iterations;
  }

  /** The norm of the objective's gradient relative to the first, likewise for the worst frame. */
  double
  GetResidual() const
  {
    return m_Status.residual;
  }

protected:
  AccelSENSEReconstructionImageFilter() = default;
  ~AccelSENSEReconstructionImageFilter() override = default;

  accel::Reconstruction
  DescribeMethod() const override
  {
    accel::Reconstruction method{ accel::Reconstruction::Kind::Iterative, {}, {} };
    method.solver.maximumIterations = m_MaximumNumberOfIterations;
    method.solver.tolerance = m_Tolerance;
    method.solver.tikhonovWeight = m_TikhonovWeight;
    return method;
  }

  void
  GenerateData() override
  {
    accel::Reconstruction method = this->DescribeMethod();
    if (this->HasObserver(IterationEvent()))
    {
      method.solver.onIteration = [this](const accel::SolverStatus & status) {
        m_Status = status;
        this->InvokeEvent(IterationEvent());
      };
    }
    m_Status = {};
    m_Status = this->Reconstruct(method);
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "TikhonovWeight: " << m_TikhonovWeight << '\n';
    os << indent << "MaximumNumberOfIterations: " << m_MaximumNumberOfIterations << '\n';
    os << indent << "Tolerance: " << m_Tolerance << '\n';
    os << indent << "ElapsedIterations: " << m_Status.iterations << '\n';
    os << indent << "Residual: " << m_Status.residual << '\n';
  }

private:
  double              m_TikhonovWeight{ accel::SolverSettings{}.tikhonovWeight };
  unsigned int        m_MaximumNumberOfIterations{ accel::SolverSettings{}.maximumIterations };
  double              m_Tolerance{ accel::SolverSettings{}.tolerance };
  accel::SolverStatus m_Status;
};

} // namespace itk

#endif
