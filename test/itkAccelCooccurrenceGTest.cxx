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
#include "Runtime/Tuning.h"
#include "Support/CooccurrenceDefinition.h"
#include "Support/Reference.h"
#include "Support/Resilience.h"
#include "Support/StockComparison.h"
#include "itkAccelCooccurrenceFeaturesImageFilter.h"
#include "itkAccelDeviceImageExport.h"
#include "itkAccelDeviceImageImport.h"
#include "itkCommand.h"
#include "itkStreamingImageFilter.h"

namespace itk::accel::test
{
namespace
{
using Scope = AccelTextureEnums::Scope;
using Feature = AccelCooccurrenceEnums::Feature;
using Aggregation = AccelCooccurrenceEnums::Aggregation;
using Bytes = Image<std::uint8_t, 2>;
using Channels = VectorImage<float, 2>;
using Volume = Image<std::int16_t, 3>;
using Doubles = Image<double, 2>;

constexpr double Infinity = std::numeric_limits<double>::infinity();

template <typename TImage>
auto
MakeFilter(const SmartPointer<TImage> & input, Scope scope, unsigned int bins, SizeValueType length = 2)
{
  using Scalar = std::conditional_t<std::is_same_v<TImage, Doubles>, double, float>;
  auto filter = AccelCooccurrenceFeaturesImageFilter<TImage, VectorImage<Scalar, TImage::ImageDimension>>::New();
  filter->SetInput(input);
  filter->SetScope(scope);
  filter->SetNumberOfBins(bins);
  scope == Scope::Windows ? filter->SetRadius(length) : filter->SetTileSize(length);
  return filter;
}

/** The documented bound. The shade is a difference of terms that grow with the prominence. */
double
ToleranceOf(Feature feature, const FeatureValues & values)
{
  const double scale = feature == Feature::ClusterShade ? std::pow(values.back(), 0.75)
                                                        : std::abs(values.at(static_cast<std::size_t>(feature)));
  return 2e-6 * (1 + scale);
}

/** The bins of one of a filter's channels, in memory order. It is -1 where a pixel forms no pairs. */
template <typename TFilter>
std::vector<int>
BinsOf(const TFilter & filter, unsigned int channel)
{
  const auto * const  input = filter.GetInput();
  const unsigned int  components = input->GetNumberOfComponentsPerPixel();
  std::vector<double> values;
  double              low = Infinity;
  double              high = -Infinity;
  for (std::size_t i = channel; i < CountScalars(input); i += components)
  {
    if (std::isfinite(values.emplace_back(input->GetBufferPointer()[i])))
    {
      low = std::min(low, values.back());
      high = std::max(high, values.back());
    }
  }
  low = std::isinf(filter.GetHistogramMinimum()) ? low : filter.GetHistogramMinimum();
  high = std::isinf(filter.GetHistogramMaximum()) ? high : filter.GetHistogramMaximum();

  const double     count = filter.GetNumberOfBins();
  std::vector<int> bins;
  for (const double value : values)
  {
    const bool   isMasked = filter.GetMaskImage() && filter.GetMaskImage()->GetBufferPointer()[bins.size()] == 0;
    const double place = high > low ? std::min((value - low) * count / (high - low), count - 1) : 0;
    bins.push_back(value >= low && value <= high && !isMasked ? static_cast<int>(place) : -1);
  }
  return bins;
}

std::vector<std::uint64_t>
ToDense(const SparseMatrix & matrix, std::size_t bins)
{
  std::vector<std::uint64_t> counts(bins * bins);
  for (const auto & [i, j, count] : matrix)
  {
    counts[i * bins + j] = count;
  }
  return counts;
}

/** Updates a filter, and compares that many of its output pixels, from the first to the last, with the definition. */
template <typename TFilter>
void
ExpectDefinition(const SmartPointer<TFilter> & filter, SizeValueType samples = 200)
{
  SCOPED_TRACE(testing::Message() << filter->GetInput()->GetBufferedRegion() << *filter);
  DeviceTest::Update(filter);
  const auto * const  input = filter->GetInput();
  const auto * const  output = filter->GetOutput();
  const SizeValueType pixels = output->GetLargestPossibleRegion().GetNumberOfPixels();
  const std::size_t   features = filter->GetFeatures().size();
  ASSERT_EQ(CountScalars(output), pixels * features * input->GetNumberOfComponentsPerPixel());

  samples = std::min(samples, pixels);
  for (unsigned int channel = 0; channel < input->GetNumberOfComponentsPerPixel(); ++channel)
  {
    const std::vector<int> bins = BinsOf(*filter, channel);
    for (SizeValueType sample = 0; sample < samples; ++sample)
    {
      const auto index = output->ComputeIndex(sample * (pixels - 1) / std::max<SizeValueType>(samples - 1, 1));
      const auto matrices = CountPairs([&](const auto & place) { return bins[input->ComputeOffset(place)]; },
                                       DescribedRegion(*filter, index),
                                       filter->GetOffsets(),
                                       filter->GetSymmetric(),
                                       filter->GetAggregation() == Aggregation::Pooled);
      const bool isMasked =
        filter->GetScope() == Scope::Windows && filter->GetMaskImage() && filter->GetMaskImage()->GetPixel(index) == 0;
      const FeatureValues expected = isMasked ? FeatureValues{} : FeaturesOf(matrices);
      for (std::size_t i = 0; i < features; ++i)
      {
        const Feature feature = filter->GetFeatures()[i];
        ASSERT_NEAR(output->GetPixel(index)[channel * features + i],
                    expected.at(static_cast<std::size_t>(feature)),
                    ToleranceOf(feature, expected))
          << feature << " at " << index << " in channel " << channel;
      }
      for (unsigned int i = 0; filter->GetComputeMatrices() && i < matrices.size(); ++i)
      {
        ASSERT_TRUE(filter->GetMatrix(index, channel, i) == ToDense(matrices[i], filter->GetNumberOfBins()))
          << "matrix " << i << " at " << index << " in channel " << channel;
      }
    }
  }
}

/** The last update's output, which later updates leave alone. */
template <typename TFilter>
auto
TakeOutput(const SmartPointer<TFilter> & filter)
{
  typename TFilter::OutputImageType::Pointer output = filter->GetOutput();
  output->DisconnectPipeline();
  return output;
}

/** Noise, in runs of equal values. */
template <typename TImage>
typename TImage::Pointer
DrawTexture(const typename TImage::SizeType & size, Random & random, unsigned int channels = 1)
{
  const std::int64_t run = Draw(random, 0, 1) * Draw(random, 1, 200);
  const auto         index = TImage::IndexType::Filled(Draw(random, -20, 20));
  return GenerateImage<TImage>(
    { index, size },
    [&, value = 0.0]() mutable { return value = Draw(random, 0, run) == 0 ? DrawReal(random, 0, 256) : value; },
    channels);
}

template <typename TImage>
void
ExpectRandomSettings(Random & random, Scope scope, std::int64_t longestAxis, unsigned int channels = 1)
{
  constexpr unsigned int dimension = TImage::ImageDimension;
  const auto             drawSize = [&](std::int64_t low, std::int64_t high) {
    Size<dimension> size{};
    std::generate(size.begin(), size.end(), [&] { return Draw(random, low, high); });
    return size;
  };
  const auto input = DrawTexture<TImage>(drawSize(1, longestAxis), random, channels);
  const auto filter = MakeFilter(input, scope, Draw(random, 2, 32));
  filter->SetRadius(drawSize(0, 5 - dimension));
  filter->SetTileSize(drawSize(0, longestAxis / 2));
  filter->SetSymmetric(Draw(random, 0, 1));
  filter->SetAggregation(static_cast<Aggregation>(Draw(random, 0, 1)));
  filter->SetComputeMatrices(scope != Scope::Windows && Draw(random, 0, 1));
  filter->SetHistogramMinimum(Draw(random, 0, 1) ? -Infinity : Draw(random, -20, 60));
  filter->SetHistogramMaximum(Draw(random, 0, 1) ? Infinity : Draw(random, 180, 300));
  if (Draw(random, 0, 1))
  {
    std::vector<Offset<dimension>> offsets(Draw(random, 1, 5));
    for (Offset<dimension> & offset : offsets)
    {
      while (offset == Offset<dimension>{})
      {
        std::generate(offset.begin(), offset.end(), [&] { return Draw(random, 0, 1) * Draw(random, -4, 4); });
      }
    }
    filter->SetOffsets(offsets);
  }
  if (Draw(random, 0, 2) == 0)
  {
    std::vector<Feature> features = filter->GetFeatures();
    std::rotate(features.begin(), features.begin() + Draw(random, 0, 10), features.end());
    features.resize(Draw(random, 1, 6));
    filter->SetFeatures(features);
  }
  if (Draw(random, 0, 2) == 0)
  {
    filter->SetMaskImage(RandomImage<Image<unsigned char, dimension>>(input->GetBufferedRegion(), random, 0, 4));
  }
  ExpectDefinition(filter, 60);
  const auto expected = TakeOutput(filter);
  ExpectResultEverywhere(filter, expected.GetPointer(), decltype(expected.GetPointer()){}, random);
}

std::vector<double>
ValuesAt(const Channels * image, const Index<2> & index)
{
  const float * const values = image->GetPixel(index).GetDataPointer();
  return { values, values + image->GetNumberOfComponentsPerPixel() };
}

Bytes::Pointer
CropOfPhotograph(const std::string & name, const ImageRegion<2> & region)
{
  const auto                     photograph = Photograph<Bytes>(name);
  const ImageRegionIndexRange<2> indices(region);
  return GenerateImage<Bytes>(region.GetSize(),
                              [&, next = indices.begin()]() mutable { return photograph->GetPixel(*next++); });
}

ACCEL_DEVICE_SUITE(Cooccurrence, Devices());
ACCEL_DEVICE_SUITE(CooccurrencePipeline, DevicesOnce());

TEST_P(Cooccurrence, EqualsScikitImage)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  struct Case
  {
    Scope         scope;
    SizeValueType length;
    SizeValueType imageLength;
    unsigned int  bins;
    bool          isSymmetric;
    bool          isPooled;
  };
  for (const auto & [scope, length, imageLength, bins, isSymmetric, isPooled] :
       { Case{ Scope::Windows, 3, 7, 256, true, true },
         Case{ Scope::Windows, 2, 14, 32, false, false },
         Case{ Scope::Tiles, 16, 70, 32, true, false },
         Case{ Scope::Tiles, 100, 150, 256, false, true },
         Case{ Scope::WholeImage, 200, 200, 256, true, false } })
  {
    const auto photograph = CropOfPhotograph("camera", { { 230, 140 }, { imageLength, imageLength - 1 } });
    const auto filter = MakeFilter(photograph, scope, bins, length);
    filter->SetHistogramMinimum(0);
    filter->SetHistogramMaximum(255);
    filter->SetSymmetric(isSymmetric);
    filter->SetAggregation(isPooled ? Aggregation::Pooled : Aggregation::Averaged);
    filter->SetComputeMatrices(scope == Scope::WholeImage);
    Update(filter);

    std::ostringstream options;
    options << "levels=" << bins << ", symmetric=" << isSymmetric << ", pooled=" << isPooled;
    SCOPED_TRACE(options.str());
    const auto levels =
      MapImage<Bytes>(photograph.GetPointer(), [step = 256 / bins](int value) { return value / step; });
    const auto expected = Reference<VectorImage<double, 2>>(
      scope == Scope::Windows ? "cooccurrence.windows" : "cooccurrence.tiles",
      options.str() + (scope == Scope::Windows ? ", radius=" : ", size=") + std::to_string(length),
      levels);
    ASSERT_EQ(filter->GetOutput()->GetBufferedRegion(), expected->GetBufferedRegion());
    for (std::size_t i = 0; i < CountScalars(expected.GetPointer()); ++i)
    {
      const double value = expected->GetBufferPointer()[i];
      ASSERT_NEAR(filter->GetOutput()->GetBufferPointer()[i / 9 * 11 + i % 9], value, 2e-6 * (1 + std::abs(value)))
        << i;
    }
    if (filter->GetComputeMatrices())
    {
      const auto counts = Reference<Doubles>("cooccurrence.matrices", options.str(), levels);
      ASSERT_EQ(filter->GetMatrices().size(), CountScalars(counts.GetPointer()));
      EXPECT_TRUE(std::equal(filter->GetMatrices().begin(), filter->GetMatrices().end(), counts->GetBufferPointer()));
    }
  }
}

TEST_P(Cooccurrence, RandomSettings)
{
  Random random(7);
  // A CPU device takes long to compile each of a GPU's shapes.
  for (int round = 0; round < (GetParam().emulatesGpu ? 9 : 36) && !HasFailure(); ++round)
  {
    const auto scope = static_cast<Scope>(round % 3);
    ExpectRandomSettings<Channels>(random, scope, 70, Draw(random, 1, 3));
    ExpectRandomSettings<Volume>(random, scope, 20);
  }
}

TEST_P(Cooccurrence, LargeWindows)
{
  // These need wide counts and sums, several parts, several strips, and more lines than threads.
  Random     random(8);
  const auto plane = MakeFilter(RandomImage<Bytes>(Size<2>{ 9, 330 }, random, 0, 256), Scope::Windows, 256, 6);
  ExpectDefinition(plane);
  plane->SetInput(DrawTexture<Bytes>({ 101, 3 }, random));
  plane->SetRadius(100);
  plane->GetOutput()->Initialize();
  ExpectDefinition(plane, 20);

  const auto extremes =
    GenerateImage<Volume>(Size<3>{ 19, 19, 19 }, [&] { return Draw(random, 0, 40) == 0 ? 0 : 255; });
  const auto volume = MakeFilter(extremes, Scope::Windows, 256, 9);
  volume->GetOutput()->SetRequestedRegion({ { 8, 8, 9 }, { 2, 3, 1 } });
  Update(volume);
  const std::vector<int> bins = BinsOf(*volume, 0);
  const FeatureValues    expected =
    FeaturesOf(CountPairs([&](const auto & place) { return bins[extremes->ComputeOffset(place)]; },
                          extremes->GetBufferedRegion(),
                          volume->GetOffsets(),
                          true,
                          true));
  for (const Feature feature : volume->GetFeatures())
  {
    const auto i = static_cast<unsigned int>(feature);
    EXPECT_NEAR(volume->GetOutput()->GetPixel({ 9, 9, 9 })[i], expected[i], ToleranceOf(feature, expected)) << feature;
  }
}

TEST_P(Cooccurrence, TilesOfEverySize)
{
  Random     random(9);
  const auto input = RandomImage<Bytes>(Size<2>{ 270, 260 }, random, 0, 256);
  for (const SizeValueType length : { 4, 7, 32, 256 })
  {
    const auto filter = MakeFilter(input, Scope::Tiles, 256, length);
    filter->SetComputeMatrices(length >= 32);
    ExpectDefinition(filter, 12);
  }
}

TEST_P(Cooccurrence, TilesAtAndPastTheKernelsLimit)
{
  // Two far bins make the sums as large as they get. 1024² has just under 2^22 pairs.
  Random     random(10);
  const auto input = GenerateImage<Bytes>(Size<2>{ 1030, 1025 }, [&] { return 255 * (Draw(random, 0, 9) > 0); });
  for (const SizeValueType length : { 1024, 1025 })
  {
    const auto filter = MakeFilter(input, Scope::Tiles, 256, length);
    filter->SetComputeMatrices(length == 1025);
    ExpectDefinition(filter);
  }
}

TEST_P(Cooccurrence, GivesTheSameBitsOnEveryDeviceAndUnderALimit)
{
  Random     random(11);
  const auto input = DrawTexture<Volume>({ 70, 50, 30 }, random);
  const auto mask = RandomImage<Image<unsigned char, 3>>(input->GetBufferedRegion(), random, 0, 9);
  for (const Scope scope : { Scope::Windows, Scope::Tiles, Scope::WholeImage })
  {
    const auto filter = MakeFilter(input, scope, 32, scope == Scope::Windows ? 1 : 6);
    filter->SetMaskImage(mask);
    filter->SetComputeMatrices(scope != Scope::Windows);
    filter->SetAggregation(scope == Scope::WholeImage ? Aggregation::Averaged : Aggregation::Pooled);
    OverrideTuning({});
    AccelConfiguration::SetMemoryLimit(0);
    filter->SetDevice(AccelConfiguration::GetDevices().back().name);
    filter->Update();
    const auto expected = TakeOutput(filter);
    const auto matrices = filter->GetComputeMatrices() ? filter->GetMatrices() : std::vector<std::uint64_t>{};

    constexpr std::uint64_t limit = 192 << 10;
    ForceTiles(limit);
    AccelConfiguration::ReleaseMemory();
    AccelConfiguration::ResetStatistics();
    filter->SetDevice("");
    Update(filter);
    EXPECT_TRUE(AreIdentical(filter->GetOutput(), expected.GetPointer())) << scope;
    EXPECT_TRUE(matrices.empty() || matrices == filter->GetMatrices()) << scope;
    EXPECT_LE(AccelConfiguration::GetStatistics().peakDeviceBytes, limit);
  }
}

TEST_P(CooccurrencePipeline, PiecesOfASlab)
{
  Random random(12);
  OverrideTuning({ { "PieceKiB", 1 } });
  for (const Scope scope : { Scope::Windows, Scope::Tiles, Scope::WholeImage })
  {
    ExpectDefinition(MakeFilter(DrawTexture<Volume>({ 23, 17, 9 }, random), scope, 16));
  }
}

TEST_P(CooccurrencePipeline, FlatAreasStripesAndEmptyMasks)
{
  const Size<2> size{ 12, 10 };
  const auto    stripes = GenerateImage<Bytes>(size, [x = 0]() mutable { return 255 * (x++ % 2); });
  const auto    onePixel = FilledImage<Bytes>(size, 0);
  onePixel->SetPixel({ 0, 0 }, 1);
  for (const Scope scope : { Scope::Windows, Scope::Tiles, Scope::WholeImage })
  {
    SCOPED_TRACE(scope);
    const auto filter = MakeFilter(FilledImage<Bytes>(size, 255), scope, 256, 4);
    const auto expectAtCorner = [&](const std::vector<double> & expected) {
      Update(filter);
      EXPECT_EQ(ValuesAt(filter->GetOutput(), {}), expected);
    };
    expectAtCorner({ 0, 0, 1, 1, 1, 0, 1, 0, 0, 0, 0 });
    filter->SetHistogramMinimum(0);
    expectAtCorner({ 0, 0, 1, 1, 1, 0, 1, 255, 0, 0, 0 });

    filter->SetInput(stripes);
    filter->SetNumberOfBins(2);
    filter->SetOffsets({ { 1, 0 } });
    filter->SetFeatures({ Feature::Correlation, Feature::Contrast });
    expectAtCorner({ -1, 1 });
    for (const auto & mask : { onePixel, FilledImage<Bytes>(size, 0) })
    {
      filter->SetMaskImage(mask);
      expectAtCorner({ 0, 0 });
    }
    filter->SetMaskImage(nullptr);
    filter->SetOffsets({ { 200, 0 } });
    expectAtCorner({ 0, 0 });
  }
}

TEST_P(CooccurrencePipeline, ValuesThatAreNotFiniteFormNoPairs)
{
  Random     random(13);
  const auto input = DrawTexture<Doubles>({ 20, 20 }, random);
  for (const double value : { Infinity, -Infinity, std::nan("") })
  {
    input->GetBufferPointer()[Draw(random, 0, 399)] = value;
  }
  ExpectDefinition(MakeFilter(input, Scope::Windows, 8), 400);
  ExpectDefinition(MakeFilter(FilledImage<Channels>(Size<2>{ 5, 5 }, std::nan("")), Scope::Windows, 8));

  // The width of this range is above the largest double.
  const auto whole = MakeFilter(
    GenerateImage<Doubles>(Size<2>{ 3, 1 }, [i = -1]() mutable { return i++ * 1.7e308; }), Scope::WholeImage, 3);
  whole->ComputeMatricesOn();
  whole->SymmetricOff();
  Update(whole);
  EXPECT_EQ(whole->GetMatrix(), (std::vector<std::uint64_t>{ 0, 1, 0, 0, 0, 1, 0, 0, 0 }));
  EXPECT_EQ(whole->GetOutput()->GetPixel({})[7], 0.5);
}

TEST_P(CooccurrencePipeline, ConvertsToGray)
{
  // None of the eight grey values lies near the edge of a bin.
  Random     random(14);
  const auto color = GenerateImage<Channels>(Size<2>{ 20, 15 }, [&] { return Draw(random, 0, 1); }, 4);
  const auto gray =
    GenerateImage<Channels>(color->GetBufferedRegion(), [pixel = color->GetBufferPointer() - 4]() mutable {
      pixel += 4;
      return 0.2125 * pixel[0] + 0.7154 * pixel[1] + 0.0721 * pixel[2];
    });
  const auto fromColor = MakeFilter(color, Scope::Windows, 64);
  const auto fromGray = MakeFilter(gray, Scope::Windows, 64);
  fromColor->ConvertToGrayOn();
  Update(fromColor);
  Update(fromGray);
  EXPECT_TRUE(AreIdentical(fromColor->GetOutput(), fromGray->GetOutput()));
}

TEST_P(CooccurrencePipeline, StreamsAndChangesScope)
{
  Random     random(15);
  const auto input = DrawImage<Bytes>({ 50, 41 }, random);
  const auto filter = MakeFilter(input, Scope::WholeImage, 16);
  filter->SetTileSize({ 8, 5 });
  for (const Scope scope : { Scope::WholeImage, Scope::Windows, Scope::Tiles })
  {
    filter->SetScope(scope);
    ExpectDefinition(filter);
  }

  const Channels * const grid = filter->GetOutput();
  EXPECT_EQ(grid->GetLargestPossibleRegion(), ImageRegion<2>(Size<2>{ 7, 9 }));
  const Index<2>             start = input->GetLargestPossibleRegion().GetIndex();
  ContinuousIndex<double, 2> center;
  center[0] = start[0] + 2 * 8 + 3.5;
  center[1] = start[1] + 3 * 5 + 2.0;
  EXPECT_LT(grid->TransformIndexToPhysicalPoint<double>({ 2, 3 }).EuclideanDistanceTo(
              input->TransformContinuousIndexToPhysicalPoint<double>(center)),
            1e-12);

  for (const auto & [scope, hasRange] : { std::pair{ Scope::Tiles, false },
                                          { Scope::Windows, false },
                                          { Scope::Windows, true },
                                          { Scope::Tiles, true } })
  {
    filter->SetScope(scope);
    filter->SetHistogramMinimum(hasRange ? 0 : -Infinity);
    filter->SetHistogramMaximum(hasRange ? 255 : Infinity);
    filter->UpdateLargestPossibleRegion();
    const auto expected = TakeOutput(filter);
    const auto streamer = StreamingImageFilter<Channels, Channels>::New();
    streamer->SetInput(filter->GetOutput());
    streamer->SetNumberOfStreamDivisions(5);
    streamer->Update();
    EXPECT_TRUE(AreIdentical(streamer->GetOutput(), expected.GetPointer()));
    EXPECT_EQ(input->GetRequestedRegion() == input->GetLargestPossibleRegion(), !hasRange);
  }
}

TEST_P(CooccurrencePipeline, StaysOnTheDevice)
{
  Random     random(16);
  const auto input = DrawTexture<Channels>({ 40, 30 }, random);
  for (const Scope scope : { Scope::Windows, Scope::Tiles, Scope::WholeImage })
  {
    const auto first = MakeFilter(input, scope, 16, 4);
    const auto second = MakeFilter(Channels::Pointer(first->GetOutput()), Scope::WholeImage, 16);
    first->SetFeatures({ Feature::Entropy, Feature::Mean });
    Update(second);
    const auto expected = TakeOutput(second);
    const auto between = MapImage<Channels>(first->GetOutput(), [](float value) { return value; });

    AccelConfiguration::ResetStatistics();
    first->GetOutput()->ReleaseDataFlagOn();
    first->Modified();
    Update(second);
    EXPECT_TRUE(AreIdentical(second->GetOutput(), expected.GetPointer()));
    EXPECT_GT(AccelConfiguration::GetStatistics().bytesHandedOff, 0U);

    const auto exporter = AccelDeviceImageExport<Channels>::New();
    exporter->SetInput(first->GetOutput());
    exporter->Update();
    const auto importer = AccelDeviceImageImport<Channels>::New();
    importer->SetRegion(between->GetBufferedRegion());
    importer->SetNumberOfComponentsPerPixel(2);
    importer->SetDeviceMemory(exporter->GetDeviceMemory().get(), nullptr, exporter->GetDeviceMemory());
    importer->Update();
    EXPECT_TRUE(AreWithin(importer->GetOutput(), between.GetPointer(), 0));
  }
}

TEST_P(CooccurrencePipeline, IsResilient)
{
  Random random(18);
  for (const Scope scope : { Scope::Windows, Scope::Tiles, Scope::WholeImage })
  {
    SCOPED_TRACE(scope);
    const SizeValueType length = scope == Scope::Windows ? 64 : 200;
    const auto          filter =
      MakeFilter(DrawTexture<Channels>({ length, length }, random), scope, 8, scope == Scope::Windows ? 1 : 8);
    filter->SetComputeMatrices(scope != Scope::Windows);
    Ordeal ordeal{ 96 << 10, 0.0, scope != Scope::WholeImage };
    if (filter->GetComputeMatrices())
    {
      ordeal.getFurtherResults = [&] {
        return std::vector<double>(filter->GetMatrices().begin(), filter->GetMatrices().end());
      };
    }
    ExpectResilient(filter, ordeal);
  }
}

TEST_P(CooccurrencePipeline, RecoversFromAnAbort)
{
  Random     random(17);
  const auto filter = MakeFilter(DrawTexture<Bytes>({ 60, 50 }, random), Scope::Tiles, 16, 8);
  filter->ComputeMatricesOn();
  const auto tag = filter->AddObserver(
    ProgressEvent(), [&](const EventObject &) { filter->SetAbortGenerateData(filter->GetProgress() > 0.5F); });
  EXPECT_THROW(filter->Update(), ProcessAborted);
  ExpectError([&] { filter->GetMatrices(); }, { "no matrices" });
  filter->RemoveObserver(tag);
  ExpectDefinition(filter);
}

TEST_P(CooccurrencePipeline, RefusesBadSettings)
{
  using Filter = AccelCooccurrenceFeaturesImageFilter<Channels>;
  const auto input = GenerateImage<Channels>(Size<2>{ 300, 300 }, [] { return 1; }, 2);
  const auto expectRefusal = [&](const std::function<void(Filter &)> & change, const std::vector<std::string> & words) {
    const auto filter = MakeFilter(input, Scope::Windows, 256);
    change(*filter);
    ExpectError([&] { filter->UpdateOutputInformation(); }, words);
  };
  expectRefusal([](Filter & f) { f.SetNumberOfBins(1); }, { "NumberOfBins is 1", "2 to 256" });
  expectRefusal([](Filter & f) { f.SetNumberOfBins(257); }, { "NumberOfBins is 257" });
  expectRefusal([](Filter & f) { f.SetHistogramMinimum(std::nan("")); }, { "HistogramMinimum" });
  expectRefusal([](Filter & f) { f.SetHistogramMaximum(-Infinity); }, { "HistogramMaximum" });
  expectRefusal([](Filter & f) { f.SetOffsets({}); }, { "0 Offsets" });
  expectRefusal([](Filter & f) { f.SetOffsets({ { 1, 0 }, { 0, 0 } }); }, { "Offsets is zero" });
  expectRefusal([](Filter & f) { f.SetOffsets({ { 0, -257 } }); }, { "longer than 256" });
  expectRefusal([](Filter & f) { f.SetFeatures({}); }, { "at least one" });
  expectRefusal([](Filter & f) { f.SetFeatures({ Feature::Mean, Feature::Mean }); }, { "none twice" });
  expectRefusal([](Filter & f) { f.SetRadius(101); }, { "Radius is above 100" });
  expectRefusal([](Filter & f) { f.SetRadius(-1); }, { "Radius" });
  expectRefusal([](Filter & f) { f.SetRadius(100), f.SetOffsets(std::vector(200, Offset<2>{ 1, 0 })); },
                { "4194304", "smaller Radius" });
  expectRefusal([](Filter & f) { f.ComputeMatricesOn(); }, { "ComputeMatrices", "Tiles" });
  expectRefusal([](Filter & f) { f.ComputeMatricesOn(), f.SetScope(Scope::Tiles), f.SetTileSize(4); },
                { "counts", "TileSize" });
  expectRefusal([](Filter & f) { f.ConvertToGrayOn(); }, { "ConvertToGray", "2 channels" });
  expectRefusal([](Filter & f) { f.SetMaskImage(FilledImage<Bytes>(Size<2>{ 300, 299 }, 1)); }, { "MaskImage" });

  // Its pixels are never touched, so they take no memory.
  const auto vast = Bytes::New();
  vast->SetRegions(Size<2>{ 40000, 40000 });
  vast->Allocate();
  ExpectError([&] { MakeFilter(vast, Scope::Windows, 256)->Update(); }, { "2^34", "stream" });

  const auto filter = MakeFilter(input, Scope::WholeImage, 4);
  filter->ComputeMatricesOn();
  Update(filter);
  ExpectError([&] { filter->GetMatrix({ 1, 0 }); }, { "no matrix", "[1, 1] tiles of 2 channels" });
  ExpectError([&] { filter->GetMatrix({}, 2); }, { "no matrix" });
  ExpectError([&] { filter->GetMatrix({}, 0, 1); }, { "no matrix" });
}
} // namespace
} // namespace itk::accel::test
