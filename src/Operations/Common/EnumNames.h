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
#ifndef AccelEnumNames_h
#define AccelEnumNames_h

#include <initializer_list>
#include <ostream>

namespace itk::accel
{

/** Prints an enumerator as ITK does. The names are in the order of their values, which start at 0. */
template <typename TEnum>
std::ostream &
PrintEnum(std::ostream & out, TEnum value, const char * type, std::initializer_list<const char *> names)
{
  const auto number = static_cast<std::size_t>(value);
  return number < names.size() ? out << type << "::" << names.begin()[number] : out << "INVALID VALUE FOR " << type;
}

} // namespace itk::accel

#endif
