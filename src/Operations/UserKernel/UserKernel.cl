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
// Calls a user's function for each output scalar. The host appends that function, AccelBody.
//
// A thread takes ROWS rows of LANES scalars, and reads all their centre values before it computes. LANES is 4 for a
// pointwise function on aligned images, which then moves whole vectors. Otherwise it is 1, so that the reads of
// neighbouring threads lie side by side in the cache.

#include "Boundary.cl"
#include "UserKernelGeometry.cl"

typedef REAL Real;

// The parameters, and then the CONSTANTS values of a constant boundary.
typedef struct
{
  Real values[PARAMETERS + CONSTANTS];
} AccelNumbers;

typedef struct
{
  ACCEL_GLOBAL const INPUT0 * input0;
  ACCEL_GLOBAL const INPUT1 * input1;
  ACCEL_GLOBAL const INPUT2 * input2;
  ACCEL_GLOBAL const INPUT3 * input3;
  const UserKernelGeometry *  geometry;
  const AccelNumbers *        numbers;

  // The pixel's place in the slab.
  Int32 place[6];
} AccelContext;

ACCEL_FUNCTION Real
AccelBody(const AccelContext * accelContext,
          const Int32          channel,
          const Real           in0,
          const Real           in1,
          const Real           in2,
          const Real           in3);

ACCEL_FUNCTION Int32
AccelRadius(Int32 axis)
{
  const Int32 radius[6] = { RADII };
  return radius[axis];
}

// The offset of a neighbour's first channel. Clamping to the radius keeps results the same however the image is cut.
ACCEL_FUNCTION Int64
AccelLocate(const UserKernelImage * image, const Int32 * place, const Int32 * shifts, Int32 channels, bool * isOutside)
{
  Int64 offset = 0;
  ACCEL_UNROLL
  for (Int32 a = 0; a < DIMENSION; ++a)
  {
    const Int32 shift = min(max(shifts[a], -AccelRadius(a)), AccelRadius(a));
    const Int32 coordinate = image->start[a] + place[a] + shift;
    const Int32 mapped = shift == 0 ? coordinate : MapCoordinate(coordinate, image->size[a], BOUNDARY);
    offset += a == 0 ? (Int64)(UInt32)(mapped * channels) : (UInt32)mapped * image->stride[a];
    *isOutside |= shift != 0 && TakesConstant(coordinate, image->size[a], BOUNDARY);
  }
  return offset;
}

// A channel that an input lacks reads its last, so a scalar image serves every channel.
#define ACCEL_READER(n)                                                                                               \
  ACCEL_FUNCTION Real AccelRead##n(                                                                                   \
    const AccelContext * context, Int32 wanted, Int32 d0, Int32 d1, Int32 d2, Int32 d3, Int32 d4, Int32 d5)           \
  {                                                                                                                   \
    const Int32 shifts[6] = { d0, d1, d2, d3, d4, d5 };                                                               \
    const Int32 channel = min(max(wanted, 0), CHANNELS##n - 1);                                                       \
    bool        isOutside = false;                                                                                    \
    const Int64 offset = AccelLocate(&context->geometry->inputs[n], context->place, shifts, CHANNELS##n, &isOutside); \
    const Real  value = (Real)context->input##n[offset + channel];                                                    \
    return isOutside ? context->numbers->values[PARAMETERS + min(channel, CONSTANTS - 1)] : value;                    \
  }                                                                                                                   \
  ACCEL_FUNCTION void AccelReadCentres##n(Real * values, const AccelContext * context, Int32 channel)                 \
  {                                                                                                                   \
    const Int32 none[6] = { 0 };                                                                                      \
    bool        isOutside = false;                                                                                    \
    if (LANES == 4 && n < INPUTS)                                                                                     \
    {                                                                                                                 \
      const Int64 offset = AccelLocate(&context->geometry->inputs[n], context->place, none, CHANNELS##n, &isOutside); \
      const ACCEL_X4(INPUT##n) four =                                                                                 \
        *(ACCEL_GLOBAL const ACCEL_X4(INPUT##n) *)(context->input##n + offset + channel);                             \
      values[0] = (Real)four.x;                                                                                       \
      values[1] = (Real)four.y;                                                                                       \
      values[2] = (Real)four.z;                                                                                       \
      values[3] = (Real)four.w;                                                                                       \
    }                                                                                                                 \
    else if (n < INPUTS)                                                                                              \
    {                                                                                                                 \
      values[0] = AccelRead##n(context, channel, 0, 0, 0, 0, 0, 0);                                                   \
    }                                                                                                                 \
  }
ACCEL_READER(0)
ACCEL_READER(1)
ACCEL_READER(2)
ACCEL_READER(3)

ACCEL_KERNEL
RunUserKernel(ACCEL_GLOBAL const INPUT0 * ACCEL_RESTRICT input0,
              ACCEL_GLOBAL const INPUT1 * ACCEL_RESTRICT input1,
              ACCEL_GLOBAL const INPUT2 * ACCEL_RESTRICT input2,
              ACCEL_GLOBAL const INPUT3 * ACCEL_RESTRICT input3,
              ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT       output,
              const UserKernelGeometry                   geometry,
              const AccelNumbers                         numbers)
{
  AccelContext context = { input0, input1, input2, input3, &geometry, &numbers, { 0 } };
  const Int32  shift = geometry.threadShift;
  const Int32  x = ((GroupIndex() % geometry.groupsX << shift) + (ThreadIndex() & ((1 << shift) - 1))) * LANES;
  UInt32       rest = GroupIndex() / geometry.groupsX;
  const Int32  y =
    ((DIMENSION > 2 ? rest % geometry.groupsY : rest) * (THREADS >> shift) + (ThreadIndex() >> shift)) * ROWS;
  rest /= geometry.groupsY;
  ACCEL_UNROLL
  for (Int32 a = 2; a < DIMENSION; ++a)
  {
    context.place[a] = a + 1 < DIMENSION ? rest % geometry.size[a] : rest;
    rest /= geometry.size[a];
  }
  if (x >= geometry.size[0] * CHANNELS || y >= geometry.size[1])
  {
    return;
  }

  Real centres[4][ROWS][4] = { { { 0 } } };
  context.place[0] = x / CHANNELS;
  ACCEL_UNROLL
  for (Int32 row = 0; row < ROWS; ++row)
  {
    context.place[1] = min(y + row, geometry.size[1] - 1);
    AccelReadCentres0(centres[0][row], &context, x % CHANNELS);
    AccelReadCentres1(centres[1][row], &context, x % CHANNELS);
    AccelReadCentres2(centres[2][row], &context, x % CHANNELS);
    AccelReadCentres3(centres[3][row], &context, x % CHANNELS);
  }

  Real results[ROWS][4];
  ACCEL_UNROLL
  for (Int32 i = 0; i < ROWS * LANES; ++i)
  {
    const Int32 row = i / LANES;
    const Int32 lane = i % LANES;
    context.place[0] = (x + lane) / CHANNELS;
    context.place[1] = min(y + row, geometry.size[1] - 1);
    results[row][lane] = AccelBody(&context,
                                   (x + lane) % CHANNELS,
                                   centres[0][row][lane],
                                   centres[1][row][lane],
                                   centres[2][row][lane],
                                   centres[3][row][lane]);
  }

  const Int32 none[6] = { 0 };
  bool        isOutside = false;
  context.place[0] = 0;
  context.place[1] = y;
  output += AccelLocate(&geometry.output, context.place, none, CHANNELS, &isOutside) + x;
  ACCEL_UNROLL
  for (Int32 row = 0; row < ROWS; ++row)
  {
    if (y + row < geometry.size[1])
    {
#if LANES == 4
      ACCEL_X4(OUTPUT) four;
      four.x = ACCEL_TO(OUTPUT)(results[row][0]);
      four.y = ACCEL_TO(OUTPUT)(results[row][1]);
      four.z = ACCEL_TO(OUTPUT)(results[row][2]);
      four.w = ACCEL_TO(OUTPUT)(results[row][3]);
      *(ACCEL_GLOBAL ACCEL_X4(OUTPUT) *)(output + row * geometry.output.stride[1]) = four;
#else
      output[row * geometry.output.stride[1]] = ACCEL_TO(OUTPUT)(results[row][0]);
#endif
    }
  }
}

#include "UserKernelVocabulary.cl"
