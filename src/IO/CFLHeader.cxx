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
#include "IO/CFLHeader.h"

#include "Runtime/Error.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <numeric>

namespace itk::accel::cfl
{
namespace
{
constexpr std::size_t LargestHeaderBytes = 1 << 20;
constexpr std::size_t LongestQuotation = 40;

std::string
ReadText(const std::filesystem::path & path)
{
  std::ifstream file(path, std::ios::binary);
  if (!file)
  {
    accelThrow("Cannot read the header ", path.string(), ": ", itksys::SystemTools::GetLastSystemError(), '.');
  }
  std::string text(LargestHeaderBytes + 1, '\0');
  text.resize(file.read(text.data(), static_cast<std::streamsize>(text.size())).gcount());
  if (text.size() > LargestHeaderBytes)
  {
    accelThrow(path.string(), " is larger than 1 MiB, so it is not a BART header.");
  }
  if (text.find('\0') != std::string::npos)
  {
    accelThrow(path.string(), " is binary or UTF-16. A BART header is ASCII or UTF-8 text.");
  }
  return text;
}

/** The text from the heading "# Dimensions" to the next one. */
std::string
DimensionsSection(const std::string & text, const std::string & origin)
{
  std::istringstream       sections(text.substr(std::min(text.find('#'), text.size())));
  std::vector<std::string> found;
  for (std::string section; std::getline(sections, section, '#');)
  {
    const std::size_t lineEnd = std::min(section.find_first_of("\r\n"), section.size());
    std::string       heading;
    std::istringstream(section.substr(0, lineEnd)) >> heading;
    if (itksys::SystemTools::LowerCase(heading) == "dimensions")
    {
      found.push_back(section.substr(lineEnd));
    }
  }
  if (found.size() != 1)
  {
    accelThrow(origin, " has ", found.size(), " lines \"# Dimensions\". A BART header has one.");
  }
  return found.front();
}

/** Of the source's axes, those that an image with fewer has kept: the ones whose sizes agree best, and among equally
 * good choices the earliest without the coil axis, which is the one that reconstruction removes. */
Numbers
SurvivingAxes(const Numbers & size, const Numbers & axes, const Numbers & source)
{
  std::vector<bool> isKept(axes.size());
  std::fill_n(isKept.begin(), size.size(), true);
  Numbers best;
  int     bestScore = -2;
  do
  {
    Numbers kept;
    int     score = 0;
    for (std::size_t i = 0; i < axes.size(); ++i)
    {
      if (isKept[i])
      {
        const bool isSameSize = axes[i] < source.size() && source[axes[i]] == size[kept.size()];
        score += (isSameSize ? 2 : 0) - (axes[i] == CoilAxis ? 1 : 0);
        kept.push_back(axes[i]);
      }
    }
    if (score > bestScore)
    {
      bestScore = score;
      best = kept;
    }
  } while (std::prev_permutation(isKept.begin(), isKept.end()));
  return best;
}
} // namespace

Numbers
ParseNumbers(const std::string & text, const std::string & origin)
{
  Numbers            numbers;
  std::istringstream words(text);
  for (std::string word; words >> word;)
  {
    const char * const end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, numbers.emplace_back());
    if (error != std::errc() || stop != end)
    {
      accelThrow(origin,
                 " holds \"",
                 word.substr(0, LongestQuotation),
                 "\" where whole numbers below 2^64 belong, with spaces between them.");
    }
  }
  return numbers;
}

std::string
Join(const Numbers & numbers)
{
  std::string text;
  for (const std::uint64_t number : numbers)
  {
    text += (text.empty() ? "" : " ") + std::to_string(number);
  }
  return text;
}

Numbers
ReadHeader(const std::filesystem::path & path)
{
  const std::string origin = path.string();
  Numbers           dimensions = ParseNumbers(DimensionsSection(ReadText(path), origin), origin);
  while (dimensions.size() > AxisCount && dimensions.back() == 1)
  {
    dimensions.pop_back();
  }
  if (dimensions.empty() || dimensions.size() > AxisCount)
  {
    accelThrow(origin, " gives ", dimensions.size(), " sizes after \"# Dimensions\". BART has 1 to 16 axes.");
  }
  if (std::ranges::count(dimensions, 0) > 0)
  {
    accelThrow(origin, " gives a size of zero: ", Join(dimensions), '.');
  }
  return dimensions;
}

std::string
HeaderText(const Numbers & dimensions)
{
  return "# Dimensions\n" + Join(dimensions) + '\n';
}

Numbers
UsedAxes(const Numbers & dimensions)
{
  const auto isLong = [&](std::uint64_t axis) { return axis < dimensions.size() && dimensions[axis] > 1; };
  Numbers    axes(AxisCount);
  std::iota(axes.begin(), axes.end(), 0);
  const auto longCount = std::stable_partition(axes.begin(), axes.end(), isLong) - axes.begin();
  axes.resize(std::max<std::size_t>(longCount, 2));
  std::ranges::sort(axes);
  return axes;
}

Numbers
DimensionsFor(const Numbers & size, Numbers axes, const Numbers & source)
{
  if (axes.size() > size.size())
  {
    axes = SurvivingAxes(size, axes, source);
  }
  while (axes.size() < size.size())
  {
    axes.push_back(axes.empty() ? 0 : axes.back() + 1);
  }

  Numbers dimensions(source.size(), 1);
  for (std::size_t i = 0; i < size.size(); ++i)
  {
    if (axes[i] < AxisCount)
    {
      dimensions.resize(std::max<std::size_t>(dimensions.size(), axes[i] + 1), 1);
      dimensions[axes[i]] = size[i];
    }
    else if (size[i] != 1)
    {
      accelThrow("Axis ", i, " of the image would lie beyond BART's 16 axes.");
    }
  }
  return dimensions;
}

} // namespace itk::accel::cfl
