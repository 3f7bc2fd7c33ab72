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
#ifndef AccelRegistration_h
#define AccelRegistration_h

// How Accel's filter factories join and leave ITK's list.

#include "itkObjectFactoryBase.h"

namespace itk::accel
{

template <typename TFactory>
TFactory *
FindRegisteredFactory()
{
  for (ObjectFactoryBase * factory : ObjectFactoryBase::GetRegisteredFactories())
  {
    if (auto * const own = dynamic_cast<TFactory *>(factory))
    {
      return own;
    }
  }
  return nullptr;
}

template <typename TFactory>
TFactory *
FindOrRegisterFactory(ObjectFactoryEnums::InsertionPosition position)
{
  if (FindRegisteredFactory<TFactory>() == nullptr)
  {
    ObjectFactoryBase::RegisterFactory(TFactory::New(), position);
  }
  return FindRegisteredFactory<TFactory>();
}

template <typename TFactory>
void
UnRegisterFactories()
{
  while (TFactory * const factory = FindRegisteredFactory<TFactory>())
  {
    ObjectFactoryBase::UnRegisterFactory(factory);
  }
}

} // namespace itk::accel

#endif
