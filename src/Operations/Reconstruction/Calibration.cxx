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
#include "Operations/Reconstruction/Calibration.h"

#include "Operations/Common/Window.h"
#include "Operations/Reconstruction/Sampling.h"
#include "Runtime/Error.h"
#include "Runtime/HostRegion.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace itk::accel::mri
{
namespace
{
/** With fewer samples along an axis, the maps would be too coarse to unfold anything. */
constexpr Int64 SmallestRegion = 8;

/** A box of one frame of k-space, wherever that is. */
std::vector<Complex>
Read(Job & job, const ImageView & kspace, const Box & box)
{
  std::vector<Complex> samples(box.Pixels());
  const std::size_t    bytes = samples.size() * sizeof(Complex);
  if (kspace.device)
  {
    const DeviceMemoryPointer buffer = job.GetContext().GetPool().Acquire(bytes);
    const Grid                grid = GridOf(box.size, 3);
    job.Await(*buffer);
    LaunchOverPixels(
      job, GetSamplingProgram(), "GatherBox", grid, box.size[3], kspace.device, WindowOf(kspace, box), buffer, grid);
    job.Download(samples.data(), *buffer, bytes);
  }
  else
  {
    HostRegion(kspace, box).ForEachRun(0, bytes, [&](const std::byte * from, std::size_t offset, std::size_t count) {
      std::memcpy(reinterpret_cast<std::byte *>(samples.data()) + offset, from, count);
    });
  }
  return samples;
}

/** Calls visit(index) for a box's places along the spatial axes, x fastest. */
template <typename TVisit>
void
ForEachPlace(const Box & box, unsigned int axes, const TVisit & visit)
{
  const Grid grid = GridOf(box.size, axes);
  Extent     index = box.index;
  for (Int32 z = 0; z < grid.size[2]; ++z)
  {
    for (Int32 y = 0; y < grid.size[1]; ++y)
    {
      for (Int32 x = 0; x < grid.size[0]; ++x)
      {
        index[0] = box.index[0] + x;
        index[1] = box.index[1] + y;
        index[2] = box.index[2] + z;
        visit(index);
      }
    }
  }
}

/** The mean of the frames of a box, each over the places where it was sampled. */
class Average
{
public:
  Average(Job & job, const Scan & scan, const Box & box)
    : m_Scan(scan)
    , m_Places(GridOf(box.size, scan.coilAxis).volume)
    , m_Sums(m_Places * scan.coils)
    , m_Counts(m_Places)
  {
    m_Layout.buffered = box;
    m_Layout.buffered.size[scan.frameAxis] = 1;
    for (Box frame = m_Layout.buffered; frame.index[scan.frameAxis] < box.End(scan.frameAxis);
         ++frame.index[scan.frameAxis])
    {
      this->Add(Read(job, scan.kspace, frame), frame);
    }
  }

  bool
  IsSampled(const Box & part) const
  {
    bool isSampled = true;
    ForEachPlace(
      part, m_Scan.coilAxis, [&](const Extent & index) { isSampled &= m_Counts[m_Layout.Offset(index)] > 0; });
    return isSampled;
  }

  bool
  IsZero() const
  {
    return std::ranges::all_of(m_Sums, [](const std::complex<double> & sum) { return sum == 0.0; });
  }

  std::vector<std::complex<double>>
  Extract(const Box & part) const
  {
    std::vector<std::complex<double>> means;
    for (Int32 coil = 0; coil < m_Scan.coils; ++coil)
    {
      ForEachPlace(part, m_Scan.coilAxis, [&](const Extent & index) {
        const Int64 place = m_Layout.Offset(index);
        means.push_back(m_Sums[coil * m_Places + place] / static_cast<double>(m_Counts[place]));
      });
    }
    return means;
  }

  const Box &
  GetFirstFrame() const
  {
    return m_Layout.buffered;
  }

private:
  void
  Add(const std::vector<Complex> & samples, const Box & frame)
  {
    Int64 next = 0;
    ForEachPlace(frame, m_Scan.coilAxis, [&](const Extent & index) {
      const Int64 place = next++;
      bool        isSampled = false;
      if (const auto & mask = m_Scan.mask)
      {
        isSampled =
          static_cast<const std::uint8_t *>(mask->host)[mask->Offset(m_Scan.PartOf(*mask, { index }).index)] != 0;
      }
      for (Int32 coil = 0; coil < m_Scan.coils && !m_Scan.mask && !isSampled; ++coil)
      {
        isSampled = samples[coil * m_Places + place] != Complex();
      }
      m_Counts[place] += isSampled;
      for (Int32 coil = 0; coil < m_Scan.coils && isSampled; ++coil)
      {
        const Complex sample = samples[coil * m_Places + place];
        if (!std::isfinite(sample.real()) || !std::isfinite(sample.imag()))
        {
          accelThrow(KSpaceIsNotFinite);
        }
        m_Sums[coil * m_Places + place] += sample;
      }
    });
  }

  const Scan &                      m_Scan;
  ImageView                         m_Layout;
  Int64                             m_Places;
  std::vector<std::complex<double>> m_Sums;
  std::vector<Int32>                m_Counts;
};

/** Grows a box from the centre, a face at a time, for as long as all of it was sampled. */
Box
GrowRegion(const Average & average, const Box & whole, unsigned int axes)
{
  const Box & bounds = average.GetFirstFrame();
  Box         region = bounds;
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    region.index[axis] = whole.index[axis] + whole.size[axis] / 2;
    region.size[axis] = 1;
  }
  for (bool hasGrown = average.IsSampled(region); std::exchange(hasGrown, false);)
  {
    for (unsigned int side = 0; side < 2 * axes; ++side)
    {
      const unsigned int axis = side / 2;
      Box                face = region;
      face.index[axis] = side % 2 == 0 ? region.index[axis] - 1 : region.End(axis);
      face.size[axis] = 1;
      if (face.index[axis] >= bounds.index[axis] && face.index[axis] < bounds.End(axis) && average.IsSampled(face))
      {
        region.index[axis] = std::min(region.index[axis], face.index[axis]);
        ++region.size[axis];
        hasGrown = true;
      }
    }
  }
  return region;
}

/** The leading eigenvector of the coils' covariance, by the power method from its strongest column. */
std::vector<Complex>
FindPrincipalCoil(const std::vector<Complex> & samples, Int32 coils)
{
  const std::size_t    places = samples.size() / coils;
  std::vector<Complex> covariance(coils * coils);
  Int32                strongest = 0;
  for (Int32 row = 0; row < coils; ++row)
  {
    for (Int32 column = 0; column <= row; ++column)
    {
      // std::complex's own product checks for infinities, and would be several times slower.
      float real = 0;
      float imaginary = 0;
      for (std::size_t place = 0; place < places; ++place)
      {
        const Complex a = samples[row * places + place];
        const Complex b = samples[column * places + place];
        real += a.real() * b.real() + a.imag() * b.imag();
        imaginary += a.imag() * b.real() - a.real() * b.imag();
      }
      covariance[column * coils + row] = { real, -imaginary };
      covariance[row * coils + column] = { real, imaginary };
    }
    strongest = covariance[row * (coils + 1)].real() > covariance[strongest * (coils + 1)].real() ? row : strongest;
  }

  std::vector<Complex> vector(coils);
  vector[strongest] = 1;
  for (int iteration = 0; iteration < 20; ++iteration)
  {
    std::vector<Complex> product(coils);
    float                norm = 0;
    for (Int32 row = 0; row < coils; ++row)
    {
      product[row] = std::inner_product(vector.begin(), vector.end(), covariance.begin() + row * coils, Complex());
      norm += std::norm(product[row]);
    }
    std::transform(product.begin(), product.end(), vector.begin(), [&](Complex z) { return z / std::sqrt(norm); });
  }
  return vector;
}

std::string
Describe(const Grid & grid, unsigned int axes)
{
  return Text(grid.size[0], 'x', grid.size[1], axes == 3 ? Text('x', grid.size[2]) : "");
}

bool
HasOnlyZeros(Job & job, const Scan & scan, const Box & slice)
{
  Extent imageSize = scan.SizeOfFrames(1);
  imageSize[scan.coilAxis] = 1;
  for (Int64 image = 0; image < CountParts(slice, imageSize); ++image)
  {
    const std::vector<Complex> samples = Read(job, scan.kspace, GetPart(slice, imageSize, image));
    if (std::ranges::any_of(samples, [](Complex sample) { return sample != Complex(); }))
    {
      return false;
    }
  }
  return true;
}

[[noreturn]] void
RefuseRegion(const Scan & scan, const Box & slice, const Grid & needed, const Grid & found)
{
  std::string place;
  for (unsigned int axis = scan.coilAxis + 1; axis < scan.kspace.dimension; ++axis)
  {
    place += slice.size[axis] < scan.kspace.whole.size[axis] ? Text(" at ", slice.index[axis], " on axis ", axis) : "";
  }
  const bool couldBeTimes = !scan.framesAreTimes && scan.region.size[scan.frameAxis] > 1;
  accelThrow("The k-space has no calibration region",
             place,
             ". Estimating coil maps needs ",
             Describe(needed, scan.coilAxis),
             " samples with signal and without gaps around the centre, and there are ",
             Describe(found, scan.coilAxis),
             ". Supply sensitivity maps",
             couldBeTimes ? ", or set TimeAxis if the frames fill the centre between them." : ".");
}

Calibration
ReadCalibration(Job & job, const Scan & scan, const Box & frames, unsigned int mostSize)
{
  if (scan.coils == 1)
  {
    // One sample gives a map of 1.
    return { GridOf({}, 0), { 1.0F }, { 1.0F } };
  }
  const Grid largest = GetLargestCalibration(scan.grid, mostSize);
  Box        middle = frames;
  for (unsigned int axis = 0; axis < scan.coilAxis; ++axis)
  {
    middle.index[axis] += frames.size[axis] / 2 - largest.size[axis] / 2;
    middle.size[axis] = largest.size[axis];
  }
  const Average average(job, scan, middle);
  if (average.IsZero() && HasOnlyZeros(job, scan, frames))
  {
    return {};
  }

  const Box   region = GrowRegion(average, frames, scan.coilAxis);
  Calibration calibration;
  calibration.grid = GridOf(region.size, scan.coilAxis);
  const auto least = [&](int axis) { return std::min<Int64>(SmallestRegion, (scan.grid.size[axis] + 1) / 2); };
  const Grid needed = GridOf({ least(0), least(1), least(2) }, 3);
  const bool isLargeEnough =
    average.IsSampled(region) && std::equal(needed.size, needed.size + 3, calibration.grid.size, std::less_equal());
  const auto means = isLargeEnough ? average.Extract(region) : std::vector<std::complex<double>>();

  double largestPart = 0;
  for (const std::complex<double> & mean : means)
  {
    largestPart = std::max({ largestPart, std::abs(mean.real()), std::abs(mean.imag()) });
  }
  if (largestPart == 0)
  {
    RefuseRegion(scan, frames, needed, average.IsZero() ? Grid{} : calibration.grid);
  }
  for (const std::complex<double> & mean : means)
  {
    calibration.samples.emplace_back(mean / largestPart);
  }
  calibration.principal = FindPrincipalCoil(calibration.samples, scan.coils);
  return calibration;
}
} // namespace

Grid
GetLargestCalibration(const Grid & grid, unsigned int mostSize)
{
  const auto limit = [&](Int32 length) { return std::min<Int64>(length, mostSize); };
  return GridOf({ limit(grid.size[0]), limit(grid.size[1]), limit(grid.size[2]) }, 3);
}

Calibrations
ReadCalibrations(Job & job, const Scan & scan, unsigned int mostSize)
{
  Calibrations calibrations;
  for (Int64 number = 0; number < CountParts(scan.region, scan.SizeOfSlice()); ++number)
  {
    const Box slice = GetPart(scan.region, scan.SizeOfSlice(), number);
    calibrations[slice.index] = ReadCalibration(job, scan, slice, mostSize);
    job.ReportProgress(0.0F);
  }
  return calibrations;
}

} // namespace itk::accel::mri
