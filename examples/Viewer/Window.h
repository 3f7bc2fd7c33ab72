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
#ifndef Window_h
#define Window_h

#include "itkImage.h"

#include <functional>
#include <memory>
#include <string>

namespace viewer
{
using Volume = itk::Image<float, 3>;
using EdgeMap = itk::Image<unsigned char, 3>;

/** Shows a slice of an input beside that of an output, with sliders below. It starts with those for the slice, the
 * window and the level. VTK draws from the images' own buffers. */
class Window
{
public:
  struct View
  {
    int    slice{};
    double window{};
    double level{};
  };

  /** Starts OpenGL. */
  Window(const std::string & title, Volume & input, const View & view, bool isOffScreen);
  ~Window();

  /** Call it after each update, which may move the buffers. They have to live until the next call. */
  void
  ShowResult(Volume & output, EdgeMap & edges, const std::string & caption);

  /** Calls `onChange` while the slider moves. There is room for two. */
  void
  AddSlider(const std::string & name, double maximum, double value, const std::function<void(double)> & onChange);

  /** Returns when the user closes the window. */
  void
  Interact();

  void
  WritePicture(const std::string & fileName);

private:
  struct Parts;
  std::unique_ptr<Parts> m_Parts;
};
} // namespace viewer

#endif
