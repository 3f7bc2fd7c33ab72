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
#include "IO/MMP/RateControl.h"

#include "IO/MMP/LosslessEncoder.h"
#include "IO/MMP/LossyEncoder.h"
#include "IO/MMP/Tones.h"
#include "Runtime/Error.h"

#include <cmath>
#include <optional>

namespace itk::accel::mmp
{
namespace
{
// The search works on logarithms in the unit of prices. They are integers, so all machines try the same lambdas.
constexpr Int32 LargestLogLambda = LossyEncoder::LambdaOctaves * PriceOfBit;

Int32
LogOf(double value)
{
  int          exponent = 0;
  const double mantissa = std::frexp(std::clamp(value, 1e-9, 1e30), &exponent);
  return Log2Price(static_cast<UInt64>(mantissa * 0x1p30)) + (exponent - 30) * PriceOfBit;
}

/** Unlike std::pow(), this takes only operations that round alike on all machines. */
double
PowerOfTen(double exponent)
{
  double power = 1;
  exponent = min(exponent, 100.0);
  while (exponent >= 1)
  {
    power *= 10;
    exponent -= 1;
  }
  double root = 10;
  while (exponent > 0)
  {
    root = std::sqrt(root);
    exponent *= 2;
    power *= exponent >= 1 ? root : 1;
    exponent -= std::floor(exponent);
  }
  return power;
}

/** Exact at powers of two, and linear between them. */
Int64
LambdaOf(Int32 logLambda)
{
  return (Int64{ PriceOfBit + logLambda % PriceOfBit } << logLambda / PriceOfBit) / PriceOfBit;
}

/** A measure of files that has a limit, which the best file just reaches. */
struct Goal
{
  double                               limit;
  std::function<double(const Bytes &)> measure;

  /** The usual slope of the measure's logarithm over lambda's, in hundredths. */
  Int32 slope;
};

/** Follows secants to a file less than about 1% below the limit. If it finds none, it gives the nearest below. */
std::optional<Bytes>
Search(LossyEncoder & encoder, const Goal & goal, Int32 logLambda, double & lastMeasure)
{
  constexpr Int32 tolerance = 4;
  constexpr Int32 mostPassesOnceFound = 10;

  std::optional<Bytes> best;
  double               bestMeasure = -1;
  Int32                low = 0;
  Int32                high = LargestLogLambda;
  Int32                lastMiss = 0;
  Int32                lastLogLambda = 0;
  for (Int32 pass = 0; low <= high && (!best || pass < mostPassesOnceFound); ++pass)
  {
    logLambda = Clamp(logLambda, low, high);
    Bytes file = encoder.Encode(LambdaOf(logLambda));
    lastMeasure = goal.measure(file);
    const bool  isWithin = lastMeasure <= goal.limit;
    const Int32 miss = LogOf(lastMeasure) - LogOf(goal.limit) + tolerance / 2;
    if (isWithin && lastMeasure > bestMeasure)
    {
      best = std::move(file);
      bestMeasure = lastMeasure;
      if (miss >= -tolerance / 2)
      {
        break;
      }
    }

    const bool goesUp = isWithin == (goal.slope > 0);
    (goesUp ? low : high) = logLambda + (goesUp ? 1 : -1);
    const bool isBracketed = low > 0 && high < LargestLogLambda;
    Int32      step = 100 * std::abs(miss) / std::abs(goal.slope);
    if (pass > 0)
    {
      // Where the measure hardly moves, the steps grow.
      const Int32 lastStep = std::abs(logLambda - lastLogLambda);
      step = min(lastStep * std::abs(miss) / max(std::abs(miss - lastMiss), 1), 4 * max(step, lastStep));
    }
    lastMiss = miss;
    lastLogLambda = logLambda;
    logLambda += (goesUp ? 1 : -1) * max(step, 2);
    if (isBracketed && (logLambda < low || logLambda > high || pass >= mostPassesOnceFound / 2))
    {
      logLambda = (low + high) / 2;
    }
  }
  return best;
}

void
SurveyTones(Header & header, const void * samples)
{
  Tones::Survey(Raster(header, const_cast<void *>(samples)), header);
}
} // namespace

Bytes
EncodeAtLambda(Header header, const void * samples, double lambda, const DeviceFinder & findDevice)
{
  SurveyTones(header, samples);
  const double sixteenths = std::clamp(16 * lambda, 1.0, static_cast<double>(LambdaOf(LargestLogLambda)));
  return LossyEncoder(findDevice(), header, samples).Encode(std::llround(sixteenths));
}

Bytes
EncodeAtBitRate(Header header, const void * samples, double bitsPerPixel, const DeviceFinder & findDevice)
{
  const auto   pixels = static_cast<double>(header.CountPixels());
  const double allowedBytes = bitsPerPixel * pixels / 8;
  Bytes        lossless = EncodeWithoutLoss(header, samples);
  if (static_cast<double>(lossless.size()) <= allowedBytes)
  {
    return lossless;
  }

  // Photographs shrink to a tenth of their lossless size at about this lambda.
  SurveyTones(header, samples);
  const Int32 shrinkage = LogOf(static_cast<double>(lossless.size()) / 10) - LogOf(allowedBytes);
  const Int32 guess = LogOf(header.range * (header.range / 50.0)) + shrinkage * 3 / 2;

  LossyEncoder encoder(findDevice(), header, samples);
  const Goal   goal{ allowedBytes, [](const Bytes & file) { return static_cast<double>(file.size()); }, -60 };
  double       smallestBytes = 0;
  if (std::optional<Bytes> file = Search(encoder, goal, guess, smallestBytes))
  {
    return std::move(*file);
  }
  throw FormatError(Text("The target of ",
                         bitsPerPixel,
                         " bits per pixel is too low. With its header, this image needs about ",
                         8 * min(smallestBytes, static_cast<double>(lossless.size())) / pixels,
                         '.'));
}

Bytes
EncodeAtPSNR(Header header, const void * samples, double decibels, const DeviceFinder & findDevice)
{
  SurveyTones(header, samples);
  const double peak = header.isWide ? header.range : 255;
  const double meanError = peak * peak / PowerOfTen(decibels / 10);
  const double allowedError = std::floor(meanError * static_cast<double>(header.CountPixels() * header.channels));
  if (allowedError == 0)
  {
    return EncodeWithoutLoss(header, samples);
  }

  LossyEncoder         encoder(findDevice(), header, samples);
  const Goal           goal{ allowedError, [&](const Bytes &) { return encoder.GetError(); }, 70 };
  double               ignored = 0;
  std::optional<Bytes> file = Search(encoder, goal, LogOf(16 * 3 * meanError), ignored);
  std::optional<Bytes> lossless = EncodeWithoutLossWithin(header, samples, file ? file->size() : SIZE_MAX);
  return std::move(lossless ? lossless : file).value();
}

} // namespace itk::accel::mmp
