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
#include "itkAccelImageIOFactory.h"

#include "itkAccelCFLImageIO.h"
#include "itkAccelMMPImageIO.h"
#include "itkVersion.h"

namespace itk
{

template <typename TImageIO>
void
AccelImageIOFactory::AddFormat(const char * className, const char * description)
{
  this->RegisterOverride("itkImageIOBase", className, description, true, CreateObjectFunction<TImageIO>::New());
}

AccelImageIOFactory::AccelImageIOFactory()
{
  this->AddFormat<AccelCFLImageIO>("itkAccelCFLImageIO", "BART's .cfl and .hdr files");
  this->AddFormat<AccelMMPImageIO>("itkAccelMMPImageIO", "Images coded by the Multidimensional Multiscale Parser");
}

const char *
AccelImageIOFactory::GetITKSourceVersion() const
{
  return ITK_SOURCE_VERSION;
}

const char *
AccelImageIOFactory::GetDescription() const
{
  return "Reads and writes Accel's file formats";
}

void
AccelImageIOFactory::RegisterOneFactory()
{
  ObjectFactoryBase::RegisterInternalFactoryOnce<Self>();
}

// The name by which ITK's generated code registers the FACTORY_NAMES of itk-module.cmake.
void Accel_EXPORT
AccelImageIOFactoryRegister__Private() // NOLINT(bugprone-reserved-identifier)
{
  AccelImageIOFactory::RegisterOneFactory();
}

} // namespace itk
