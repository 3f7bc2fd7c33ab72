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
#ifndef AccelError_h
#define AccelError_h

#include "AccelExport.h"
#include "itkMacro.h"

#include <locale>
#include <sstream>

namespace itk::accel
{

/** A failure below the filters. The executor puts the filter's and the device's name before its description. */
class Accel_EXPORT Error : public ExceptionObject
{
public:
  using ExceptionObject::ExceptionObject;
};

/** The device is short of memory, so smaller tiles may succeed. */
class Accel_EXPORT DeviceMemoryError : public Error
{
public:
  using Error::Error;
};

/** Ignores the program's locale, since the result may be kernel source or a file name. */
template <typename... TParts>
std::string
Text(const TParts &... parts)
{
  std::ostringstream text;
  text.imbue(std::locale::classic());
  ((text << parts), ...);
  return text.str();
}

} // namespace itk::accel

#define accelThrowAs(Type, ...) throw Type(__FILE__, __LINE__, ::itk::accel::Text(__VA_ARGS__), ITK_LOCATION)
#define accelThrow(...) accelThrowAs(::itk::accel::Error, __VA_ARGS__)

#endif
