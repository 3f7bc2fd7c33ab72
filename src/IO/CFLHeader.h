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
#ifndef AccelCFLHeader_h
#define AccelCFLHeader_h

// BART's .hdr file, and the correspondence between its axes and an image's.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace itk::accel::cfl
{

constexpr std::uint64_t AxisCount = 16;
constexpr std::uint64_t CoilAxis = 3;
constexpr std::uint64_t TimeAxis = 10;

/** Sizes along axes, or the numbers of BART's axes. */
using Numbers = std::vector<std::uint64_t>;

/** Splits at white space. An error begins with the origin of the text. */
Numbers
ParseNumbers(const std::string & text, const std::string & origin);

std::string
Join(const Numbers & numbers);

/** The positive sizes that a header gives, of which there are at most AxisCount. */
Numbers
ReadHeader(const std::filesystem::path & path);

std::string
HeaderText(const Numbers & dimensions);

/** The axes that an image keeps: those longer than one, and the first of the others if that makes fewer than two. */
Numbers
UsedAxes(const Numbers & dimensions);

/** The dimensions of a file for an image of that size.
 * \param axes BART's axis for each of the image's axes, or for those of the image that it was made from. May be empty.
 * \param source The dimensions of the file that it came from. May be empty. */
Numbers
DimensionsFor(const Numbers & size, Numbers axes, const Numbers & source);

} // namespace itk::accel::cfl

#endif
