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
#ifndef ImageFile_h
#define ImageFile_h

#include "itkImage.h"

#include <string>
#include <vector>

namespace demo
{
/** An image as one float image a channel: one for grey, three for RGB, and so on. */
template <unsigned int VDimension>
using Channels = std::vector<typename itk::Image<float, VDimension>::Pointer>;

/** The file's dimension, from 2 to 4. Throws if it is no image that the demo can take. */
unsigned int
ReadDimension(const std::string & fileName);

template <unsigned int VDimension>
Channels<VDimension>
ReadChannels(const std::string & fileName);

template <unsigned int VDimension>
void
WriteChannels(const Channels<VDimension> & channels, const std::string & fileName);
} // namespace demo

#endif
