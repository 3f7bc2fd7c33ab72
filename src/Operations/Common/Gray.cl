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
// The grey value of an RGB or RGBA pixel, in its own units: 0.2125 R + 0.7154 G + 0.0721 B.
// In this form a neutral pixel keeps its value exactly.
#define GRAY_OF(Real, red, green, blue) \
  fma((Real)2125 / 10000,               \
      (Real)(red) - (Real)(green),      \
      fma((Real)721 / 10000, (Real)(blue) - (Real)(green), (Real)(green)))
