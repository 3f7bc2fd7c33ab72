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
// Functions that trade the last bits and the denormal numbers for speed.

// For a positive base. Where the base and the result are near 1, the relative error is a few times 1e-7.
ACCEL_FUNCTION Float32
FastPowerFloat32(Float32 base, Float32 exponent)
{
#ifdef ACCEL_PTX
  Float32 logarithm;
  Float32 power;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(logarithm) : "f"(base));
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent * logarithm));
  return power;
#else
  // The libraries of CPU drivers take several times as long as these two series.
  const Int32   octave = (as_int(base) - as_int(M_SQRT1_2_F)) >> 23;
  const Float32 mantissa = as_float(as_uint(base) - ((UInt32)octave << 23));
  const Float32 s = (mantissa - 1) / (mantissa + 1);
  const Float32 t = s * s;
  const Float32 logarithm = 2 * M_LOG2E_F * (s + s * t * (1.0F / 3 + t * (1.0F / 5 + t * (1.0F / 7 + t * (1.0F / 9)))));

  const Float32 whole = clamp(rint(exponent * (octave + logarithm)), -127.0F, 128.0F);
  const Float32 x = M_LN2_F * (fma(exponent, (Float32)octave, -whole) + exponent * logarithm);
  const Float32 tail = 1.0F / 24 + x * (1.0F / 120 + x * (1.0F / 720 + x * (1.0F / 5040)));
  return (1 + x * (1 + x * (0.5F + x * (1.0F / 6 + x * tail)))) * as_float(((Int32)whole + 127) << 23);
#endif
}

#define FastPowerFloat64(base, exponent) exp2((exponent) * log2(base))
#define ACCEL_FAST_POWER(Type) ACCEL_JOIN(FastPower, Type)

// For a divisor that is neither tiny nor huge. A quotient that the type can hold is exact.
ACCEL_FUNCTION Float32
FastDivideFloat32(Float32 dividend, Float32 divisor)
{
#ifdef ACCEL_PTX
  Float32 reciprocal;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(divisor));
  const Float32 estimate = dividend * reciprocal;
  return fma(fma(-divisor, estimate, dividend), reciprocal, estimate);
#else
  return dividend / divisor;
#endif
}

#define FastDivideFloat64(dividend, divisor) ((dividend) / (divisor))
#define ACCEL_FAST_DIVIDE(Type) ACCEL_JOIN(FastDivide, Type)
