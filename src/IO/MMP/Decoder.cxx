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
#include "IO/MMP/Decoder.h"

#include "IO/MMP/LosslessCoder.h"
#include "IO/MMP/LossyCoder.h"
#include "IO/MMP/Smoother.h"
#include "IO/MMP/Tones.h"

namespace itk::accel::mmp
{

void
Decode(const Header & header, const Bytes & file, void * samples)
{
  const UInt8 * const payload = FindPayload(header, file);
  RangeDecoder        decoder(payload, payload + header.payloadBytes);
  const Raster        image(header, samples);
  Tones               tones(header);
  if (header.isLossy)
  {
    LossyCoder      coder(header, image);
    BlockTask       task{};
    const BlockPlan ignored{};
    while (coder.BeginWave())
    {
      for (const Block & block : coder.GetWave())
      {
        coder.Describe(block, task);
        coder.Code(decoder, block, task, ignored, false);
      }
    }
    Smoother smoother(header);
    smoother.Code(decoder);
    smoother.Apply(image);
  }
  else
  {
    tones.CodePalette(decoder, {});
    DecodeExactly(decoder, image, tones.GetHighest());
  }
  decoder.Finish();
  tones.Restore(image);
}

} // namespace itk::accel::mmp
