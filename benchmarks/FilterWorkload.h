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
#ifndef AccelFilterWorkload_h
#define AccelFilterWorkload_h

#include "Benchmark.h"
#include "Runtime/DeviceRegistry.h"

#include "itkAccelDeviceImageExport.h"
#include "itkAccelDeviceImageImport.h"
#include "itkAccelFFTImageFilterFactory.h"
#include "itkAccelImageFilterFactory.h"
#include "itkIndexRange.h"
#include "itkMultiThreaderBase.h"

#include <cstring>

namespace itk::accel::benchmark
{

template <unsigned int VDimension>
Size<VDimension>
ToSize(const Sizes & sizes)
{
  if (sizes.size() != VDimension)
  {
    throw std::runtime_error("This workload has " + std::to_string(VDimension) + " dimensions.");
  }
  Size<VDimension> size{};
  std::copy(sizes.begin(), sizes.end(), size.begin());
  return size;
}

/** An ordinary image whose scalars are scale times noise. */
template <typename TImage>
typename TImage::Pointer
NoiseImage(const typename TImage::SizeType & size, double scale)
{
  using ScalarType = ComponentType<typename TImage::PixelType>;
  auto image = TImage::New();
  image->SetRegions(size);
  image->Allocate();
  auto * const        scalars = reinterpret_cast<ScalarType *>(image->GetBufferPointer());
  const SizeValueType count = size.CalculateProductOfElements() * image->GetNumberOfComponentsPerPixel();
  MultiThreaderBase::New()->ParallelizeImageRegion<1>(
    Size<1>{ count },
    [&](const ImageRegion<1> & part) {
      for (IndexValueType i = part.GetIndex(0); i <= part.GetUpperIndex()[0]; ++i)
      {
        scalars[i] = static_cast<ScalarType>(scale * Noise(i));
      }
    },
    nullptr);
  return image;
}

/** Times a filter with one input in every mode, and checks each result against a reference. */
template <typename TFilter>
class FilterWorkload : public Workload
{
public:
  using InputImageType = typename TFilter::InputImageType;
  using OutputImageType = typename TFilter::OutputImageType;
  using Reference = typename ImageSource<OutputImageType>::Pointer;
  static constexpr unsigned int Dimension = OutputImageType::ImageDimension;

  /** \param configure Sets a filter's parameters.
   * \param reference The end of a pipeline that computes the same from the input, with stock ITK if that can.
   * \param tolerance The largest difference from the reference that passes.
   * \param relativeTolerance Adds that share of the reference's value to it. */
  FilterWorkload(typename InputImageType::Pointer input,
                 std::function<void(TFilter *)>   configure,
                 Reference                        reference,
                 double                           tolerance,
                 double                           relativeTolerance = 0)
    : m_Input(std::move(input))
    , m_Configure(std::move(configure))
    , m_Reference(std::move(reference))
    , m_Tolerance(tolerance)
    , m_RelativeTolerance(relativeTolerance)
  {}

  double
  Measure(const Request & request) override
  {
    if (request.mode == "stock-first")
    {
      return TimeOnce([&] { m_Reference->Update(); });
    }
    if (request.mode == "stock")
    {
      const double seconds = TimeOnHost([&] { Rerun(m_Reference); });
      m_Reference->GetOutput()->ReleaseData();
      return seconds;
    }
    AccelConfiguration::SetDevice(request.device);
    const auto filter = request.mode == "override" ? NewThroughFactories() : TFilter::New();
    m_Configure(filter);
    filter->SetInput(request.mode == "chained" ? this->PooledInput() : m_Input);
    if (request.mode == "resident")
    {
      return this->MeasureResident(filter, FindDevice(request.device).GetDevice());
    }

    double seconds = 0;
    if (request.mode == "first")
    {
      seconds = TimeOnce([&] { filter->Update(); });
    }
    else if (request.mode == "kept")
    {
      std::vector<typename OutputImageType::Pointer> kept;
      Rerun(filter);
      ShrinkPools();
      seconds = TimeOnHost(
        [&] {
          kept.emplace_back(filter->GetOutput())->DisconnectPipeline();
          Rerun(filter);
        },
        7);
    }
    else
    {
      seconds = TimeOnHost([&] { Rerun(filter); });
    }
    this->Check(filter->GetOutput());
    return seconds;
  }

private:
  /** What New() of the stock class gives once the overrides are on. */
  static typename TFilter::Pointer
  NewThroughFactories()
  {
    AccelImageFilterFactory::RegisterOneFactory();
    AccelFFTImageFilterFactory::RegisterOneFactory();
    const auto object = ObjectFactory<typename TFilter::Superclass>::Create();
    AccelImageFilterFactory::UnRegisterOneFactory();
    AccelFFTImageFilterFactory::UnRegisterOneFactory();
    auto * const filter = dynamic_cast<TFilter *>(object.GetPointer());
    if (filter == nullptr)
    {
      throw std::runtime_error("No factory overrides this filter.");
    }
    // ITK's factories count one reference more, which New() takes away.
    object->UnRegister();
    return filter;
  }

  static void
  Rerun(ProcessObject * filter)
  {
    filter->Modified();
    filter->UpdateLargestPossibleRegion();
  }

  static void
  ShrinkPools()
  {
    const std::uint64_t limit = AccelConfiguration::GetHostPoolLimit();
    AccelConfiguration::SetHostPoolLimit(0);
    AccelConfiguration::SetHostPoolLimit(limit);
  }

  /** The input in memory from the pool, where every Accel filter puts its output. */
  typename InputImageType::Pointer
  PooledInput() const
  {
    const ImageView view = PortOf(m_Input.GetPointer()).view;
    auto            pooled = InputImageType::New();
    pooled->CopyInformation(m_Input);
    std::memcpy(AllocateOnHost<InputImageType>(pooled, view.buffered), view.host, view.Bytes());
    return pooled;
  }

  template <typename TImage>
  static auto
  ImportOf(const AccelDeviceImageExport<TImage> * exporter, void * stream)
  {
    auto importer = AccelDeviceImageImport<TImage>::New();
    importer->SetRegion(exporter->GetInput()->GetLargestPossibleRegion());
    importer->SetNumberOfComponentsPerPixel(exporter->GetInput()->GetNumberOfComponentsPerPixel());
    importer->SetDeviceMemory(exporter->GetDeviceMemory().get(), stream, exporter->GetDeviceMemory());
    return importer;
  }

  double
  MeasureResident(TFilter * filter, Device & device)
  {
    const auto   queue = device.CreateQueue(true);
    void * const stream = queue->GetNativeHandle();
    const auto   uploader = AccelDeviceImageExport<InputImageType>::New();
    uploader->SetInput(m_Input);
    uploader->SetDestination(nullptr, stream);
    uploader->Update();

    const auto importer = ImportOf(uploader.GetPointer(), stream);
    const auto exporter = AccelDeviceImageExport<OutputImageType>::New();
    filter->SetInput(importer->GetOutput());
    exporter->SetInput(filter->GetOutput());
    exporter->SetDestination(nullptr, stream);

    // Reused memory may hold the right answer from the measurement before.
    exporter->Update();
    const std::size_t bytes = filter->GetOutput()->GetLargestPossibleRegion().GetNumberOfPixels() *
                              PortOf(filter->GetOutput()).view.PixelBytes();
    queue->Zero(*device.BorrowBuffer(exporter->GetDeviceMemory().get(), bytes), bytes);

    const double seconds = TimeOnDevice(*queue, [&] { exporter->Update(); });
    const auto   downloader = ImportOf(exporter.GetPointer(), stream);
    downloader->Update();
    this->Check(downloader->GetOutput());
    return seconds;
  }

  /** Compares rods that run the length of each axis, through two corners and the middle. They cross every seam. */
  void
  Check(const OutputImageType * output)
  {
    const ImageView actual = PortOf(output).view;
    for (unsigned int rod = m_Rods.size(); rod < 3 * Dimension; ++rod)
    {
      Box box = actual.whole;
      for (unsigned int axis = 0; axis < Dimension; ++axis)
      {
        box.size[axis] = axis == rod / 3 ? box.size[axis] : std::min<std::int64_t>(box.size[axis], 6);
        box.index[axis] += (actual.whole.size[axis] - box.size[axis]) * (rod % 3) / 2;
      }
      m_Reference->UpdateOutputInformation();
      m_Reference->GetOutput()->SetRequestedRegion(ToRegion<Dimension>(box));
      m_Reference->Update();
      m_Rods.emplace_back(box, ValuesIn(PortOf(m_Reference->GetOutput()).view, box));
    }
    for (const auto & [box, expected] : m_Rods)
    {
      const auto isClose = [&](double a, double b) {
        return std::abs(a - b) <= m_Tolerance + m_RelativeTolerance * std::abs(a);
      };
      if (!std::equal(expected.begin(), expected.end(), ValuesIn(actual, box).begin(), isClose))
      {
        throw std::runtime_error("The output differs from the reference.");
      }
    }
  }

  static std::vector<double>
  ValuesIn(const ImageView & image, const Box & box)
  {
    const auto * const  scalars = static_cast<const ComponentType<typename OutputImageType::PixelType> *>(image.host);
    std::vector<double> values;
    for (const auto & index : ImageRegionIndexRange<Dimension>(ToRegion<Dimension>(box)))
    {
      Extent place{};
      std::copy(index.begin(), index.end(), place.begin());
      std::copy_n(scalars + image.Offset(place), image.components, std::back_inserter(values));
    }
    return values;
  }

  typename InputImageType::Pointer                 m_Input;
  std::function<void(TFilter *)>                   m_Configure;
  Reference                                        m_Reference;
  double                                           m_Tolerance;
  double                                           m_RelativeTolerance;
  std::vector<std::pair<Box, std::vector<double>>> m_Rods;
};

} // namespace itk::accel::benchmark

#endif
