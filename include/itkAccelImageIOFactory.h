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
#ifndef itkAccelImageIOFactory_h
#define itkAccelImageIOFactory_h

#include "AccelExport.h"
#include "itkObjectFactoryBase.h"

namespace itk
{

/** \class AccelImageIOFactory
 * \brief Makes Accel's file formats known to ImageFileReader and ImageFileWriter.
 *
 * It registers itself in a program that links Accel or loads its plugin, and in Python.
 *
 * \ingroup IOFilters
 * \ingroup Accel
 */
class Accel_EXPORT AccelImageIOFactory : public ObjectFactoryBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelImageIOFactory);

  using Self = AccelImageIOFactory;
  using Superclass = ObjectFactoryBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelImageIOFactory);

  const char *
  GetITKSourceVersion() const override;

  const char *
  GetDescription() const override;

  /** A second call changes nothing. */
  static void
  RegisterOneFactory();

protected:
  AccelImageIOFactory();
  ~AccelImageIOFactory() override = default;

private:
  template <typename TImageIO>
  void
  AddFormat(const char * className, const char * description);
};

} // namespace itk

#endif
