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
  return exp2(exponent * log2(base));
#endif
}

#define FastPowerFloat64(base, exponent) exp2((exponent) * log2(base))
#define ACCEL_FAST_POWER(Type) ACCEL_JOIN(FastPower, Type)
