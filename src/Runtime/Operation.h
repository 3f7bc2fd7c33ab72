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
#ifndef AccelOperation_h
#define AccelOperation_h

#include "Runtime/Job.h"
#include "itkAccelHalo.h"

namespace itk::accel
{

/** An operation's inputs and outputs, each on the host or on the job's device. It fills all that an output buffers. */
struct Images
{
  std::vector<ImageView> inputs;
  std::vector<ImageView> outputs;
};

/** What the choice of a device needs to know. */
struct Demands
{
  bool needsDouble{ false };

  /** Multiply-adds, or steps of like cost, for each output pixel. */
  double operationsPerPixel{ 1.0 };

  /** A low estimate of ITK's time for one output pixel on one core. Only an operation with a fallback needs it. */
  double stockSecondsPerPixel{ 0.0 };

  /** Equal for two operations if the second would compile nothing new. */
  std::string variant;
};

/** What a filter asks of a device. Each family's public header has a function that makes one from plain parameters. */
class Accel_EXPORT Operation
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Operation);
  Operation() = default;
  virtual ~Operation() = default;

  /** The images have their types and regions here, and no memory yet. */
  virtual Demands
  GetDemands(const Images & images) const = 0;

  virtual void
  Run(Job & job, const Images & images) = 0;
};

/** A part of a local operation's output, with all that its kernels need on the device. */
struct Slab
{
  /** The output pixels to compute. */
  Box region;

  /** Each holds the region's footprint, or more. A kernel applies the boundary condition at the ends of `buffered`. */
  std::vector<ImageView> inputs;

  ImageView                        output;
  std::vector<DeviceMemoryPointer> scratch;
};

/** An operation whose one output depends on a halo around each pixel. Its Run() does all transfers and tiling.
 * Another operation can use one as a stage, by giving it images on the device. */
class Accel_EXPORT LocalOperation : public Operation
{
public:
  void
  Run(Job & job, const Images & images) final;

  /** Computes only a region of what the output buffers, and only on the job's own device. */
  void
  RunOver(Job & job, const Images & images, const Box & region);

  /** A new operation with the same parameters, for another device of a list. It runs on a thread of its own.
   * Without one, or if an image is on a device, the job's device works alone. */
  virtual std::unique_ptr<LocalOperation>
  Clone() const
  {
    return nullptr;
  }

  virtual Halo
  GetHalo() const = 0;

  /** Called once before the slabs, to put tables on the device. */
  virtual void
  Prepare(Job &, const Images &)
  {}

  /** The bytes of each scratch buffer that a slab of this size needs, wherever it lies. Called after Prepare(). */
  virtual std::vector<std::size_t>
  GetScratchBytes(const Extent &, const Images &) const
  {
    return {};
  }

  /** The block that the kernels compute whole. Slabs are multiples of it where they can be. Called after Prepare(). */
  virtual Extent
  GetGranule() const
  {
    return Box{}.size;
  }

  /** Launches the kernels for one slab. It neither waits nor allocates. */
  virtual void
  Launch(Job & job, const Slab & slab) = 0;

  /** Called once after the slabs, to collect what they have accumulated on the device. Clones take turns. */
  virtual void
  Conclude(Job &)
  {}
};

} // namespace itk::accel

#endif
