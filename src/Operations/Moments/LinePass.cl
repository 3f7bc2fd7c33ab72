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
// One pass of polynomials along the lines of an array, on the way from pixels to moments or back. The host includes
// this file too.
//
// The "near" array is the one on the pixels' side, and the "far" one has a pixel for each patch along the pass's axis.
// A Legendre line spans its patch. A Zernike patch has two passes: along chords of the disc, of which a row of pixels
// may have several, and then across the chords.

// Where a pass's tables start among the integers and the reals.
typedef struct // NOLINT(modernize-use-using)
{
  // A near component's polynomial j goes with the far component places[firsts[component] + j].
  Int32 firsts;
  Int32 places;

  // The chords of a patch's row r are those from rowChords[r] to before rowChords[r + 1].
  Int32 rowChords;

  // Integers for each chord: its row, its first pixel, their number, and twice the centre, rounded.
  Int32 spans;

  // Reals for each chord. Along: half its length in pixels, the inverse of that, the rest of the centre, and its
  // weight. Across: its y and half its length on the unit disc.
  Int32 shapes;

  // Reals for each polynomial: the factor of its recurrence, and its scale.
  Int32 terms;

  Int32 chords;
  Int32 nearValues;
  Int32 farValues;
} LineTables;

typedef struct // NOLINT(modernize-use-using)
{
  // In scalars. The source's stride is 0 on the pass's axis, which has alongStride.
  Int64 sourceOffset;
  Int64 sourceStride[3];
  Int64 alongStride;
  Int64 targetOffset;
  Int64 targetStride[3];

  // The box of the target to compute, and its pixels times the components of the near array.
  UInt32 size[3];
  UInt32 components;
  UInt32 count;

  // A target pixel starts at start + x step[0] + y step[1] + z step[2] along the axis of the near array.
  Int32 start;
  Int32 step[3];

  // Towards the moments, the source's length along the axis. Back, a patch's.
  Int32 length;

  // How y turns from chords into rows or back: where both start, the rows of a patch, and those of the source.
  Int32 firstChord;
  Int32 firstRow;
  Int32 patchRows;
  Int32 rows;

  Int32      order;
  Int32      chunks;
  Int32      laneBits;
  LineTables tables;
} LinePass;
