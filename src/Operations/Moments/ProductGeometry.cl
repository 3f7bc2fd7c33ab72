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
// What a product of patches with a folded basis needs to know. The host includes this file too.

typedef struct // NOLINT(modernize-use-using)
{
  // The source's scalars from one pixel to the next, and its last pixel.
  Int64 stride[2];
  Int32 last[2];

  // The first patch's corner in the source, and the pixels from one patch to the next.
  Int32 corner[2];
  Int32 step[2];

  // The moments are cut into blocks, and the taps into segments. A work-group takes one of each.
  UInt32 blocks;
  UInt32 segments;
  Int32  segmentTaps;

  // The integers start with four for each tap: its left and right columns, and its upper and lower rows. From here on
  // they hold the moments of each block. Among the columns of all blocks of tiles, those of even m come first.
  Int32 blockTable;
  Int32 evenColumns;

  // Scalars from one segment's moments to the next one's.
  Int64 segmentStride;
} ProductGeometry;
