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
#ifndef AccelQuantizer_h
#define AccelQuantizer_h

#include "Operations/Cooccurrence/PairPlan.h"

#include <variant>

namespace itk::accel
{

/** Turns the values of an image into bins. A copy can serve another device. */
class Quantizer
{
public:
  /** Reads the whole input if the settings leave the range to it. */
  Quantizer(Job & job, const CooccurrenceSettings & settings, const ImageView & input);

  void
  Prepare(Job & job);

  /** Fills the buffer of a plan for a box of pixels, from one channel.
   * \param inputs The image and any mask, on the device. */
  void
  Launch(Job &                          job,
         const std::vector<ImageView> & inputs,
         unsigned int                   channel,
         const Box &                    box,
         const PairPlan &               plan,
         const DeviceMemoryPointer &    bins) const;

private:
  ProgramSource
  MakeProgram(const Job & job) const;

  ScalarType m_Type;
  bool       m_ToGray;
  Int32      m_Bins;

  /** For each channel the first value of each bin, and the last value of all, in the type that kernels compare in. */
  std::variant<std::vector<float>, std::vector<double>> m_Edges;
  DeviceMemoryPointer                                   m_EdgesOnDevice;
};

/** Stands in for the output of a local operation whose kernels only add to some memory, while it goes through a box. */
ImageView
StandInOutput(const Box & box, unsigned int dimension, const DeviceMemoryPointer & memory);

} // namespace itk::accel

#endif
