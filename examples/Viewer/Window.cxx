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
#include "Window.h"

#include "Common/ImageFile.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkCamera.h>
#include <vtkCommand.h>
#include <vtkErrorCode.h>
#include <vtkGenericRenderWindowInteractor.h>
#include <vtkImageData.h>
#include <vtkImageProperty.h>
#include <vtkImageSlice.h>
#include <vtkImageSliceMapper.h>
#include <vtkImageStack.h>
#include <vtkInteractorStyleImage.h>
#include <vtkLookupTable.h>
#include <vtkPNGWriter.h>
#include <vtkPointData.h>
#include <vtkProperty2D.h>
#include <vtkRenderWindow.h>
#include <vtkRenderWindowInteractor.h>
#include <vtkRenderer.h>
#include <vtkSliderRepresentation2D.h>
#include <vtkSliderWidget.h>
#include <vtkTextActor.h>
#include <vtkTextProperty.h>
#include <vtkWindowToImageFilter.h>

#include <stdexcept>

namespace viewer
{
namespace
{
// The two panels are square, and the sliders fill the strip below them.
constexpr int    PanelPixels = 500;
constexpr int    StripPixels = 100;
constexpr int    SliderCount = 5;
constexpr double StripShare = double{ StripPixels } / (PanelPixels + StripPixels);

class Callback : public vtkCommand
{
public:
  static void
  Add(vtkObject & subject, unsigned long event, std::function<void()> function)
  {
    const auto callback = vtk::TakeSmartPointer(new Callback);
    callback->m_Function = std::move(function);
    subject.AddObserver(event, callback);
  }

  void
  Execute(vtkObject *, unsigned long, void *) override
  {
    m_Function();
  }

private:
  std::function<void()> m_Function;
};

/** A slice of one ITK image, at its place in physical space. */
struct Layer
{
  vtkNew<vtkImageSliceMapper> mapper;
  vtkNew<vtkImageSlice>       actor;

  Layer()
  {
    mapper->BorderOn();
    actor->SetMapper(mapper);
  }

  template <typename TPixel>
  void
  Show(itk::Image<TPixel, 3> & image)
  {
    const auto & region = image.GetBufferedRegion();
    const auto   pixels = vtkSmartPointer<vtkAOSDataArrayTemplate<TPixel>>::New();
    const int    leaveToITK = 1;
    pixels->SetArray(image.GetBufferPointer(), region.GetNumberOfPixels(), leaveToITK);

    const vtkNew<vtkImageData> data;
    data->SetDimensions(region.GetSize(0), region.GetSize(1), region.GetSize(2));
    data->SetSpacing(image.GetSpacing().GetDataPointer());
    data->SetOrigin(image.GetOrigin().GetDataPointer());
    data->SetDirectionMatrix(image.GetDirection().GetVnlMatrix().data_block());
    data->GetPointData()->SetScalars(pixels);
    mapper->SetInputData(data);
  }
};

/** Faces the slices, turned as radiologists turn the nearest of the sagittal, coronal and axial planes. A plain picture
 * counts as axial, which puts its first row on top. */
void
AimCamera(const Volume & image, vtkCamera & camera)
{
  using Vector = itk::Vector<double, 3>;
  // ITK's axes point to the patient's left, back and head.
  constexpr double forwards[3][3]{ { -1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } };
  constexpr double ups[3][3]{ { 0, 0, 1 }, { 0, 0, 1 }, { 0, -1, 0 } };

  Vector sides[3];
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    sides[axis].SetVnlVector(image.GetDirection().GetVnlMatrix().get_column(axis).as_ref());
    sides[axis] *= image.GetSpacing()[axis] * image.GetBufferedRegion().GetSize(axis);
  }
  Vector     forward = itk::CrossProduct(sides[0], sides[1]);
  const auto plane =
    std::ranges::max_element(forward, [](double a, double b) { return std::abs(a) < std::abs(b); }) - forward.begin();
  forward /= std::copysign(forward.GetNorm(), forward * Vector(forwards[plane]));
  Vector right = itk::CrossProduct(forward, Vector(ups[plane]));
  right.Normalize();
  const Vector up = itk::CrossProduct(right, forward);

  itk::ContinuousIndex<double, 3> middle;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    middle[axis] = (image.GetBufferedRegion().GetSize(axis) - 1.0) / 2;
  }
  const auto centre = image.TransformContinuousIndexToPhysicalPoint<double>(middle);
  const auto extent = [&sides](const Vector & along) {
    return std::abs(sides[0] * along) + std::abs(sides[1] * along);
  };
  const double side = std::max(extent(right), extent(up));
  camera.ParallelProjectionOn();
  camera.SetParallelScale(0.56 * side); // Half the height, with room for the caption.
  camera.SetFocalPoint(centre.GetDataPointer());
  camera.SetPosition((centre - forward * (side + sides[2].GetNorm())).GetDataPointer());
  camera.SetViewUp(up.GetDataPointer());
}

void
AddCaption(vtkRenderer & panel, vtkTextActor & caption)
{
  caption.GetTextProperty()->SetFontSize(15);
  caption.SetPosition(8, PanelPixels - 22);
  panel.AddViewProp(&caption);
}
} // namespace

struct Window::Parts
{
  vtkNew<vtkRenderWindow>                       window;
  vtkSmartPointer<vtkRenderWindowInteractor>    interactor;
  vtkNew<vtkRenderer>                           left;
  vtkNew<vtkRenderer>                           right;
  vtkNew<vtkRenderer>                           strip;
  vtkNew<vtkTextActor>                          caption;
  Layer                                         input;
  Layer                                         output;
  Layer                                         edges;
  std::vector<vtkSmartPointer<vtkSliderWidget>> sliders;

  void
  ArrangePanels()
  {
    // One property and one camera keep the panels in step.
    output.actor->SetProperty(input.actor->GetProperty());
    right->SetActiveCamera(left->GetActiveCamera());

    const vtkNew<vtkLookupTable> colours;
    colours->SetNumberOfTableValues(2);
    colours->SetTableValue(0, 0, 0, 0, 0);
    colours->SetTableValue(1, 1, 0.5, 0, 1);
    vtkImageProperty * const overlay = edges.actor->GetProperty();
    overlay->SetLookupTable(colours);
    overlay->UseLookupTableScalarRangeOn();
    overlay->SetInterpolationTypeToNearest();
    overlay->SetLayerNumber(1);
    const vtkNew<vtkImageStack> stack;
    stack->AddImage(output.actor);
    stack->AddImage(edges.actor);

    const vtkNew<vtkTextActor> inputCaption;
    inputCaption->SetInput("Input");
    AddCaption(*left, *inputCaption);
    AddCaption(*right, *caption);
    left->AddViewProp(input.actor);
    right->AddViewProp(stack);
    left->SetViewport(0, StripShare, 0.5, 1);
    right->SetViewport(0.5, StripShare, 1, 1);
    strip->SetViewport(0, 0, 1, StripShare);
    strip->SetBackground(0.15, 0.15, 0.18);
    window->AddRenderer(left);
    window->AddRenderer(right);
    window->AddRenderer(strip);
    window->SetSize(2 * PanelPixels, PanelPixels + StripPixels);
    window->SetMultiSamples(0);
  }

  vtkSliderRepresentation2D *
  AddSlider(const std::string &         name,
            double                      minimum,
            double                      maximum,
            double                      value,
            std::function<void(double)> onChange)
  {
    const vtkNew<vtkSliderRepresentation2D> bar;
    bar->SetTitleText(name.c_str());
    bar->SetMinimumValue(std::min(minimum, value));
    bar->SetMaximumValue(std::max(maximum, value));
    bar->SetValue(value);
    bar->SetLabelFormat("%.4g");
    bar->GetPoint1Coordinate()->SetCoordinateSystemToNormalizedViewport();
    bar->GetPoint1Coordinate()->SetValue((sliders.size() + 0.12) / SliderCount, 0.5);
    bar->GetPoint2Coordinate()->SetCoordinateSystemToNormalizedViewport();
    bar->GetPoint2Coordinate()->SetValue((sliders.size() + 0.88) / SliderCount, 0.5);
    bar->SetSliderLength(0.01);
    bar->SetSliderWidth(0.14);
    bar->SetTubeWidth(0.04);
    bar->SetEndCapLength(0);
    bar->SetTitleHeight(0.18);
    bar->SetLabelHeight(0.16);
    bar->GetTubeProperty()->SetColor(0.5, 0.5, 0.5);

    const auto slider = sliders.emplace_back(vtkSmartPointer<vtkSliderWidget>::New());
    slider->SetInteractor(interactor);
    slider->SetDefaultRenderer(strip);
    slider->SetRepresentation(bar);
    slider->SetAnimationModeToJump();
    slider->KeyPressActivationOff();
    slider->EnabledOn();
    Callback::Add(*slider, vtkCommand::InteractionEvent, [bar = bar.Get(), onChange = std::move(onChange)] {
      onChange(bar->GetValue());
    });
    return bar;
  }

  void
  ShowSlice(int slice)
  {
    for (const Layer * layer : { &input, &output, &edges })
    {
      layer->mapper->SetSliceNumber(slice);
    }
    left->ResetCameraClippingRange();
  }
};

Window::Window(const std::string & title, Volume & input, const View & view, bool isOffScreen)
  : m_Parts(std::make_unique<Parts>())
{
  Parts & parts = *m_Parts;
  // Without a display, VTK would draw off screen and wait for ever.
  if (!isOffScreen && (parts.window->IsA("vtkEGLRenderWindow") || parts.window->IsA("vtkOSOpenGLRenderWindow")))
  {
    throw std::runtime_error("There is no display with OpenGL. Set DISPLAY, or write a PNG with --picture.");
  }
  parts.window->SetWindowName(title.c_str());
  parts.window->SetOffScreenRendering(isOffScreen);
  // Sliders need an interactor even off screen, and the usual one needs a display.
  parts.interactor.TakeReference(isOffScreen ? vtkGenericRenderWindowInteractor::New()
                                             : vtkRenderWindowInteractor::New());
  parts.interactor->SetRenderWindow(parts.window);
  parts.interactor->SetInteractorStyle(vtkNew<vtkInteractorStyleImage>());
  parts.ArrangePanels();
  parts.window->Initialize();
  parts.input.Show(input);
  AimCamera(input, *parts.left->GetActiveCamera());
  parts.ShowSlice(view.slice);

  vtkImageProperty * const grey = parts.input.actor->GetProperty();
  grey->SetColorWindow(view.window);
  grey->SetColorLevel(view.level);
  const auto [lowest, highest] = example::FindRange(input);
  const double range = highest - lowest;
  const double lastSlice = input.GetBufferedRegion().GetSize(2) - 1.0;

  auto * const slice =
    parts.AddSlider("Slice", 0, lastSlice, view.slice, [&parts](double value) { parts.ShowSlice(std::lround(value)); });
  auto * const window =
    parts.AddSlider("Window", range / 1000, range, view.window, [grey](double value) { grey->SetColorWindow(value); });
  auto * const level =
    parts.AddSlider("Level", lowest, highest, view.level, [grey](double value) { grey->SetColorLevel(value); });
  // Slices are whole, and dragging in a panel changes the window and the level too.
  Callback::Add(*parts.window, vtkCommand::StartEvent, [=, &parts] {
    slice->SetValue(parts.input.mapper->GetSliceNumber());
    window->SetValue(grey->GetColorWindow());
    level->SetValue(grey->GetColorLevel());
  });
  Callback::Add(*parts.interactor, vtkCommand::CharEvent, [&parts] {
    if (parts.interactor->GetKeyCode() == 'o')
    {
      parts.edges.actor->SetVisibility(!parts.edges.actor->GetVisibility());
      parts.window->Render();
    }
  });
}

Window::~Window() = default;

void
Window::ShowResult(Volume & output, EdgeMap & edges, const std::string & caption)
{
  m_Parts->output.Show(output);
  m_Parts->edges.Show(edges);
  m_Parts->caption->SetInput(caption.c_str());
}

void
Window::AddSlider(const std::string & name, double maximum, double value, const std::function<void(double)> & onChange)
{
  m_Parts->AddSlider(name, 0, maximum, value, onChange);
}

void
Window::Interact()
{
  m_Parts->window->Render();
  m_Parts->interactor->Start();
}

void
Window::WritePicture(const std::string & fileName)
{
  m_Parts->window->Render();
  const vtkNew<vtkWindowToImageFilter> screen;
  screen->SetInput(m_Parts->window);
  screen->ReadFrontBufferOff();
  const vtkNew<vtkPNGWriter> writer;
  writer->SetInputConnection(screen->GetOutputPort());
  writer->SetFileName(fileName.c_str());
  writer->Write();
  if (writer->GetErrorCode() != vtkErrorCode::NoError)
  {
    throw std::runtime_error(fileName + " cannot be written.");
  }
}
} // namespace viewer
