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
// The blur and Sobel.cl in one kernel, for 2-D 8-bit images. Pixels stay packed, and dot products do the sums.
//
// A work-group copies its tile and a margin to local memory, and blurs it there: each thread takes a column of words,
// first along x and then along y. Then each thread walks down a strip of 8 x ROWS pixels with three rows of magnitudes
// in registers, and writes a byte of each bit plane for every row.

#include "Bits.cl"
#include "CannyTile.cl"
#include "DotProducts.cl"

// In local memory a row starts MARGIN pixels before the tile, and the blurred rows start two above it.
#define MARGIN 16
#define PITCH ((TILE_X + 2 * MARGIN) / 4)
#define BLURS (RADIUS_X > 0)
#define BLUR_BANDS ((TILE_Y + 4 + BLUR_ROWS - 1) / BLUR_ROWS)
#define BLUR_COLUMNS (TILE_X / 4 + 2)
#define BLURRED_ROWS (BLURS ? BLUR_BANDS * BLUR_ROWS : TILE_Y + 4)
#define COPIED_ROWS (BLURRED_ROWS + 2 * RADIUS_Y)
#define BLUR_LINES (BLUR_ROWS + 2 * RADIUS_Y)
#define HALO_WORDS ((RADIUS_X + 3) / 4)

// The 16 pixels from x on, in the row that starts at that offset. `phase` is the buffer's address modulo 4.
ACCEL_FUNCTION UInt32x4
LoadPixels(ACCEL_GLOBAL const UInt8 * source, Int64 row, Int32 x, const CannyAxis * axis, Int32 phase)
{
  UInt32 words[5] = { 0 };
  if (IS_ALIGNED && x >= axis->sourceFirst && x + 15 <= axis->sourceLast)
  {
    return *(ACCEL_GLOBAL const UInt32x4 *)(source + row + x);
  }
  if (!IS_ALIGNED && x - 3 >= axis->sourceFirst && x + 19 <= axis->sourceLast)
  {
    const Int32 skipped = (Int32)(row + x + phase) & 3;
    ACCEL_UNROLL
    for (Int32 i = 0; i < 5; ++i)
    {
      words[i] = ((ACCEL_GLOBAL const UInt32 *)(source + row + x - skipped))[i];
    }
    ACCEL_UNROLL
    for (Int32 i = 0; i < 4; ++i)
    {
      words[i] = FunnelShift(words[i], words[i + 1], 8 * skipped);
    }
  }
  else
  {
    ACCEL_UNROLL
    for (Int32 i = 0; i < 16; ++i)
    {
      words[i / 4] |= (UInt32)source[row + min(max(x + i, axis->sourceFirst), axis->sourceLast)] << i % 4 * 8;
    }
  }
  UInt32x4 pixels;
  pixels.x = words[0];
  pixels.y = words[1];
  pixels.z = words[2];
  pixels.w = words[3];
  return pixels;
}

// The blur along x of a word's pixel i, with 8 fractional bits.
ACCEL_FUNCTION UInt32
BlurAlongX(ACCEL_LOCAL const UInt32 * word, Int32 i, const PackedTaps * taps)
{
  const Int32 firstByte = 4 * HALO_WORDS - RADIUS_X + i;
  UInt32      sum = 0;
  ACCEL_UNROLL
  for (Int32 k = 0; k <= (firstByte % 4 + 2 * RADIUS_X) / 4; ++k)
  {
    sum = DotBytes(word[firstByte / 4 + k - HALO_WORDS], taps->shifted[firstByte % 4][k], sum);
  }
  return sum;
}

// Blurs BLUR_ROWS words, one below the other. Two lines share a register for the pass along y.
ACCEL_FUNCTION void
BlurColumn(ACCEL_LOCAL UInt32 * target, ACCEL_LOCAL const UInt32 * top, const PackedTaps * x, const PackedTaps * y)
{
  UInt32 pairs[(BLUR_LINES + 1) / 2][4];
  CANNY_UNROLL_ON_GPU
  for (Int32 line = 0; line < BLUR_LINES; line += 2)
  {
    ACCEL_UNROLL
    for (Int32 i = 0; i < 4; ++i)
    {
      const UInt32 next = line + 1 < BLUR_LINES ? BlurAlongX(top + (line + 1) * PITCH, i, x) : 0;
      pairs[line / 2][i] = PickBytes(BlurAlongX(top + line * PITCH, i, x), next, 0x5410);
    }
  }
  CANNY_UNROLL_ON_GPU
  for (Int32 row = 0; row < BLUR_ROWS; ++row)
  {
    UInt32 sums[4] = { 0x8000, 0x8000, 0x8000, 0x8000 };
    ACCEL_UNROLL
    for (Int32 k = 0; k <= RADIUS_Y; ++k)
    {
      const UInt32 weights = y->shifted[row % 2][k / 2];
      ACCEL_UNROLL
      for (Int32 i = 0; i < 4; ++i)
      {
        const UInt32 pair = pairs[row / 2 + k][i];
        sums[i] = k % 2 == 0 ? DotHalvesLow(pair, weights, sums[i]) : DotHalvesHigh(pair, weights, sums[i]);
      }
    }
    target[row * PITCH] = PickBytes(PickBytes(sums[0], sums[1], 0x62), PickBytes(sums[2], sums[3], 0x62), 0x5410);
  }
}

// A strip's row from two pixels before it to two after, in words that overlap by half. Each serves two gradients.
typedef struct
{
  UInt32 words[5];
} Windows;

// From one pixel before a strip to one after.
typedef struct
{
  Int32 x[10];
  Int32 y[10];
  Int32 magnitude[10];
} Gradients;

ACCEL_FUNCTION Windows
LoadWindows(ACCEL_LOCAL const UInt32 * strip)
{
  Windows windows;
  ACCEL_UNROLL
  for (Int32 i = 0; i < 5; ++i)
  {
    windows.words[i] = i % 2 == 0 ? PickBytes(strip[i / 2 - 1], strip[i / 2], 0x5432) : strip[i / 2];
  }
  return windows;
}

// `outside` has a bit for each pixel beyond the image, where the magnitude is 0.
ACCEL_FUNCTION Gradients
ApplySobel(const Windows * above, const Windows * middle, const Windows * below, UInt32 outside)
{
  Gradients row;
  ACCEL_UNROLL
  for (Int32 i = 0; i < 10; ++i)
  {
    const Int32 shift = i % 2 * 8;
    Int32       x = DotSignedBytes(above->words[i / 2], 0x0100FFU << shift, 0);
    x = DotSignedBytes(middle->words[i / 2], 0x0200FEU << shift, x);
    x = DotSignedBytes(below->words[i / 2], 0x0100FFU << shift, x);
    Int32 y = DotSignedBytes(above->words[i / 2], 0xFFFEFFU << shift, 0);
    y = DotSignedBytes(below->words[i / 2], 0x010201U << shift, y);
    row.x[i] = x;
    row.y[i] = y;
    row.magnitude[i] = IS_L2 ? x * x + y * y : (Int32)abs(x) + (Int32)abs(y);
  }
  if (outside != 0)
  {
    ACCEL_UNROLL
    for (Int32 i = 0; i < 10; ++i)
    {
      row.magnitude[i] = outside >> i & 1 ? 0 : row.magnitude[i];
    }
  }
  return row;
}

// What the magnitude of pixel i has to exceed to be a maximum. 985 / 408 is near enough to tan(67.5 degrees) to sort
// every 8-bit gradient.
ACCEL_FUNCTION Int32
RivalOf(Int32 i, const Int32 * above, const Gradients * row, const Int32 * below)
{
  const Int32 x = abs(row->x[i]);
  const Int32 y = abs(row->y[i]);
  Int32       rival = (row->x[i] ^ row->y[i]) < 0 ? max(above[i + 1], below[i - 1]) : max(above[i - 1], below[i + 1]);
  rival = 985 * y <= 408 * x ? max(row->magnitude[i - 1], row->magnitude[i + 1] - 1) : rival;
  return 985 * x <= 408 * y ? max(above[i], below[i] - 1) : rival;
}

// Bits for those of `count` pixels from x on that lie in a range.
ACCEL_FUNCTION UInt32
MaskOfRange(Int32 x, Int32 count, Int32 begin, Int32 end)
{
  return ((1U << min(max(end - x, 0), count)) - 1) & ~((1U << min(max(begin - x, 0), count)) - 1);
}

// Marks the strip whose first pixel is (x, y). `strip` points to that pixel's word.
ACCEL_FUNCTION void
MarkStrip(ACCEL_LOCAL const UInt32 * strip,
          Int32                      x,
          Int32                      y,
          ACCEL_GLOBAL UInt8 *       edges,
          ACCEL_GLOBAL UInt8 *       pending,
          const CannyGeometry *      geometry,
          Int32                      lower,
          Int32                      upper)
{
  const CannyAxis columns = geometry->axis[0];
  const CannyAxis rows = geometry->axis[1];
  const UInt32    owned = MaskOfRange(x, 8, columns.regionBegin, columns.regionEnd);
  const UInt32    outside = 0x3FF ^ MaskOfRange(x - 1, 10, 0, columns.imageSize);
  if (owned == 0 || y >= rows.regionEnd)
  {
    return;
  }

  Windows   above = LoadWindows(strip + max(-2, -y) * PITCH);
  Windows   middle = LoadWindows(strip + max(-1, -y) * PITCH);
  Gradients previous = { { 0 } };
  Gradients current = { { 0 } };
  Int64     byte = 4 * (geometry->wordOffset + rows.wordStride * y) + x / 8;
  _Pragma("unroll 3") for (Int32 row = -1; row <= ROWS; ++row)
  {
    const Windows   below = LoadWindows(strip + min(row + 1, rows.imageSize - 1 - y) * PITCH);
    const Gradients next = ApplySobel(&above, &middle, &below, (UInt32)(y + row) < rows.imageSize ? outside : 0x3FF);
    if (row > 0 && y + row <= rows.regionEnd)
    {
      UInt32 maxima = 0;
      UInt32 strong = 0;
      ACCEL_UNROLL
      for (Int32 i = 8; i > 0; --i)
      {
        const Int32 rival = max(RivalOf(i, previous.magnitude, &current, next.magnitude), lower);
        maxima = maxima << 1 | (UInt32)(rival - current.magnitude[i]) >> 31;
        strong = strong << 1 | (UInt32)(upper - current.magnitude[i]) >> 31;
      }
      UInt32 weak = maxima & owned & ~strong;
      strong &= maxima & owned;
      if (owned != 0xFF)
      {
        strong |= edges[byte];
        weak |= pending[byte];
      }
      edges[byte] = strong;
      pending[byte] = weak;
      byte += 4 * rows.wordStride;
    }
    above = middle;
    middle = below;
    previous = current;
    current = next;
  }
}

ACCEL_KERNEL
MarkPacked(ACCEL_GLOBAL const UInt8 * ACCEL_RESTRICT source,
           ACCEL_GLOBAL UInt8 * ACCEL_RESTRICT       edges,
           ACCEL_GLOBAL UInt8 * ACCEL_RESTRICT       pending,
           const CannyGeometry                       geometry,
           const PackedTaps                          tapsX,
           const PackedTaps                          tapsY,
           const Int32                               lower,
           const Int32                               upper,
           const Int32                               phase)
{
  ACCEL_SHARED UInt32        copied[(COPIED_ROWS + BLURS * BLURRED_ROWS) * PITCH];
  ACCEL_LOCAL UInt32 * const blurred = copied + BLURS * COPIED_ROWS * PITCH;

  const CannyAxis columns = geometry.axis[0];
  const CannyAxis rows = geometry.axis[1];
  Int32           corner[2];
  LocateTile(corner, &geometry);

  ACCEL_ROLLED
  for (UInt32 job = ThreadIndex(); job < COPIED_ROWS * PITCH / 4; job += THREADS)
  {
    const Int32 x = corner[0] - MARGIN + job % (PITCH / 4) * 16;
    const Int32 y = corner[1] - 2 - RADIUS_Y + job / (PITCH / 4);
    const Int64 row = geometry.sourceOffset + min(max(y, rows.sourceFirst), rows.sourceLast) * rows.sourceStride;
    ((ACCEL_LOCAL UInt32x4 *)copied)[job] = LoadPixels(source, row, x, &columns, phase);
  }
  Barrier();

#if BLURS
  ACCEL_ROLLED
  for (UInt32 job = ThreadIndex(); job < BLUR_COLUMNS * BLUR_BANDS; job += THREADS)
  {
    const Int32 word = job / BLUR_COLUMNS * BLUR_ROWS * PITCH + job % BLUR_COLUMNS + MARGIN / 4 - 1;
    BlurColumn(blurred + word, copied + word, &tapsX, &tapsY);
  }
  Barrier();

  // Sobel replicates the blurred image's border, which is not the blur of the replicated one.
  for (Int32 row = ThreadIndex(); row < TILE_Y + 4; row += THREADS)
  {
    ACCEL_LOCAL UInt8 * const pixels = (ACCEL_LOCAL UInt8 *)(blurred + row * PITCH) + MARGIN;
    const Int32               end = columns.imageSize - corner[0];
    if (corner[0] == 0)
    {
      pixels[-1] = pixels[0];
    }
    if (end <= TILE_X + 1)
    {
      pixels[end] = pixels[end - 1];
    }
  }
  Barrier();
#endif

  ACCEL_ROLLED
  for (UInt32 job = ThreadIndex(); job < TILE_X / 8 * (TILE_Y / ROWS); job += THREADS)
  {
    const Int32 x = job % (TILE_X / 8) * 8;
    const Int32 y = job / (TILE_X / 8) * ROWS;
    MarkStrip(blurred + (y + 2) * PITCH + (MARGIN + x) / 4,
              corner[0] + x,
              corner[1] + y,
              edges,
              pending,
              &geometry,
              lower,
              upper);
  }
}
