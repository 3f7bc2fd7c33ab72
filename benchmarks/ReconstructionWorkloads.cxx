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
// MRI. A size is x, y, the coils and the frames.

#include "FilterWorkload.h"
#include "Operations/Reconstruction/Encoding.h"
#include "PixelwiseSource.h"
#include "itkAccelCoilCombinationImageFilter.h"

namespace itk::accel::benchmark
{
namespace
{
using KSpace = Image<std::complex<float>, 4>;
using Pictures = Image<std::complex<float>, 3>;
using Line = std::vector<std::complex<double>>;

Line
NoiseLine(std::size_t length, std::uint64_t seed)
{
  Line line(length);
  for (std::size_t i = 0; i < length; ++i)
  {
    line[i] = std::polar(0.5 + Noise(seed << 20 | 2 * i), Math::twopi * Noise(seed << 20 | (2 * i + 1)));
  }
  return line;
}

/** Centred and unitary, by its definition. */
Line
Transform(const Line & line, int sign)
{
  const auto length = static_cast<std::int64_t>(line.size());
  Line       result(length);
  for (std::int64_t k = 0; k < length; ++k)
  {
    for (std::int64_t n = 0; n < length; ++n)
    {
      const std::int64_t product = (k - length / 2) * (n - length / 2);
      const double       turns = static_cast<double>(product) / length;
      result[k] += line[n] * std::polar(1 / std::sqrt(length), sign * Math::twopi * turns);
    }
  }
  return result;
}

/** Data that are a row times a column for each coil, so that their transforms are cheap to check. */
struct SeparableData
{
  SeparableData(const Size<4> & size, std::uint64_t seed)
    : frames(NoiseLine(size[3], seed))
  {
    for (std::uint64_t coil = 0; coil < size[2]; ++coil)
    {
      rows.push_back(NoiseLine(size[0], seed + 2 * coil + 1));
      columns.push_back(NoiseLine(size[1], seed + 2 * coil + 2));
    }
  }

  std::complex<double>
  operator()(const Index<4> & at) const
  {
    return rows[at[2]][at[0]] * columns[at[2]][at[1]] * frames[at[3]];
  }

  KSpace::Pointer
  ToImage() const
  {
    const auto source =
      PixelwiseSource<KSpace>::New(Size<4>{ rows[0].size(), columns[0].size(), rows.size(), frames.size() },
                                   [this](const Index<4> & at) { return std::complex<float>((*this)(at)); });
    source->Update();
    KSpace::Pointer image = source->GetOutput();
    image->DisconnectPipeline();
    return image;
  }

  Line              frames;
  std::vector<Line> rows;
  std::vector<Line> columns;
};

class CombinationWorkload : public Workload
{
public:
  using Filter = AccelCoilCombinationImageFilter<KSpace>;

  explicit CombinationWorkload(const Sizes & sizes)
    : m_Size(ToSize<4>(sizes))
    , m_Coils(m_Size, 0)
    , m_Maps(SeparableData({ m_Size[0], m_Size[1], m_Size[2], 1 }, 1000).ToImage())
    , m_Workload(
        m_Coils.ToImage(),
        [this](Filter * filter) {
          filter->SetCoilAxis(2);
          filter->SetSensitivityMaps(m_Importer ? m_Importer->GetOutput() : m_Maps.GetPointer());
        },
        PixelwiseSource<Pictures>::New(Size<3>{ m_Size[0], m_Size[1], m_Size[3] },
                                       [this](const Index<3> & at) { return this->Combine(at); }),
        1e-4)
  {
    for (auto * lines : { &m_Coils.rows, &m_Coils.columns })
    {
      std::transform(
        lines->begin(), lines->end(), lines->begin(), [](const Line & line) { return Transform(line, 1); });
    }
  }

  double
  Measure(const Request & request) override
  {
    m_Importer = nullptr;
    if (request.mode == "resident")
    {
      const auto exporter = AccelDeviceImageExport<KSpace>::New();
      exporter->SetDevice(request.device);
      exporter->SetInput(m_Maps);
      exporter->Update();
      m_Importer = AccelDeviceImageImport<KSpace>::New();
      m_Importer->SetRegion(m_Maps->GetLargestPossibleRegion());
      m_Importer->SetDeviceMemory(exporter->GetDeviceMemory().get(), nullptr, exporter->GetDeviceMemory());
    }
    return m_Workload.Measure(request);
  }

private:
  std::complex<float>
  Combine(const Index<3> & at) const
  {
    std::complex<double> sum;
    for (IndexValueType coil = 0; coil < static_cast<IndexValueType>(m_Size[2]); ++coil)
    {
      const std::complex<double> map = m_Maps->GetPixel({ at[0], at[1], coil, 0 });
      sum += std::conj(map) * m_Coils({ at[0], at[1], coil, at[2] });
    }
    return std::complex<float>(sum);
  }

  Size<4>                                 m_Size;
  SeparableData                           m_Coils;
  KSpace::Pointer                         m_Maps;
  AccelDeviceImageImport<KSpace>::Pointer m_Importer;
  FilterWorkload<Filter>                  m_Workload;
};

/** SENSE's normal operator with one line in three. It is always resident. */
class NormalWorkload : public Workload
{
public:
  /** \param varyingAxes 2 for what such a mask allows, or 3 for the work that any mask takes. */
  NormalWorkload(const Sizes & sizes, unsigned int varyingAxes)
    : m_Size(ToSize<4>(sizes))
    , m_VaryingAxes(varyingAxes)
    , m_Image({ m_Size[0], m_Size[1], 1, m_Size[3] }, 0)
    , m_Maps({ m_Size[0], m_Size[1], m_Size[2], 1 }, 1000)
  {}

  double
  Measure(const Request & request) override
  {
    DeviceContext &  context = FindDevice(request.device);
    Job              job(context, nullptr);
    const mri::Grid  grid = mri::GridOf(ToBox<4>(m_Size).size, 2);
    const auto       frames = static_cast<Int64>(m_Size[3]);
    mri::Reservation room;
    mri::Encoding    encoding(job, grid, m_Size[2], frames, mri::Encoding::GetBestScratchBytes(job), room);
    if (!room.Acquire(job))
    {
      throw std::runtime_error("The device has no room.");
    }

    std::vector<std::uint8_t> mask(grid.volume);
    for (std::size_t pixel = 0; pixel < mask.size(); ++pixel)
    {
      mask[pixel] = pixel / m_Size[0] % 3 == 0;
    }
    const mri::Frames image{ Upload(job, m_Image), { 0, grid.volume } };
    const mri::Frames result{ Upload(job, m_Image), image.layout };
    encoding.Bind({ frames, { Upload(job, m_Maps) }, { job.Upload(mask) }, m_VaryingAxes });

    const auto                       timed = context.GetDevice().CreateQueue(true);
    const double                     seconds = TimeOnDevice(*timed, [&] {
      encoding.Normal(image, result);
      timed->WaitFor(*job.GetLane().compute->Record());
    });
    std::vector<std::complex<float>> pixels(frames * grid.volume);
    job.Download(pixels.data(), *result.memory, pixels.size() * sizeof(pixels[0]));
    this->Check(pixels);
    return seconds;
  }

private:
  static DeviceMemoryPointer
  Upload(Job & job, const SeparableData & data)
  {
    const KSpace::Pointer image = data.ToImage();
    const auto * const    pixels = image->GetBufferPointer();
    return job.Upload(std::vector(pixels, pixels + image->GetBufferedRegion().GetNumberOfPixels()));
  }

  /** Checks every seventh pixel. */
  void
  Check(const std::vector<std::complex<float>> & pixels)
  {
    for (std::size_t coil = m_Aliased.size(); coil < m_Size[2]; ++coil)
    {
      Line column = m_Maps.columns[coil];
      std::transform(column.begin(), column.end(), m_Image.columns[0].begin(), column.begin(), std::multiplies());
      column = Transform(column, -1);
      for (std::size_t y = 0; y < column.size(); ++y)
      {
        column[y] *= y % 3 == 0 ? 1 : 0;
      }
      m_Aliased.push_back(Transform(column, 1));
    }
    for (std::size_t i = 0; i < pixels.size(); i += 7)
    {
      const std::size_t    x = i % m_Size[0];
      const std::size_t    y = i / m_Size[0] % m_Size[1];
      std::complex<double> sum;
      for (std::size_t coil = 0; coil < m_Size[2]; ++coil)
      {
        sum +=
          std::norm(m_Maps.rows[coil][x] * m_Maps.frames[0]) * std::conj(m_Maps.columns[coil][y]) * m_Aliased[coil][y];
      }
      sum *= m_Image.rows[0][x] * m_Image.frames[i / m_Size[0] / m_Size[1]];
      if (!(std::abs(sum - std::complex<double>(pixels[i])) <= 1e-4))
      {
        throw std::runtime_error("The output differs from the reference.");
      }
    }
  }

  Size<4>           m_Size;
  unsigned int      m_VaryingAxes;
  SeparableData     m_Image;
  SeparableData     m_Maps;
  std::vector<Line> m_Aliased;
};

const Registration combination("coil-combination",
                               [](const Sizes & sizes) { return std::make_unique<CombinationWorkload>(sizes); });
const Registration lines("normal-lines",
                         [](const Sizes & sizes) { return std::make_unique<NormalWorkload>(sizes, 2); });
const Registration points("normal-points",
                          [](const Sizes & sizes) { return std::make_unique<NormalWorkload>(sizes, 3); });
} // namespace
} // namespace itk::accel::benchmark
