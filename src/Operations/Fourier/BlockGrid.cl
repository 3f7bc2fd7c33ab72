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
// How overlap-save covers a window with blocks. The host includes this file too.

typedef struct // NOLINT(modernize-use-using)
{
  // A block's length. The first `overlap` places give no output, and `lead` places lie before its first output pixel.
  Int32 size[4];
  Int32 overlap[4];
  Int32 lead[4];

  // The blocks along each axis, which are numbered with x fastest, and those that this launch covers.
  Int32 count[4];
  Int32 first;
  Int32 end;
} BlockGrid;
