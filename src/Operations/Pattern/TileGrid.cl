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
// Where a window of codes lies among the tiles that each have a histogram. The host includes this file too.

typedef struct // NOLINT(modernize-use-using)
{
  // Counts from the first histogram to that of the window's first pixel, and from one tile to the next.
  Int64 offset;
  Int64 stride[4];

  // A tile's size, and the place of the window's first pixel in its tile.
  UInt32 size[4];
  UInt32 phase[4];

  // The counts of one plane, and the strips of rows that work-groups cut a tile into.
  UInt32 bins;
  UInt32 strips;
  UInt32 stripRows;
} TileGrid;
