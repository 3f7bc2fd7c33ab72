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
#ifndef AccelRealArgument_h
#define AccelRealArgument_h

#include "Runtime/Device.h"
#include "itkAccelImageView.h"

namespace itk::accel
{

/** A kernel's argument of a precision that is chosen at run time. */
class RealArgument
{
public:
  RealArgument(ScalarType type, double value)
    : m_Type(type)
    , m_Float(static_cast<float>(value))
    , m_Double(value)
  {}

  /** It refers to this object. */
  Argument
  Get() const
  {
    return { nullptr, m_Type == ScalarType::Float32 ? static_cast<const void *>(&m_Float) : &m_Double, SizeOf(m_Type) };
  }

private:
  ScalarType m_Type;
  float      m_Float;
  double     m_Double;
};

} // namespace itk::accel

#endif
