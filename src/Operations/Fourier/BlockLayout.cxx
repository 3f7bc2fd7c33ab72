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
#include "Operations/Fourier/BlockLayout.h"

#include "Operations/Common/Counts.h"
#include "Operations/Common/Window.h"
#include "Runtime/Error.h"
#include "Runtime/Tuning.h"

#include <bit>
#include <cmath>

namespace itk::accel
{
namespace
{
constexpr std::int64_t Mebibyte = 1 << 20;

/** With longer lines, a work-group would hold too few for its accesses to coalesce. */
constexpr std::int64_t LongestFusedLine = 600;

/** The fused kernels count a block's numbers in 32 bits. */
constexpr std::uint64_t LargestFusedBytes = std::uint64_t{ 1 } << 34;

/** Lengths that the libraries transform quickly. A sparse list lets similar images share a plan. */
const std::vector<std::int64_t> &
QuickLengths()
{
  static const auto * const lengths = [] {
    auto * const list = new std::vector<std::int64_t>;
    for (const std::int64_t odd : { 1, 3, 5, 7, 9, 15, 25, 27, 35, 75 })
    {
      for (std::int64_t length = odd; length <= LongestDeviceAxis; length *= 2)
      {
        list->push_back(length);
      }
    }
    std::ranges::sort(*list);
    return list;
  }();
  return *lengths;
}

/** Fused kernels take half the library's time, but lose that on a kernel whose overlap fills much of their lines. */
bool
CanFuse(const Job & job, const ImageView & kernel, ScalarType precision)
{
  constexpr std::int64_t mostTapsAlongAxis = 129;
  constexpr std::int64_t mostTaps = std::int64_t{ 1 } << 26;
  const Extent &         size = kernel.buffered.size;
  return precision == ScalarType::Float32 && *std::ranges::max_element(size) <= mostTapsAlongAxis &&
         kernel.buffered.Pixels() <= mostTaps && Tuned("FusedFourier", job.UsesGpuShapes() ? 1 : 0) != 0;
}

class Chooser
{
public:
  Chooser(const Job & job, const Images & images, const ImageView & kernel, ScalarType precision, bool isFused)
    : m_Image(images.outputs.front().buffered.size)
    , m_Kernel(kernel.buffered.size)
    , m_IsCPU(!job.UsesGpuShapes())
    , m_IsFused(isFused)
    , m_NumberBytes(2 * SizeOf(precision))
    , m_KernelBytes(DevicePool::RoundedSize(kernel.Bytes()))
  {
    for (const ImageView * image : { &images.inputs.front(), &images.outputs.front() })
    {
      m_StagedPixelBytes += image->device ? 0 : image->PixelBytes();
    }
    for (unsigned int axis = 0; axis < WindowAxes; ++axis)
    {
      m_Top = m_Image[axis] > 1 ? axis : m_Top;
      m_Lengths[axis] = this->ListLengths(axis);
    }
  }

  /** Takes the longest lengths away, from the axis that has most to spare, until the best block fits. */
  Extent
  ChooseSize(std::size_t budgetBytes, std::size_t largestBufferBytes)
  {
    for (;;)
    {
      const Extent      size = this->FindQuickest();
      const std::size_t needed = this->GetNeededBytes(size);
      if (needed <= budgetBytes && this->GetBlockBytes(size) <= largestBufferBytes)
      {
        return size;
      }
      const auto spare = [&](unsigned int axis) {
        return static_cast<double>(size[axis]) / static_cast<double>(m_Lengths[axis].front());
      };
      std::array<unsigned int, WindowAxes> axes{ 3, 2, 1, 0 };
      const unsigned int axis = *std::ranges::max_element(axes, [&](auto a, auto b) { return spare(a) < spare(b); });
      if (size[axis] == m_Lengths[axis].front())
      {
        accelThrowAs(DeviceMemoryError,
                     Text("A kernel of this size needs ", needed, " bytes of device memory, with buffers of "),
                     Text(this->GetBlockBytes(size), ". ", budgetBytes, " are available, in buffers of at most "),
                     Text(largestBufferBytes, ". Raise ITK_ACCEL_MEMORY_LIMIT, or free memory on the device."));
      }
      m_Lengths[axis].erase(std::ranges::find(m_Lengths[axis], size[axis]), m_Lengths[axis].end());
    }
  }

  BlockLayout
  Arrange(const Extent & size, std::size_t budgetBytes, std::size_t largestBufferBytes) const
  {
    // Rounds that wait for the bus are short, so that the two overlap. A CPU's stay in its cache, and report progress.
    const auto         blockBytes = static_cast<std::int64_t>(this->GetBlockBytes(size));
    const std::int64_t allBytes = this->CountBlocks(size) * blockBytes / 2;
    std::int64_t       roundBytes = 512 * Mebibyte;
    if (m_IsCPU)
    {
      roundBytes = std::min(allBytes / 4, 8 * Mebibyte);
    }
    else if (m_StagedPixelBytes > 0)
    {
      roundBytes = std::clamp(allBytes / 16, 4 * Mebibyte, roundBytes / 2);
    }
    roundBytes = std::min<std::int64_t>(Tuned("RoundKiB", static_cast<int>(roundBytes / 1024)) * std::int64_t{ 1024 },
                                        std::min(budgetBytes / 8, largestBufferBytes / 2));
    const std::size_t  spareBytes = budgetBytes - this->GetNeededBytes(size);
    const std::int64_t mostPairs =
      std::clamp<std::int64_t>(roundBytes / blockBytes, 1, 1 + spareBytes / 4 / blockBytes);

    const std::int64_t layers = this->CountAlong(m_Top, size[m_Top]);
    const std::int64_t layerBlocks = this->CountBlocks(size) / layers;
    const std::int64_t layersPerRound = EvenShare(layers, 2 * mostPairs / layerBlocks);

    BlockLayout layout{ size, EvenShare(DivideRoundingUp(layersPerRound * layerBlocks, 2), mostPairs), {}, m_IsFused };
    for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
    {
      layout.granule[axis] = (size[axis] - m_Kernel[axis] + 1) * (axis == m_Top ? layersPerRound : 1);
    }
    return layout;
  }

private:
  /** From the shortest that is not mostly overlap to the first that takes the whole axis. */
  std::vector<std::int64_t>
  ListLengths(unsigned int axis) const
  {
    if (const int forced = Tuned(std::array{ "BlockX", "BlockY", "BlockZ", "BlockT" }[axis], 0); forced != 0)
    {
      return { forced };
    }
    if (axis > 0 && m_Kernel[axis] == 1)
    {
      return { 1 };
    }
    const std::int64_t overlap = m_Kernel[axis] - 1;
    const std::int64_t whole = m_Image[axis] + overlap;
    const std::int64_t least = std::min(overlap + DivideRoundingUp(m_Kernel[axis], 3), whole);
    const auto &       all = QuickLengths();
    const auto         begin = std::ranges::lower_bound(all, least);
    if (begin == all.end())
    {
      accelThrow("The kernel has ", m_Kernel[axis], " pixels along an axis, which is too long for a device.");
    }

    // The next power of two may be quicker, and lengths far beyond the overlap gain nothing.
    const std::int64_t most =
      std::min(whole + whole / 3, m_IsFused ? LongestFusedLine : std::max<std::int64_t>(32 * overlap, 4096));
    return { begin, std::max(begin + 1, std::upper_bound(begin, all.end(), most)) };
  }

  std::int64_t
  CountAlong(unsigned int axis, std::int64_t length) const
  {
    return DivideRoundingUp(m_Image[axis], length - m_Kernel[axis] + 1);
  }

  std::int64_t
  CountBlocks(const Extent & size) const
  {
    std::int64_t blocks = 1;
    for (unsigned int axis = 0; axis < WindowAxes; ++axis)
    {
      blocks *= this->CountAlong(axis, size[axis]);
    }
    return blocks;
  }

  std::size_t
  GetBlockBytes(const Extent & size) const
  {
    return DevicePool::RoundedSize(Box{ {}, size }.Pixels() * m_NumberBytes);
  }

  /** The kernel, its spectrum, a pair of blocks, any library's scratch, and two tiles of a block each. */
  std::size_t
  GetNeededBytes(const Extent & size) const
  {
    constexpr std::size_t tableBytes = 2048;
    const std::size_t     tileBytes = Box{ {}, size }.Pixels() * m_StagedPixelBytes;
    return m_KernelBytes + (m_IsFused ? 2 : 3) * this->GetBlockBytes(size) + 2 * (tileBytes + tileBytes / 16) +
           tableBytes;
  }

  /** The time of a transform along an axis, in passes over the memory. */
  double
  GetPasses(unsigned int axis, std::int64_t length) const
  {
    if (length == 1)
    {
      return 0.0;
    }
    const double doublings = std::log2(static_cast<double>(length));
    const double unevenness = std::has_single_bit(static_cast<std::uint64_t>(length)) ? 1.0 : 1.3;
    if (m_IsCPU)
    {
      return unevenness * doublings / 3;
    }
    if (m_IsFused)
    {
      return (unevenness + 1) / 2 + doublings / 50;
    }
    const std::int64_t longestInOnePass = (axis == 0 ? 32768 : 8192) / m_NumberBytes;
    return unevenness * (length > longestInOnePass ? 2.0 : 1.0) + doublings / 50;
  }

  /** In bytes of device memory that the time would move. */
  double
  GetCost(const Extent & size) const
  {
    // Gathering, multiplying and scattering are slow on short rows. Fused, they are free, as is one of the transforms.
    double passes = (m_IsFused ? -0.7 : 2.5) + 64.0 / static_cast<double>(size[0]);
    for (unsigned int axis = 0; axis < WindowAxes; ++axis)
    {
      passes += 2 * this->GetPasses(axis, size[axis]);
    }
    const auto   pairs = static_cast<double>(DivideRoundingUp(this->CountBlocks(size), 2));
    const double kernels = static_cast<double>(Box{ {}, size }.Pixels() * m_NumberBytes) * (2 * pairs * passes + 1);

    // The bus hides the kernels, but the first layer's upload and the last one's download overlap nothing.
    constexpr double busSlowness = 40.0;
    const double     bus = busSlowness * static_cast<double>(Box{ {}, m_Image }.Pixels() * m_StagedPixelBytes);
    const double     layer = std::min(1.0, static_cast<double>(size[m_Top]) / static_cast<double>(m_Image[m_Top]));
    return std::max(kernels, bus) + std::min(kernels, bus) / 4 + bus * layer;
  }

  /** Improves one axis at a time, since the axes hardly interact. */
  Extent
  FindQuickest() const
  {
    Extent best = Box{}.size;
    std::transform(
      m_Lengths.begin(), m_Lengths.end(), best.begin(), [](const auto & lengths) { return lengths.back(); });
    double bestCost = this->GetCost(best);
    for (unsigned int step = 0; step < 2 * WindowAxes; ++step)
    {
      const unsigned int axis = WindowAxes - 1 - step % WindowAxes;
      Extent             size = best;
      for (const std::int64_t length : m_Lengths[axis])
      {
        size[axis] = length;
        if (const double cost = this->GetCost(size); cost < bestCost)
        {
          best = size;
          bestCost = cost;
        }
      }
    }
    return best;
  }

  Extent      m_Image;
  Extent      m_Kernel;
  bool        m_IsCPU;
  bool        m_IsFused;
  std::size_t m_NumberBytes;
  std::size_t m_KernelBytes;

  /** Of the input and the output together, as far as they cross the bus. */
  std::size_t m_StagedPixelBytes{ 0 };

  /** The axis along which slabs follow each other. */
  unsigned int m_Top{ 0 };

  std::array<std::vector<std::int64_t>, WindowAxes> m_Lengths;
};
} // namespace

BlockLayout
ChooseBlockLayout(const Job &       job,
                  const Images &    images,
                  const ImageView & kernel,
                  ScalarType        precision,
                  std::size_t       budgetBytes)
{
  const bool        isFused = CanFuse(job, kernel, precision);
  const std::size_t largestBufferBytes =
    std::min<std::uint64_t>(job.GetProperties().maximumAllocationBytes, isFused ? LargestFusedBytes : ~0ULL);
  Chooser chooser(job, images, kernel, precision, isFused);
  return chooser.Arrange(chooser.ChooseSize(budgetBytes, largestBufferBytes), budgetBytes, largestBufferBytes);
}

} // namespace itk::accel
