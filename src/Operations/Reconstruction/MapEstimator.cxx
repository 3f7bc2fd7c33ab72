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
#include "Operations/Reconstruction/MapEstimator.h"

#include "Runtime/Error.h"
#include "Runtime/LaunchLimit.h"

namespace itk::accel::mri
{
namespace
{
constexpr Int32        MostCoils = 128;
constexpr Int32        MostOrder = 1 << 15;
constexpr unsigned int LargestRegion = 64;
constexpr int          Threads = 256;
constexpr int          PowerIterations = 16;

/** Eigenvalues within this factor of the threshold are kept in part. */
constexpr double Transition = 1.5;

int
CountMapThreads(Int32 coils)
{
  int pixels = 2;
  while (2 * pixels * coils <= Threads && pixels < 64)
  {
    pixels *= 2;
  }
  return pixels * coils;
}
} // namespace

/** How a calibration region is cut into patches. Every size grows with the region's. */
struct MapEstimator::Windows
{
  Windows(const Grid & calibration, const Grid & whole, Int32 coils, unsigned int mostWidth)
    : region(calibration)
  {
    Extent widths{};
    Extent places{};
    Extent distances{};
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      // Windows wrap around a short axis that was sampled in full, or they would be too narrow for the maps to vary.
      const Int64 length = region.size[axis];
      const bool  wraps = length == whole.size[axis] && length < 2 * Int64{ mostWidth };
      widths[axis] = std::min<Int64>(mostWidth, wraps ? length : (length + 1) / 2);
      places[axis] = wraps ? length : length - widths[axis] + 1;
      distances[axis] = 2 * widths[axis] - 1;
    }
    window = GridOf(widths, 3);
    positions = GridOf(places, 3);
    shifts = GridOf(distances, 3);

    // A small matrix needs small tiles to fill the device.
    tile = window.volume * coils > 1024 ? 64 : 32;
    order = static_cast<Int32>(DivideRoundingUp(window.volume * coils, tile) * tile);
    rows = static_cast<Int32>(DivideRoundingUp(positions.volume, 16) * 16);
    source.Define("TILE", tile).Define("ITEMS", tile / 16);
  }

  Grid          region;
  Grid          window{};
  Grid          positions{};
  Grid          shifts{};
  Int32         tile;
  Int32         order;
  Int32         rows;
  ProgramSource source{ "SignalSpace.cl", Threads };
};

void
MapEstimator::Verify(const Grid & grid, Int32 coils, const CalibrationSettings & settings)
{
  if (settings.regionSize < 8 || settings.regionSize > LargestRegion)
  {
    accelThrow("CalibrationSize is ", settings.regionSize, ", and must be from 8 to ", LargestRegion, '.');
  }
  if (settings.kernelSize < 2)
  {
    accelThrow("KernelSize is ", settings.kernelSize, ", and must be at least 2.");
  }
  if (!(settings.threshold >= 1e-6 && settings.threshold <= 0.25))
  {
    accelThrow("Threshold is ", settings.threshold, ", and must be from 1e-6 to 0.25.");
  }
  if (!(settings.cropThreshold >= 0 && settings.cropThreshold <= 1))
  {
    accelThrow("CropThreshold is ", settings.cropThreshold, ", and must be from 0 to 1.");
  }
  if (coils > MostCoils)
  {
    accelThrow(
      "The k-space has ", coils, " coils, and maps are estimated for at most ", MostCoils, ". Check CoilAxis.");
  }
  const Windows windows(GetLargestCalibration(grid, settings.regionSize), grid, coils, settings.kernelSize);
  if (windows.order > MostOrder)
  {
    accelThrow("A calibration kernel has ",
               windows.order,
               " samples over all coils, and the limit is ",
               MostOrder,
               ". Lower KernelSize.");
  }
}

MapEstimator::MapEstimator(Job & job, const Scan & scan, const CalibrationSettings & settings, Reservation & room)
  : m_Job(job)
  , m_Scan(scan)
  , m_Settings(settings)
  , m_MapsSource("EigenMaps.cl", CountMapThreads(scan.coils))
{
  m_MapsSource.Define("COILS", scan.coils);

  const Windows largest(
    GetLargestCalibration(scan.grid, settings.regionSize), scan.grid, scan.coils, settings.kernelSize);
  const std::size_t coilBytes = scan.coils * sizeof(Complex);
  const std::size_t rowBytes = largest.order * sizeof(Complex);
  const std::size_t shiftRowBytes = largest.shifts.size[0] * coilBytes * scan.coils;
  room.Add(m_Samples, largest.region.volume * coilBytes);
  room.Add(m_Principal, coilBytes);
  room.Add(m_Matrix, largest.order * rowBytes);
  room.Add(m_OtherMatrix, std::max(largest.order, largest.rows) * rowBytes);
  room.Add(m_Vectors, 2 * rowBytes);
  room.Add(m_InverseNorm, sizeof(float));
  room.Add(m_Shifts, largest.shifts.volume * coilBytes * scan.coils);
  room.Add(m_PlaneShifts, largest.shifts.size[1] * shiftRowBytes);
  room.Add(m_RowShifts, scan.grid.size[1] * shiftRowBytes);
}

void
MapEstimator::Estimate(const Calibration & calibration, const Frames & maps)
{
  // Without samples the projector is 0, and so are the maps.
  const bool    hasSignal = !calibration.samples.empty();
  const Windows windows(hasSignal ? calibration.grid : GridOf({}, 0), m_Scan.grid, m_Scan.coils, m_Settings.kernelSize);
  const Int64   elements = Int64{ windows.shifts.volume } * m_Scan.coils * m_Scan.coils;
  Queue &       queue = *m_Job.GetLane().compute;
  if (hasSignal)
  {
    queue.Upload(*m_Samples->buffer, 0, calibration.samples.data(), calibration.samples.size() * sizeof(Complex));
    queue.Upload(*m_Principal->buffer, 0, calibration.principal.data(), m_Scan.coils * sizeof(Complex));
    queue.Finish();
    m_Job.Launch(windows.source,
                 "AverageOverShifts",
                 DivideRoundingUp(elements, Threads),
                 this->FindProjector(windows),
                 windows.order,
                 windows.window,
                 windows.shifts,
                 m_Scan.coils,
                 m_Shifts);
  }
  else
  {
    queue.Zero(*m_Shifts->buffer, elements * sizeof(Complex));
    queue.Zero(*m_Principal->buffer, m_Scan.coils * sizeof(Complex));
  }
  this->FindMaps(windows, maps);
}

DeviceMemoryPointer
MapEstimator::FindProjector(const Windows & windows)
{
  const Int32         order = windows.order;
  const Int64         tiles = order / windows.tile;
  const double        mostOperations = GetMostOperationsPerLaunch(m_Job.GetProperties(), false);
  DeviceMemoryPointer matrix = m_OtherMatrix;
  DeviceMemoryPointer spare = m_Matrix;
  const auto          square = [&](Int32 rows, float squareWeight, float ownWeight, Int32 isScaled) {
    const Int64 groups = tiles * (tiles + 1) / 2;
    const auto  mostGroups = static_cast<Int64>(mostOperations / (4.0 * windows.tile * windows.tile * rows)) + 1;
    for (Int64 first = 0; first < groups; first += mostGroups)
    {
      const Int64 count = std::min(mostGroups, groups - first);
      m_Job.Launch(windows.source,
                   "SquareMatrix",
                   count,
                   static_cast<Int32>(first),
                   matrix,
                   rows,
                   order,
                   spare,
                   squareWeight,
                   ownWeight,
                   isScaled,
                   m_InverseNorm);
      if (groups > mostGroups)
      {
        m_Job.GetLane().compute->Finish();
        m_Job.ReportProgress(0.0F);
      }
    }
    std::swap(matrix, spare);
  };

  const Int64 elements = Int64{ windows.rows } * order;
  m_Job.Launch(windows.source,
               "ListPatches",
               DivideRoundingUp(elements, Threads),
               m_Samples,
               windows.region,
               windows.window,
               windows.positions,
               m_Scan.coils,
               matrix,
               order,
               elements);
  square(windows.rows, 1.0F, 0.0F, 0);
  for (Int32 iteration = 0; iteration < PowerIterations; ++iteration)
  {
    m_Job.Launch(windows.source, "MultiplyVector", order, matrix, order, m_Vectors, iteration, m_InverseNorm);
  }

  // The first step raises, which also folds back an eigenvalue above 1 where the power method fell short.
  std::array values{ m_Settings.threshold / Transition, m_Settings.threshold, m_Settings.threshold * Transition };
  for (Int32 isFirst = 1; values.front() > 0.01 || values.back() < 0.99; isFirst = 0)
  {
    const bool raises = values[1] < 0.5;
    square(order, raises ? -1.0F : 1.0F, raises ? 2.0F : 0.0F, isFirst);
    for (double & value : values)
    {
      value *= raises ? 2 - value : value;
    }
  }
  return matrix;
}

void
MapEstimator::FindMaps(const Windows & windows, const Frames & maps)
{
  const Grid & grid = m_Scan.grid;
  const Grid & shifts = windows.shifts;
  const Int32  rowLayer = shifts.size[0] * m_Scan.coils * m_Scan.coils;
  const Int64  tiles = DivideRoundingUp(grid.size[0], m_MapsSource.GetThreads() / m_Scan.coils);
  const auto   sum = [&](const auto & from, int axis, Int32 layer, const auto & to, Int32 first, Int32 places) {
    const Int64 groups = DivideRoundingUp(Int64{ layer } * places, m_MapsSource.GetThreads());
    m_Job.Launch(m_MapsSource, "SumShifts", groups, from, shifts.size[axis], layer, to, first, places, grid.size[axis]);
  };
  for (Int32 z = 0; z < grid.size[2]; ++z)
  {
    sum(m_Shifts, 2, shifts.size[1] * rowLayer, m_PlaneShifts, z, 1);
    sum(m_PlaneShifts, 1, rowLayer, m_RowShifts, 0, grid.size[1]);
    m_Job.Launch(m_MapsSource,
                 "FindMaps",
                 tiles * grid.size[1],
                 m_RowShifts,
                 shifts.size[0],
                 m_Principal,
                 maps.memory,
                 maps.layout.offset + Int64{ z } * grid.size[0] * grid.size[1],
                 grid,
                 static_cast<float>(m_Settings.cropThreshold));
  }
}

} // namespace itk::accel::mri
