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
// What the reconstruction's kernels know of their data. The host includes this file too.

// Where consecutive frames lie in a buffer, in pixels. Frames that share their pixels have a stride of 0.
typedef struct // NOLINT(modernize-use-using)
{
  Int64 offset;
  Int64 stride;
} FrameLayout;

// One coil's image or k-space. In 2-D the third size is 1.
typedef struct // NOLINT(modernize-use-using)
{
  Int32 size[3];
  Int32 volume;
} Grid;

typedef struct // NOLINT(modernize-use-using)
{
  FrameLayout source;
  FrameLayout maps;
  FrameLayout mask;
  FrameLayout target;
  Grid        grid;

  // Each frame has `tiles` by `parts` work-groups: a tile is some lines, and a part some coils.
  UInt32 tiles;
  UInt32 parts;
  Int32  coils;
  Int32  coilsPerPart;

  // Whether the target holds sums over earlier coils.
  Int32 accumulates;
  float scale;
} PassGeometry;

// What the kernels found. Each field is 0 or 1.
typedef struct // NOLINT(modernize-use-using)
{
  UInt32 isNotFinite;
  UInt32 maskVaries[3];
} Findings;

// A problem is a frame, or a series of frames that temporal variation ties together.
typedef struct // NOLINT(modernize-use-using)
{
  Grid   grid;
  Int32  pixels;
  UInt32 groups;
  Int32  pixelsPerGroup;
  float  tikhonovWeight;
  float  spatialWeight;
  float  temporalWeight;
  float  squaredSmoothing;
  float  squaredTolerance;
} Problem;

// Norms are squared. The last two fields alternate by the iteration's parity, so that a kernel can read and renew them.
typedef struct // NOLINT(modernize-use-using)
{
  float outputScale;
  float operatorScale;
  float firstGradientNorm;
  float gradientNorm[2];
  Int32 steps[2];
} ProblemState;
