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
// Where a box of up to four axes lies in an image's buffer. The host includes this file too.

typedef struct // NOLINT(modernize-use-using)
{
  // Scalars from the buffer's start to the box's first pixel, and from one pixel to the next.
  Int64 offset;
  Int64 stride[4];

  // The box's size, and the pixels that the buffer has on either side of it.
  Int32 size[4];
  Int32 before[4];
  Int32 after[4];
} Window;
