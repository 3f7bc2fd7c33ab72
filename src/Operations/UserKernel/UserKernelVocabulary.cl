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
// The names that a user's function sees.
//
// CUDA and OpenCL disagree on calls with mixed argument types, such as pow(in0, 2) or fmax(in0, 0.5). Here each
// function takes and returns Real on both.

#define Index(axis) (accelContext->geometry->index[axis] + accelContext->place[axis])
#define Radius(axis) AccelRadius(axis)

#define ACCEL_UNARY(name)                  \
  ACCEL_FUNCTION Real Accel_##name(Real a) \
  {                                        \
    return name(a);                        \
  }
#define ACCEL_BINARY(name)                         \
  ACCEL_FUNCTION Real Accel_##name(Real a, Real b) \
  {                                                \
    return name(a, b);                             \
  }

ACCEL_UNARY(sqrt)
#undef sqrt
#define sqrt Accel_sqrt
ACCEL_UNARY(rsqrt)
#undef rsqrt
#define rsqrt Accel_rsqrt
ACCEL_UNARY(cbrt)
#undef cbrt
#define cbrt Accel_cbrt
ACCEL_UNARY(exp)
#undef exp
#define exp Accel_exp
ACCEL_UNARY(exp2)
#undef exp2
#define exp2 Accel_exp2
ACCEL_UNARY(log)
#undef log
#define log Accel_log
ACCEL_UNARY(log2)
#undef log2
#define log2 Accel_log2
ACCEL_UNARY(log10)
#undef log10
#define log10 Accel_log10
ACCEL_UNARY(sin)
#undef sin
#define sin Accel_sin
ACCEL_UNARY(cos)
#undef cos
#define cos Accel_cos
ACCEL_UNARY(tan)
#undef tan
#define tan Accel_tan
ACCEL_UNARY(asin)
#undef asin
#define asin Accel_asin
ACCEL_UNARY(acos)
#undef acos
#define acos Accel_acos
ACCEL_UNARY(atan)
#undef atan
#define atan Accel_atan
ACCEL_UNARY(sinh)
#undef sinh
#define sinh Accel_sinh
ACCEL_UNARY(cosh)
#undef cosh
#define cosh Accel_cosh
ACCEL_UNARY(tanh)
#undef tanh
#define tanh Accel_tanh
ACCEL_UNARY(erf)
#undef erf
#define erf Accel_erf
ACCEL_UNARY(floor)
#undef floor
#define floor Accel_floor
ACCEL_UNARY(ceil)
#undef ceil
#define ceil Accel_ceil
ACCEL_UNARY(round)
#undef round
#define round Accel_round
ACCEL_UNARY(trunc)
#undef trunc
#define trunc Accel_trunc
ACCEL_UNARY(fabs)
#undef fabs
#define fabs Accel_fabs

ACCEL_BINARY(pow)
#undef pow
#define pow Accel_pow
ACCEL_BINARY(atan2)
#undef atan2
#define atan2 Accel_atan2
ACCEL_BINARY(hypot)
#undef hypot
#define hypot Accel_hypot
ACCEL_BINARY(fmod)
#undef fmod
#define fmod Accel_fmod
ACCEL_BINARY(fmin)
#undef fmin
#define fmin Accel_fmin
ACCEL_BINARY(fmax)
#undef fmax
#define fmax Accel_fmax
ACCEL_BINARY(copysign)
#undef copysign
#define copysign Accel_copysign

// These keep the type of their arguments, so that they also serve for offsets.
#undef min
#define min(a, b) ((b) < (a) ? (b) : (a))
#undef max
#define max(a, b) ((a) < (b) ? (b) : (a))
#undef clamp
#define clamp(value, low, high) min(max(value, low), high)
#undef abs
#define abs(a) ((a) < 0 ? -(a) : (a))

#ifndef INFINITY
#  define INFINITY __int_as_float(0x7F800000)
#  define NAN __int_as_float(0x7FFFFFFF)
#endif
#ifndef M_PI
#  define M_PI 3.14159265358979323846
#endif
