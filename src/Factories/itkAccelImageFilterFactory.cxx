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
#include "itkAccelImageFilterFactory.h"

#include "Factories/Registration.h"
#include "itkVersion.h"

namespace itk
{

const char *
AccelImageFilterFactory::GetITKSourceVersion() const
{
  return ITK_SOURCE_VERSION;
}

const char *
AccelImageFilterFactory::GetDescription() const
{
  return "Runs convolution and Gaussian smoothing on CUDA and OpenCL devices";
}

AccelImageFilterFactory *
AccelImageFilterFactory::GetRegistered()
{
  return accel::FindOrRegisterFactory<Self>(InsertionPositionEnum::INSERT_AT_BACK);
}

void
AccelImageFilterFactory::RegisterOneFactory()
{
  GetRegistered()->AddCommonOverrides();
}

void
AccelImageFilterFactory::AddCommonOverrides()
{
  this->AddCommonOverridesIn<2>();
  this->AddCommonOverridesIn<3>();
  this->AddCommonOverridesIn<4>();
}

void
AccelImageFilterFactory::UnRegisterOneFactory()
{
  accel::UnRegisterFactories<Self>();
}

void
AccelImageFilterFactory::AddOverride(const char * stockName, const char * accelName, CreateObjectFunctionBase * creator)
{
  if (!this->GetEnableFlag(stockName, accelName))
  {
    this->RegisterOverride(stockName, accelName, "Accel filter with exact sums", true, creator);
  }
}

} // namespace itk
