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
#ifndef AccelMapEstimator_h
#define AccelMapEstimator_h

#include "Operations/Reconstruction/Calibration.h"

namespace itk::accel::mri
{

/** Estimates coil sensitivities by ESPIRiT. SignalSpace.cl and EigenMaps.cl have the method. */
class MapEstimator
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(MapEstimator);
  MapEstimator(Job & job, const Scan & scan, const CalibrationSettings & settings, Reservation & room);
  ~MapEstimator() = default;

  /** Throws if the settings or the scan are past a limit. */
  static void
  Verify(const Grid & grid, Int32 coils, const CalibrationSettings & settings);

  /** Writes one frame of maps. */
  void
  Estimate(const Calibration & calibration, const Frames & maps);

private:
  struct Windows;

  /** Returns the buffer that holds the projector. */
  DeviceMemoryPointer
  FindProjector(const Windows & windows);

  void
  FindMaps(const Windows & windows, const Frames & maps);

  Job &                     m_Job;
  const Scan &              m_Scan;
  const CalibrationSettings m_Settings;
  ProgramSource             m_MapsSource;
  DeviceMemoryPointer       m_Samples;
  DeviceMemoryPointer       m_Principal;
  DeviceMemoryPointer       m_Matrix;
  DeviceMemoryPointer       m_OtherMatrix;
  DeviceMemoryPointer       m_Vectors;
  DeviceMemoryPointer       m_InverseNorm;
  DeviceMemoryPointer       m_Shifts;
  DeviceMemoryPointer       m_PlaneShifts;
  DeviceMemoryPointer       m_RowShifts;
};

} // namespace itk::accel::mri

#endif
