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
#ifndef itkAccelDeviceImageExport_h
#define itkAccelDeviceImageExport_h

#include "itkAccelExecutor.h"

namespace itk
{

/** \class AccelDeviceImageExport
 * \brief Ends a pipeline in device memory.
 *
 * An Accel filter writes its result there directly, and then has none on the host. Any other input is uploaded. The
 * pixels are those of the largest possible region: dense, with x fastest and channels interleaved. SetDevice() names
 * the device; by default that is the best one.
 *
 * Update() may return while kernels still run. All that the stream gets afterwards sees the result.
 *
 * \sa AccelDeviceImageImport
 * \ingroup Accel
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT AccelDeviceImageExport : public ProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelDeviceImageExport);

  using Self = AccelDeviceImageExport;
  using Superclass = ProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelDeviceImageExport);
  itkAccelDeviceMacro();

  void
  SetInput(const TInputImage * input)
  {
    this->SetPrimaryInput(const_cast<TInputImage *>(input));
  }

  const TInputImage *
  GetInput() const
  {
    return static_cast<const TInputImage *>(this->GetPrimaryInput());
  }

  /** Chooses where the result goes, and on which stream it will be used.
   * \param memory A CUDA device pointer or a cl_mem with room for the image, which Accel never frees. With null, the
   * default, each Update() takes new memory from Accel's pool.
   * \param stream A CUstream or cl_command_queue, which has to outlive the result. Null is CUDA's default stream; on
   * OpenCL it makes Update() wait for the result. */
  void
  SetDestination(void * memory, void * stream = nullptr)
  {
    m_Destination = std::make_shared<accel::ExternalMemory>(memory, stream, nullptr);
    this->Modified();
  }

  /** The result of the last Update(): get() is its device pointer or cl_mem. Pool memory stays valid while a copy of
   * this lives, also after the filter is gone, and is reused only after the work that the stream then holds. */
  std::shared_ptr<void>
  GetDeviceMemory() const
  {
    return m_Result;
  }

  void
  Update() override
  {
    this->VerifyPreconditions();
    auto * const input = const_cast<TInputImage *>(this->GetInput());
    m_Result = nullptr;

    this->InvokeEvent(StartEvent());
    accel::ResetOnException(this, [&] {
      input->UpdateOutputInformation();
      input->SetRequestedRegionToLargestPossibleRegion();
      input->PropagateRequestedRegion();
      m_Result = m_Executor.Export([input] { return accel::PortOf(input); }, m_Destination);
    });
    this->InvokeEvent(EndEvent());
    this->ReleaseInputs();
  }

  void
  UpdateLargestPossibleRegion() override
  {
    this->Update();
  }

protected:
  AccelDeviceImageExport() { this->SetNumberOfRequiredInputs(1); }
  ~AccelDeviceImageExport() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    m_Executor.Print(os, indent);
    os << indent << "Destination: " << m_Destination->handle << '\n';
    os << indent << "Stream: " << m_Destination->stream << '\n';
    os << indent << "DeviceMemory: " << m_Result.get() << '\n';
  }

private:
  using Superclass::SetInput;

  accel::Executor                        m_Executor{ this };
  std::shared_ptr<accel::ExternalMemory> m_Destination{
    std::make_shared<accel::ExternalMemory>(nullptr, nullptr, nullptr)
  };
  std::shared_ptr<void> m_Result;
};

} // namespace itk

#endif
