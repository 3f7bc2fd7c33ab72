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
// From a pattern of POINTS bits to its code under a METHOD, with scikit-image's numbering.

#include "Bits.cl"

// The numbers are those of the host's Method.
#define METHOD_DEFAULT 0
#define METHOD_ROTATION_INVARIANT 1
#define METHOD_UNIFORM 2
#define METHOD_NON_ROTATION_INVARIANT_UNIFORM 3
#define METHOD_VARIANCE 4

ACCEL_FUNCTION UInt32
RotatePattern(UInt32 pattern, Int32 count)
{
  return (pattern << count | pattern >> (POINTS - count)) & (0xFFFFFFFFU >> (32 - POINTS));
}

ACCEL_FUNCTION UInt32
CodeOf(UInt32 pattern)
{
  // A uniform pattern has at most one run of ones around the circle.
  const UInt32 runStarts = pattern & ~RotatePattern(pattern, 1);
  const bool   isUniform = (runStarts & (runStarts - 1)) == 0;
  const Int32  ones = CountOnes(pattern);

  if (METHOD == METHOD_UNIFORM)
  {
    return isUniform ? ones : POINTS + 1;
  }
  if (METHOD == METHOD_NON_ROTATION_INVARIANT_UNIFORM)
  {
    const Int32 start = 31 - CountLeadingZeros(runStarts);
    const Int32 code = ones == 0 ? 0 : 1 + (ones - 1) * POINTS + (start > 0 ? POINTS - start : 0);
    return isUniform ? code : POINTS * (POINTS - 1) + 2;
  }
  UInt32 code = pattern;
  ACCEL_UNROLL
  for (Int32 count = 1; count < (METHOD == METHOD_ROTATION_INVARIANT ? POINTS : 0); ++count)
  {
    code = min(code, RotatePattern(pattern, count));
  }
  return code;
}
