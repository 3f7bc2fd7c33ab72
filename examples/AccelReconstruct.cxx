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
// AccelReconstruct KSPACE.cfl IMAGE.nii PICTURE.png: reconstructs undersampled multi-coil k-space.
#include "Common/Program.h"

#include "itkAccelCFLImageIO.h"
#include "itkAccelTotalVariationReconstructionImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

// Up to three spatial axes, the coils and the frames. The file says which is which.
using KSpace = itk::Image<std::complex<float>, 5>;
using Magnitude = itk::Image<float, 4>;
using Picture = itk::Image<unsigned char, 2>;

namespace
{
/** The middle slice or frame, with the brightest 0.5% of its pixels white. */
Picture::Pointer
Draw(const Magnitude * image)
{
  const itk::Size<4>  size = image->GetBufferedRegion().GetSize();
  const std::size_t   pixels = size[0] * size[1];
  const float * const slice = image->GetBufferPointer() + size[2] / 2 * pixels;

  std::vector<float> sorted(slice, slice + pixels);
  std::ranges::sort(sorted);
  const float white = sorted[pixels - 1 - pixels / 200];

  auto picture = Picture::New();
  picture->SetRegions(itk::Size<2>{ size[0], size[1] });
  picture->Allocate();
  std::transform(slice, slice + pixels, picture->GetBufferPointer(), [white](float value) {
    return value > 0 ? std::min(value / white, 1.0F) * 255 : 0;
  });
  return picture;
}

void
Run(const example::Arguments & files)
{
  if (files.size() != 3)
  {
    throw std::invalid_argument("It takes three file names.");
  }
  const auto kspace = itk::ReadImage<KSpace>(files[0]);
  if (itk::AccelCFLImageIO::GetCoilAxis(kspace->GetMetaDataDictionary()) < 0)
  {
    throw std::invalid_argument(files[0] + " is not a .cfl file with several coils along BART's axis 3.");
  }
  const auto filter = itk::AccelTotalVariationReconstructionImageFilter<KSpace, Magnitude>::New();
  filter->SetInput(kspace);
  itk::WriteImage(filter->GetOutput(), files[1]);
  itk::WriteImage(Draw(filter->GetOutput()), files[2]);
  std::cout << filter->GetElapsedIterations() << " iterations on " << filter->GetLastDevice() << '\n';
}
} // namespace

int
main(int argc, char * argv[])
{
  return example::RunProgram("AccelReconstruct", "KSPACE.cfl IMAGE.nii PICTURE.png", Run, { argv + 1, argv + argc });
}
