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
// The Zernike moments of a box of patches in memory. Its rows are the channels of each patch in turn, with x fastest.
// The host includes this file too.

typedef struct // NOLINT(modernize-use-using)
{
  // In scalars.
  Int64 offset;
  Int64 stride[2];

  UInt32 channels;
  UInt32 width;
  UInt32 height;
  UInt32 rows;
  UInt32 moments;

  // 1 for a magnitude, and 2 for a complex number.
  Int32 valuesPerMoment;
  Int32 dividesByMass;
} MomentGrid;
