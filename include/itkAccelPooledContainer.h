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
#ifndef itkAccelPooledContainer_h
#define itkAccelPooledContainer_h

#include "AccelExport.h"
#include "itkImportImageContainer.h"

#include <cstddef>
#include <utility>

namespace itk::accel
{

/** Returns memory from operator new[] that the pool knows, and can therefore pin and reuse. */
Accel_EXPORT void *
AcquireHostMemory(std::size_t bytes);

/** Gives the memory back to the pool. */
Accel_EXPORT void
ReleaseHostMemory(void * memory) noexcept;

/** Unpins the memory and makes the pool forget it, so that its holder can call delete[]. */
Accel_EXPORT void
DisownHostMemory(void * memory) noexcept;

/** \class PooledContainer
 * \brief A pixel container whose memory comes from Accel's host pool, and is ordinary memory to its owner.
 *
 * \ingroup Accel
 */
template <typename TElement>
class ITK_TEMPLATE_EXPORT PooledContainer : public ImportImageContainer<SizeValueType, TElement>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PooledContainer);

  using Self = PooledContainer;
  using Superclass = ImportImageContainer<SizeValueType, TElement>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PooledContainer);

  // Only then does delete[] expect no element count before the array.
  static_assert(std::is_trivially_destructible_v<TElement>);

  void
  ReserveFromPool(SizeValueType size)
  {
    this->SetImportPointer(static_cast<TElement *>(AcquireHostMemory(size * sizeof(TElement))), size, true);
    m_IsPooled = true;
  }

  void
  SetContainerManageMemory(bool manage) override
  {
    if (!manage && std::exchange(m_IsPooled, false))
    {
      DisownHostMemory(this->GetImportPointer());
    }
    Superclass::SetContainerManageMemory(manage);
  }

protected:
  PooledContainer() = default;
  ~PooledContainer() override { this->ReturnToPool(); }

  void
  DeallocateManagedMemory() override
  {
    this->ReturnToPool();
    Superclass::DeallocateManagedMemory();
  }

private:
  void
  ReturnToPool()
  {
    if (std::exchange(m_IsPooled, false))
    {
      ReleaseHostMemory(this->GetImportPointer());
      this->SetImportPointer(nullptr);
    }
  }

  bool m_IsPooled{ false };
};

} // namespace itk::accel

#endif
