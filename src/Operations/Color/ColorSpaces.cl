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
// The steps between colour spaces, each in place on an array of channels, with scikit-image's constants.
//
// The spaces form a tree. Its trunk is sRGB, linear RGB and XYZ over the white point, called relative XYZ here.
// HSV, CMYK and grey branch off sRGB. XYZ, Lab and Luv branch off relative XYZ.

#include "FastMath.cl"

// The numbers are those of the host's ColorSpace.
#define SPACE_SRGB 0
#define SPACE_LINEAR_RGB 1
#define SPACE_XYZ 2
#define SPACE_LAB 3
#define SPACE_LUV 4
#define SPACE_HSV 5
#define SPACE_CMYK 6
#define SPACE_GRAY 7

typedef REAL Real;
#define Power(base, exponent) ACCEL_FAST_POWER(REAL)(base, (Real)(exponent))
#define Affine(value, factor, term) fma(value, (Real)(factor), (Real)(term))
#define Combine(c, first, second, third) fma((c)[0], (Real)(first), fma((c)[1], (Real)(second), (c)[2] * (Real)(third)))

// D65 for the 2 degree observer, whose Y is 1, and its chromaticity.
#define WHITE_X 0.95047
#define WHITE_Z 1.08883
#define WHITE_U (4 * WHITE_X / (WHITE_X + 15 + 3 * WHITE_Z))
#define WHITE_V (9 / (WHITE_X + 15 + 3 * WHITE_Z))

ACCEL_FUNCTION void
SetColor(Real * c, Real first, Real second, Real third)
{
  c[0] = first;
  c[1] = second;
  c[2] = third;
}

ACCEL_FUNCTION Real
ClampToUnit(Real value)
{
  return fmin(fmax(value, (Real)0), (Real)1);
}

// Black and grey have no chromaticity or hue. Their quotients are 0.
ACCEL_FUNCTION Real
Quotient(Real dividend, Real divisor)
{
  const Real quotient = ACCEL_FAST_DIVIDE(REAL)(dividend, divisor);
  return fabs(divisor) > (Real)1e-30 ? quotient : 0;
}

ACCEL_FUNCTION Real
RemoveGamma(Real value)
{
  const Real power = Power(Affine(value, 1 / 1.055, 0.055 / 1.055), 2.4);
  return value > (Real)0.04045 ? power : value * (Real)(1 / 12.92);
}

ACCEL_FUNCTION Real
ApplyGamma(Real value)
{
  const Real power = Affine(Power(value, 1 / 2.4), 1.055, -0.055);
  return ClampToUnit(value > (Real)0.0031308 ? power : value * (Real)12.92);
}

ACCEL_FUNCTION void
LinearToRelative(Real * c)
{
  SetColor(c,
           Combine(c, 0.412453 / WHITE_X, 0.357580 / WHITE_X, 0.180423 / WHITE_X),
           Combine(c, 0.212671, 0.715160, 0.072169),
           Combine(c, 0.019334 / WHITE_Z, 0.119193 / WHITE_Z, 0.950227 / WHITE_Z));
}

ACCEL_FUNCTION void
RelativeToLinear(Real * c)
{
  SetColor(c,
           Combine(c, 3.2404813432005266 * WHITE_X, -1.5371515162713183, -0.4985363261688878 * WHITE_Z),
           Combine(c, -0.9692549499965682 * WHITE_X, 1.8759900014898907, 0.04155592655829284 * WHITE_Z),
           Combine(c, 0.05564663913517717 * WHITE_X, -0.20404133836651123, 1.0573110696453443 * WHITE_Z));
}

// The CIE's cube root with its linear foot, less 16/116, so that black is exactly 0.
ACCEL_FUNCTION Real
Compress(Real value)
{
  const Real root = Power(value, 1.0 / 3) - (Real)(16.0 / 116);
  return value > (Real)0.008856 ? root : value * (Real)7.787;
}

ACCEL_FUNCTION Real
Expand(Real value)
{
  // The cube as a polynomial in the value, which spares the rounding of the root.
  const Real cube = fma(fma(value + (Real)(3 * 16.0 / 116), value, (Real)(3 * 16.0 / 116 * 16 / 116)),
                        value,
                        (Real)(16.0 / 116 * 16 / 116 * 16 / 116));
  return value > (Real)(0.2068966 - 16.0 / 116) ? cube : value * (Real)(1 / 7.787);
}

ACCEL_FUNCTION void
RelativeToLab(Real * c)
{
  const Real y = Compress(c[1]);
  SetColor(c, 116 * y, 500 * (Compress(c[0]) - y), 200 * (y - Compress(c[2])));
}

ACCEL_FUNCTION void
LabToRelative(Real * c)
{
  const Real y = c[0] * (Real)(1.0 / 116);
  const Real z = fmax(Affine(c[2], -1.0 / 200, y), (Real)(-16.0 / 116));
  SetColor(c, Expand(Affine(c[1], 1.0 / 500, y)), Expand(y), Expand(z));
}

ACCEL_FUNCTION void
RelativeToLuv(Real * c)
{
  const Real lightness = c[1] > (Real)0.008856 ? 116 * Compress(c[1]) : c[1] * (Real)903.3;
  const Real share = Quotient(1, Combine(c, WHITE_X, 15, 3 * WHITE_Z));
  const Real u = Affine(c[0] * share, 4 * WHITE_X, -WHITE_U);
  const Real v = Affine(c[1] * share, 9, -WHITE_V);
  SetColor(c, lightness, 13 * lightness * u, 13 * lightness * v);
}

ACCEL_FUNCTION void
LuvToRelative(Real * c)
{
  const Real y = c[0] > (Real)7.999625 ? Expand(c[0] * (Real)(1.0 / 116)) : c[0] * (Real)(1 / 903.3);

  // X and Z as their differences from Y, which are small and free of cancellation near the white point.
  const Real scale = Quotient(y, Affine(c[0], 13 * WHITE_V, c[2]));
  const Real x = Affine(c[1], 2.25 / WHITE_X, -c[2]);
  const Real z = Affine(c[1], -0.75 / WHITE_Z, c[2] * (Real)(-5 / WHITE_Z - 1));
  SetColor(c, fma(x, scale, y), y, fma(z, scale, y));
}

// Hue and saturation do not depend on the channels' scale.
ACCEL_FUNCTION void
SrgbToHsv(Real * c)
{
  const Real value = fmax(fmax(c[0], c[1]), c[2]);
  const Real range = value - fmin(fmin(c[0], c[1]), c[2]);
  const Real sector = c[2] == value ? 4 : (c[1] == value ? 2 : (c[1] < c[2] ? 6 : 0));
  const Real rise = c[2] == value ? c[0] - c[1] : (c[1] == value ? c[2] - c[0] : c[1] - c[2]);
  SetColor(c, Quotient(fma(sector, range, rise), 6 * range), Quotient(range, value), value);
}

// `peak` is the hue, in sixths of a turn, at which the channel is brightest.
ACCEL_FUNCTION Real
HsvToChannel(const Real * c, Real peak)
{
  const Real distance = fabs(fma(c[0] - floor(c[0]), (Real)6, -peak));
  return c[2] * fma(-c[1], ClampToUnit(fmin(distance, 6 - distance) - 1), (Real)1);
}

ACCEL_FUNCTION void
SrgbToCmyk(Real * c)
{
  const Real value = fmax(fmax(c[0], c[1]), c[2]);
  SetColor(c, Quotient(value - c[0], value), Quotient(value - c[1], value), Quotient(value - c[2], value));
  c[3] = 1 - value;
}

// 0 for sRGB, 1 for linear RGB and 2 for relative XYZ.
ACCEL_FUNCTION Int32
TrunkNodeOf(Int32 space)
{
  return space >= SPACE_HSV ? 0 : min(space, 2);
}

ACCEL_FUNCTION void
BranchToTrunk(Real * c, Int32 space)
{
  switch (space)
  {
    case SPACE_XYZ:
      SetColor(c, c[0] * (Real)(1 / WHITE_X), c[1], c[2] * (Real)(1 / WHITE_Z));
      break;
    case SPACE_LAB:
      LabToRelative(c);
      break;
    case SPACE_LUV:
      LuvToRelative(c);
      break;
    case SPACE_HSV:
      SetColor(c, HsvToChannel(c, 0), HsvToChannel(c, 2), HsvToChannel(c, 4));
      break;
    case SPACE_CMYK:
      SetColor(c, (1 - c[0]) * (1 - c[3]), (1 - c[1]) * (1 - c[3]), (1 - c[2]) * (1 - c[3]));
      break;
    case SPACE_GRAY:
      SetColor(c, c[0], c[0], c[0]);
      break;
  }
}

ACCEL_FUNCTION void
TrunkToBranch(Real * c, Int32 space)
{
  switch (space)
  {
    case SPACE_XYZ:
      SetColor(c, c[0] * (Real)WHITE_X, c[1], c[2] * (Real)WHITE_Z);
      break;
    case SPACE_LAB:
      RelativeToLab(c);
      break;
    case SPACE_LUV:
      RelativeToLuv(c);
      break;
    case SPACE_HSV:
      SrgbToHsv(c);
      break;
    case SPACE_CMYK:
      SrgbToCmyk(c);
      break;
    case SPACE_GRAY:
      c[0] = Combine(c, 0.2125, 0.7154, 0.0721);
      break;
  }
}

// The spaces are constants, so only the steps on the path between them are compiled.
ACCEL_FUNCTION void
ConvertColor(Real * c, Int32 fromSpace, Int32 toSpace)
{
  if (fromSpace == toSpace)
  {
    return;
  }
  const Int32 from = TrunkNodeOf(fromSpace);
  const Int32 to = TrunkNodeOf(toSpace);
  BranchToTrunk(c, fromSpace);
  if (from == 0 && to > 0)
  {
    SetColor(c, RemoveGamma(c[0]), RemoveGamma(c[1]), RemoveGamma(c[2]));
  }
  if (from < 2 && to == 2)
  {
    LinearToRelative(c);
  }
  if (from == 2 && to < 2)
  {
    RelativeToLinear(c);
  }
  if (from > 0 && to == 0)
  {
    SetColor(c, ApplyGamma(c[0]), ApplyGamma(c[1]), ApplyGamma(c[2]));
  }
  TrunkToBranch(c, toSpace);
}
