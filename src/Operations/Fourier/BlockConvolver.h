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
#ifndef AccelBlockConvolver_h
#define AccelBlockConvolver_h

#include "Operations/Common/Window.h"
#include "Operations/Fourier/BlockLayout.h"
#include "itkAccelFFTOperation.h"

namespace itk::accel
{

#include "Operations/Fourier/BlockGrid.cl"

/** The kernels of one round of overlap-save. A slab's first scratch buffer holds the round's blocks. */
class BlockConvolver : public Resource
{
public:
  BlockConvolver(const FFTConvolutionSettings & settings, const BlockLayout & layout, ScalarType outputType)
    : m_Settings(settings)
    , m_Layout(layout)
    , m_OutputType(outputType)
  {}

  /** The bytes of a slab's second scratch buffer. */
  virtual std::size_t
  GetScratchBytes() const
  {
    return 0;
  }

  /** Leaves the spectra of the grid's blocks in the scratch. It ignores the slab's output. */
  virtual void
  Transform(Job & job, const Slab & slab, const BlockGrid & grid) = 0;

  /** Computes the output of the grid's blocks. */
  virtual void
  Convolve(Job & job, const Slab & slab, const BlockGrid & grid, const DeviceMemoryPointer & spectrum) = 0;

protected:
  static Int32
  CountPairs(const BlockGrid & grid)
  {
    return (grid.end - grid.first + 1) / 2;
  }

  /** The macros of BlockInput.cl and BlockOutput.cl. Those of an image that a kernel does not touch are fixed, so
   * that filters share its program. */
  ProgramSource
  DefineImages(ProgramSource source, const ImageView & input, bool reads, bool writes) const
  {
    source.Define("InputType", reads ? input.type : ScalarType::Float32)
      .Define("BOUNDARY", reads ? static_cast<std::int64_t>(m_Settings.boundary.kind) : 0)
      .Define("OutputType", writes ? m_OutputType : ScalarType::Float32)
      .Define("ROUNDS", writes && !IsFloatingPoint(m_OutputType))
      .Define("Real", m_Settings.precision)
      .Define("DIMENSION", input.dimension);
    return source;
  }

  double
  GetOutsideValue() const
  {
    return m_Settings.boundary.constant.empty() ? 0.0 : m_Settings.boundary.constant.front();
  }

  /** The spectrum's factor, which also normalises the transforms. */
  double
  GetScale() const
  {
    return m_Settings.scale / static_cast<double>(m_Layout.Numbers());
  }

  const FFTConvolutionSettings & m_Settings;
  const BlockLayout              m_Layout;
  const ScalarType               m_OutputType;
};

/** Plans the library's transform, which may wait. */
std::unique_ptr<BlockConvolver>
MakeLibraryConvolver(Job & job, const FFTConvolutionSettings & settings, const BlockLayout & layout, ScalarType output);

std::unique_ptr<BlockConvolver>
MakeFusedConvolver(const FFTConvolutionSettings & settings, const BlockLayout & layout, ScalarType output);

} // namespace itk::accel

#endif
