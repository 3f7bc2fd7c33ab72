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
// Boundary conditions. The numbers are those of the host's BoundaryKind.

#define BOUNDARY_REPLICATE 0
#define BOUNDARY_CONSTANT 1
#define BOUNDARY_PERIODIC 2

ACCEL_FUNCTION Int32
Modulo(Int32 value, Int32 period)
{
  const Int32 remainder = value % period;
  return remainder < 0 ? remainder + period : remainder;
}

// The coordinate to read in place of any other. Under a constant boundary it is only safe to read.
ACCEL_FUNCTION Int32
MapCoordinate(Int32 coordinate, Int32 size, Int32 boundary)
{
  return boundary == BOUNDARY_PERIODIC ? Modulo(coordinate, size) : min(max(coordinate, 0), size - 1);
}

ACCEL_FUNCTION bool
TakesConstant(Int32 coordinate, Int32 size, Int32 boundary)
{
  return boundary == BOUNDARY_CONSTANT && (UInt32)coordinate >= (UInt32)size;
}
