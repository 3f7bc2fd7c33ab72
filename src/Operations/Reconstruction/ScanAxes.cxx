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
#include "Operations/Reconstruction/ScanAxes.h"

#include "IO/CFLHeader.h"
#include "Runtime/Error.h"
#include "itkAccelCFLImageIO.h"

namespace itk::accel
{
namespace
{
constexpr std::int64_t LongestAxis = 1 << 15;

std::string
Describe(const ImageView & image)
{
  std::string text;
  for (unsigned int axis = 0; axis < image.dimension; ++axis)
  {
    text += Text(axis == 0 ? "" : "x", image.whole.size[axis]);
  }
  return text;
}

/** Whether an image has the size of k-space along each axis, or 1 along those from `firstShared` on. */
bool
Fits(const Box & image, const Box & kspace, unsigned int firstShared)
{
  bool fits = true;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    fits &= image.size[axis] == kspace.size[axis] || (axis >= firstShared && image.size[axis] == 1);
  }
  return fits;
}

/** Empty unless the image comes from a .cfl file. */
cfl::Numbers
BartAxesOf(const ImagePort & port)
{
  return AccelCFLImageIO::GetAxes(port.image->GetMetaDataDictionary());
}

/** The reader drops axes of size 1, so the same axis of two images may stand for different things. */
void
VerifySameBartAxes(const ScanPorts & scan)
{
  const cfl::Numbers ofKSpace = BartAxesOf(scan.kspace);
  const cfl::Numbers ofMaps = BartAxesOf(*scan.maps);
  for (unsigned int axis = scan.coilAxis + 1; axis < std::min(ofKSpace.size(), ofMaps.size()); ++axis)
  {
    if (ofKSpace[axis] != ofMaps[axis] && axis < MaximumDimension && scan.maps->view.whole.size[axis] > 1)
    {
      accelThrow("The sensitivity maps have BART's axes ",
                 cfl::Join(ofMaps),
                 ", and the k-space ",
                 cfl::Join(ofKSpace),
                 ". They must agree after the coils. For one set of maps, run ecalib with -m1.");
    }
  }
}
} // namespace

void
ChooseScanAxes(ScanPorts & scan, int coilAxis, int timeAxis)
{
  const MetaDataDictionary & dictionary = scan.kspace.image->GetMetaDataDictionary();
  const cfl::Numbers         axes = BartAxesOf(scan.kspace);
  const int                  namedCoilAxis = coilAxis < 0 ? AccelCFLImageIO::GetCoilAxis(dictionary) : coilAxis;

  // The last axis of a file with one coil and several slices would pass for coils.
  const bool hasSlices = std::ranges::any_of(axes, [](std::uint64_t axis) { return axis > cfl::CoilAxis; });
  scan.coilAxis = namedCoilAxis >= 0 ? namedCoilAxis : (hasSlices ? 0 : scan.kspace.view.dimension - 1);
  scan.timeAxis = timeAxis >= 0 ? timeAxis : std::max(AccelCFLImageIO::GetTimeAxis(dictionary), 0);
}

void
LabelReconstruction(const ScanPorts & scan, const ImagePort & output)
{
  cfl::Numbers axes = BartAxesOf(scan.kspace);
  if (output.view.dimension < scan.kspace.view.dimension && scan.coilAxis < axes.size())
  {
    axes.erase(axes.begin() + scan.coilAxis);
  }
  AccelCFLImageIO::SetAxes(output.image->GetMetaDataDictionary(), axes);
}

void
VerifyScanAxes(const ScanPorts & scan)
{
  const ImageView & kspace = scan.kspace.view;
  if (scan.coilAxis == 0 && !BartAxesOf(scan.kspace).empty())
  {
    accelThrow("The k-space's file has frames or slices, and no coil axis. Give the image an axis of size 1 after the "
               "spatial ones, and set CoilAxis.");
  }
  if (scan.coilAxis < 2 || scan.coilAxis > 3 || scan.coilAxis >= kspace.dimension)
  {
    accelThrow("CoilAxis is ",
               scan.coilAxis,
               " in k-space of size ",
               Describe(kspace),
               ". It must be an axis that follows two or three spatial ones.");
  }
  if (scan.timeAxis != 0 && (scan.timeAxis <= scan.coilAxis || scan.timeAxis >= kspace.dimension))
  {
    accelThrow("TimeAxis is ",
               scan.timeAxis,
               " in k-space of size ",
               Describe(kspace),
               ". It must be an axis after CoilAxis, which is ",
               scan.coilAxis,
               '.');
  }
  const Extent & size = kspace.whole.size;
  if (*std::max_element(size.begin(), size.begin() + scan.coilAxis + 1) > LongestAxis ||
      size[0] * size[1] * (scan.coilAxis == 3 ? size[2] : 1) > MostScanPixels)
  {
    accelThrow("The k-space has size ",
               Describe(kspace),
               ". The limits are ",
               LongestAxis,
               " along a spatial or coil axis, and ",
               MostScanPixels,
               " samples for a coil's frame.");
  }
  if (scan.mask && !Fits(InsertAxis(scan.mask->view.whole, scan.coilAxis), kspace.whole, 0))
  {
    accelThrow("The mask has size ",
               Describe(scan.mask->view),
               ", and the k-space ",
               Describe(kspace),
               ". The mask needs the same sizes, or 1, without the coil axis ",
               scan.coilAxis,
               '.');
  }
  if (scan.maps && !Fits(scan.maps->view.whole, kspace.whole, scan.coilAxis + 1))
  {
    accelThrow("The sensitivity maps have size ",
               Describe(scan.maps->view),
               ", and the k-space ",
               Describe(kspace),
               ". They need the same sizes, or 1 after the coil axis ",
               scan.coilAxis,
               '.');
  }
  if (scan.maps)
  {
    VerifySameBartAxes(scan);
  }
}

} // namespace itk::accel
