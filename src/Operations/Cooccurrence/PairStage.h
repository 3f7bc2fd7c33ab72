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
#ifndef AccelPairStage_h
#define AccelPairStage_h

#include "Operations/Cooccurrence/Quantizer.h"

namespace itk::accel
{

/** What the stages of one update share. */
struct Pairing
{
  Pairing(Job & job, const CooccurrenceSettings & allSettings, const Images & images);

  /** The offsets of one matrix. */
  Int32
  CountOffsetsEach() const
  {
    return static_cast<Int32>(offsets.size() / settings.CountMatrices());
  }

  const CooccurrenceSettings & settings;
  unsigned int                 channels;
  Quantizer                    quantizer;
  FeatureList                  features{};

  /** The settings' offsets. Pooled ones are sorted by their length along x. */
  std::vector<PairOffset> offsets;
};

/** A local operation that works on bins. It quantises its slabs piece by piece and channel by channel. */
class PairStage : public LocalOperation
{
public:
  Demands
  GetDemands(const Images & images) const final;

  Halo
  GetHalo() const final
  {
    return m_Halo;
  }

  void
  Prepare(Job & job, const Images & images) override;

  std::vector<std::size_t>
  GetScratchBytes(const Extent & slab, const Images & images) const final;

  void
  Launch(Job & job, const Slab & slab) final;

protected:
  /** One channel of a part of a slab. */
  struct Piece
  {
    Box          region;
    unsigned int channel;
    PairPlan     plan;

    const ImageView &           output;
    const DeviceMemoryPointer & bins;
    const DeviceMemoryPointer & perBin;
    const DeviceMemoryPointer & perPixel;
  };

  /** \param extent The size of a window or a block. */
  PairStage(const Pairing & pairing, const Halo & halo, const Extent & extent);

  virtual void
  LaunchPiece(Job & job, const Piece & piece) const = 0;

  /** Starts a program with the macros that all share. */
  ProgramSource
  MakeProgram(const char * file, int threads) const;

  /** Where a piece's channel goes in the output. */
  Window
  TargetOf(const Piece & piece) const;

  const Pairing &     m_Pairing;
  Halo                m_Halo;
  Extent              m_Extent;
  DeviceMemoryPointer m_Offsets;

  // A stage sets these where the defaults do not suit it.
  unsigned int m_FirstChannel{ 0 };
  unsigned int m_EndChannel;
  double       m_OperationsPerChannel{ 1 };
  std::size_t  m_ScratchBytesPerBin{ 0 };
  std::size_t  m_ScratchBytesPerPixel{ 0 };

private:
  /** The bytes of each of a piece's buffers, for a region of that size. */
  std::vector<std::size_t>
  CountBytes(const Extent & size) const;

  std::size_t
  CountLargestBuffer(const Extent & size) const;

  std::size_t
  GetMostBytes() const;

  Quantizer m_Quantizer;
};

} // namespace itk::accel

#endif
