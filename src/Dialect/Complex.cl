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
// Complex numbers in single precision, with the real part in x and the imaginary part in y.

typedef float2 Complex;

ACCEL_FUNCTION Complex
MakeComplex(Float32 real, Float32 imaginary)
{
  Complex z;
  z.x = real;
  z.y = imaginary;
  return z;
}

#define ComplexZero() MakeComplex(0.0F, 0.0F)

ACCEL_FUNCTION Complex
Add(Complex a, Complex b)
{
  return MakeComplex(a.x + b.x, a.y + b.y);
}

ACCEL_FUNCTION Complex
Subtract(Complex a, Complex b)
{
  return MakeComplex(a.x - b.x, a.y - b.y);
}

ACCEL_FUNCTION Complex
Conjugate(Complex z)
{
  return MakeComplex(z.x, -z.y);
}

ACCEL_FUNCTION Complex
TimesMinusI(Complex z)
{
  return MakeComplex(z.y, -z.x);
}

ACCEL_FUNCTION Complex
Scale(Float32 factor, Complex z)
{
  return MakeComplex(factor * z.x, factor * z.y);
}

ACCEL_FUNCTION Complex
ScaleAdd(Float32 factor, Complex z, Complex sum)
{
  return MakeComplex(fma(factor, z.x, sum.x), fma(factor, z.y, sum.y));
}

ACCEL_FUNCTION Complex
Multiply(Complex a, Complex b)
{
  return MakeComplex(fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x));
}

ACCEL_FUNCTION Complex
MultiplyAdd(Complex a, Complex b, Complex sum)
{
  return MakeComplex(fma(a.x, b.x, fma(-a.y, b.y, sum.x)), fma(a.x, b.y, fma(a.y, b.x, sum.y)));
}

// The real part of conj(a) * b.
ACCEL_FUNCTION Float32
Dot(Complex a, Complex b)
{
  return fma(a.x, b.x, a.y * b.y);
}

ACCEL_FUNCTION Float32
Norm(Complex z)
{
  return Dot(z, z);
}

ACCEL_FUNCTION bool
IsFinite(Complex z)
{
  return isfinite(z.x) && isfinite(z.y);
}

// exp(2 pi i numerator / denominator). The fraction is reduced in integers, so no accuracy is lost.
ACCEL_FUNCTION Complex
Turn(Int32 numerator, Int32 denominator)
{
  const Int32   rest = numerator % denominator;
  const Int32   nearest = rest - 2 * rest / denominator * denominator;
  const Float32 halfTurns = (Float32)(2 * nearest) / (Float32)denominator;
#ifdef __CUDACC_RTC__
  return MakeComplex(cospif(halfTurns), sinpif(halfTurns));
#else
  return MakeComplex(cospi(halfTurns), sinpi(halfTurns));
#endif
}
