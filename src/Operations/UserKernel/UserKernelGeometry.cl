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
// Where a user's kernel reads and writes. The host includes this file too.

// Sizes and places count pixels, and strides count scalars.
typedef struct // NOLINT(modernize-use-using)
{
  Int64 stride[6];
  Int32 size[6];

  // The place of the slab's first pixel in this buffer.
  Int32 start[6];
} UserKernelImage;

typedef struct // NOLINT(modernize-use-using)
{
  UserKernelImage inputs[4];
  UserKernelImage output;

  // The slab's first pixel as ITK numbers it, and its size.
  Int64 index[6];
  Int32 size[6];

  UInt32 groupsX;
  UInt32 groupsY;

  // The base-2 logarithm of a group's threads along x.
  Int32 threadShift;
  Int32 unused;
} UserKernelGeometry;
