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
#include "itkAccelFFTOperation.h"

#include "itkObjectFactoryBase.h"

#include <set>
#include <typeindex>

namespace itk::accel
{
namespace
{
/** ITK's public functions ask either for the very first override or for all of them. */
struct SingleFactory : ObjectFactoryBase
{
  using ObjectFactoryBase::CreateAllObject;
};
} // namespace

LightObject::Pointer
CreateFirstOverride(const char * className, const std::function<bool(const LightObject &)> & suits)
{
  // ITK registers its FFT factories again for each source file of a program, so there can be thousands.
  std::set<std::type_index> unsuitable;
  for (ObjectFactoryBase * const factory : ObjectFactoryBase::GetRegisteredFactories())
  {
    if (unsuitable.contains(typeid(*factory)))
    {
      continue;
    }
    for (const LightObject::Pointer & object : std::invoke(&SingleFactory::CreateAllObject, factory, className))
    {
      if (suits(*object))
      {
        return object;
      }
      unsuitable.insert(typeid(*factory));
    }
  }
  return nullptr;
}

} // namespace itk::accel
