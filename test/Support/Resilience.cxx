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
#include "Support/Resilience.h"

#include "Runtime/DeviceRegistry.h"
#include "Runtime/Tuning.h"
#include "Support/Images.h"
#include "Support/StandInDevice.h"

namespace itk::accel::test
{
namespace
{
class Trial
{
public:
  Trial(const OrdealSubject & subject, const Ordeal & ordeal)
    : m_Subject(subject)
    , m_Ordeal(ordeal)
    , m_Device(DeviceTest::GetParam().device)
    , m_GpuShapes(Tuned("GpuShapes", FindDevice(m_Device).GetProperties().isCPU ? 0 : 1))
  {
    AccelConfiguration::SetMemoryLimit(0);
    this->Update(m_Device);
    m_Expected = m_Subject.getOutput().view;
    const auto * const pixels = static_cast<const std::byte *>(m_Expected.host);
    m_Pixels.assign(pixels, pixels + m_Expected.Bytes());
    m_Expected.host = m_Pixels.data();
    m_Further = this->GetFurtherResults();
    this->SetCrowded(false);
  }

  ITK_DISALLOW_COPY_AND_MOVE(Trial);

  ~Trial()
  {
    OverrideTuning({ { "GpuShapes", m_GpuShapes } });
    AccelConfiguration::SetDevice(m_Device);
    AccelConfiguration::SetMemoryLimit(0);
  }

  /** Small images get the slabs, rings and helpers of large ones. In a crowd, others seem to update at the same time.
   */
  void
  SetCrowded(bool isCrowded) const
  {
    OverrideTuning({ { "GpuShapes", m_GpuShapes },
                     { "SlabCostKiB", 1 },
                     { "RingKiB", 32 },
                     { "HelperKiB", 16 },
                     { "EdgePieceKiB", 4 },
                     { "SharedMicroseconds", 0 },
                     { "LearnsCrews", 0 },
                     { "Crowd", isCrowded ? 1 : 3 } });
  }

  /** Launches the kernels in a GPU's shapes, on buffers with no byte to spare. */
  void
  ShowKernels(const StandInDevice & device)
  {
    OverrideTuning({ { "GpuShapes", 1 }, { "RoundsSizes", 0 }, { "HostEdges", 0 } });
    this->ExpectSame(device.name);
    AccelConfiguration::SetMemoryLimit(m_Ordeal.limitBytes);
    this->ExpectSame(device.name);
  }

  /** Each program fails to compile once. */
  void
  FailCompiles(StandInDevice & device)
  {
    SCOPED_TRACE("failed compiles");
    std::int64_t failures = 0;
    for (; failures < 100; ++failures)
    {
      device.Fail(Step::Compile, failures == 0 ? 0 : 1);
      if (this->Attempt(device.name, device))
      {
        break;
      }
    }
    EXPECT_FALSE(device.hasFailed);
    device.Heal();
  }

  void
  LimitMemory(StandInDevice & device)
  {
    for (const std::string & name : { m_Device, device.name })
    {
      SCOPED_TRACE("under the limit, on " + name);
      AccelConfiguration::ReleaseMemory();
      AccelConfiguration::ResetStatistics();
      AccelConfiguration::SetMemoryLimit(m_Ordeal.limitBytes);
      this->ExpectSame(name);
      EXPECT_LE(AccelConfiguration::GetStatistics().peakDeviceBytes, m_Ordeal.limitBytes);
    }

    SCOPED_TRACE("on a device that is nearly full");
    AccelConfiguration::ReleaseMemory();
    AccelConfiguration::ResetStatistics();
    AccelConfiguration::SetMemoryLimit(0);
    this->ExpectSame(device.name);
    EXPECT_GT(AccelConfiguration::GetStatistics().peakDeviceBytes, m_Ordeal.limitBytes) << "The limit tests nothing.";
    AccelConfiguration::ReleaseMemory();
    device.freeBytes = m_Ordeal.limitBytes / 2 * 3;
    this->ExpectSame(device.name);
    device.Heal();
  }

  void
  Share(const std::string & list)
  {
    for (const std::uint64_t limit : { std::uint64_t{ 0 }, m_Ordeal.limitBytes })
    {
      SCOPED_TRACE(testing::Message() << "on " << list << ", limit " << limit);
      AccelConfiguration::SetMemoryLimit(limit);

      // One device may do all before the other's thread has started.
      int updates = 0;
      do
      {
        this->ExpectSame(list);
      } while (m_Ordeal.isShared && m_Subject.getLastDevice() != list && ++updates < 100);
      EXPECT_TRUE(m_Subject.getLastDevice() == list || !m_Ordeal.isShared) << m_Subject.getLastDevice();
    }
  }

  void
  LeaveOut(StandInDevice & full, const StandInDevice & able)
  {
    SCOPED_TRACE("on a list with a full device");
    AccelConfiguration::SetMemoryLimit(0);
    AccelConfiguration::ReleaseMemory();
    full.freeBytes = 0;
    for (const std::string & list : { full.name + ',' + able.name, able.name + ',' + full.name })
    {
      this->ExpectSame(list);
      EXPECT_EQ(m_Subject.getLastDevice(), able.name);
    }
    full.Heal();
  }

  /** Fails calls of each kind that are spread from the first to the last. */
  void
  FailSteps(const std::string & list, StandInDevice & device, std::uint64_t limit, std::int64_t mostOfKind)
  {
    AccelConfiguration::SetMemoryLimit(limit);
    AccelConfiguration::ReleaseMemory();
    device.Heal();
    this->ExpectSame(list);
    const std::vector<std::int64_t> calls(device.calls.begin(), device.calls.end());
    for (std::size_t kind = 0; kind < StepCount; ++kind)
    {
      const auto         step = static_cast<Step>(kind);
      const std::int64_t tries = step == Step::Compile ? 0 : std::min(calls[kind], mostOfKind);
      for (std::int64_t i = 0; i < tries && !testing::Test::HasFailure(); ++i)
      {
        const std::int64_t number = i * (calls[kind] - 1) / std::max<std::int64_t>(tries - 1, 1);
        SCOPED_TRACE(testing::Message() << list << ", limit " << limit << ", step " << kind << ", call " << number);
        this->ExpectNoLeak(device);
        device.Fail(step, number);
        const bool succeeds = this->Attempt(list, device);
        EXPECT_TRUE(succeeds || step != Step::AllocatePinned);
        EXPECT_FALSE(succeeds && device.hasFailed && (step == Step::Launch || step == Step::Copy));
        device.Heal();
        if (!succeeds)
        {
          // Without Modified(): the failed update must not count as done.
          m_Subject.filter->UpdateLargestPossibleRegion();
          this->Check();
        }
      }
    }
    this->ExpectNoLeak(device);
  }

private:
  std::vector<double>
  GetFurtherResults() const
  {
    return m_Ordeal.getFurtherResults ? m_Ordeal.getFurtherResults() : std::vector<double>();
  }

  void
  Update(const std::string & device)
  {
    // The pool gives the same memory back, in which an earlier result would hide pixels that were not written.
    const ImagePort output = m_Subject.getOutput();
    std::fill_n(static_cast<std::byte *>(output.view.host), output.hostBytes, std::byte{ 0x5A });
    AccelConfiguration::SetDevice(device);
    m_Subject.filter->Modified();
    m_Subject.filter->UpdateLargestPossibleRegion();
  }

  void
  Check() const
  {
    const ImageView * const magnitude = m_Ordeal.tolerance > 0.0 ? &m_Expected : nullptr;
    EXPECT_TRUE(Compare(m_Subject.getOutput(), m_Expected, magnitude, 0.0, m_Ordeal.tolerance));
    const std::vector<double> further = this->GetFurtherResults();
    const auto isClose = [this](double a, double b) { return a == b || std::abs(a - b) <= m_Ordeal.tolerance; };
    EXPECT_TRUE(std::equal(further.begin(), further.end(), m_Further.begin(), m_Further.end(), isClose));
    EXPECT_NE(m_Subject.getLastDevice(), "itk");
  }

  void
  ExpectSame(const std::string & device)
  {
    this->Update(device);
    this->Check();
  }

  /** Expects the right result, or an error that names the filter, the device and the fault. */
  bool
  Attempt(const std::string & list, const StandInDevice & device)
  {
    try
    {
      this->ExpectSame(list);
      return true;
    }
    catch (const ExceptionObject & error)
    {
      const std::string text = error.GetDescription();
      const auto        has = [&](const std::string & words) { return text.find(words) != std::string::npos; };
      EXPECT_TRUE(device.hasFailed && has(m_Subject.filter->GetNameOfClass()) && has(device.name)) << text;
      EXPECT_TRUE(has("injected") || (device.freeBytes != SIZE_MAX && has("bytes"))) << text;
      return false;
    }
  }

  static void
  ExpectNoLeak(const StandInDevice & device)
  {
    AccelConfiguration::ReleaseMemory();
    EXPECT_EQ(device.resources, 0);
  }

  const OrdealSubject &  m_Subject;
  const Ordeal &         m_Ordeal;
  std::string            m_Device;
  int                    m_GpuShapes;
  std::vector<std::byte> m_Pixels;
  ImageView              m_Expected;
  std::vector<double>    m_Further;
};
} // namespace

void
ExpectResilient(const OrdealSubject & subject, const Ordeal & ordeal)
{
  Trial             trial(subject, ordeal);
  StandInDevice &   first = StandInDevice::Create(DeviceTest::GetParam().device);
  StandInDevice &   second = StandInDevice::Create(DeviceTest::GetParam().device);
  const std::string both = first.name + ',' + second.name;
  if (const char * const checks = std::getenv("ACCEL_TEST_CHECKS");
      checks != nullptr && std::string(checks) == "kernels")
  {
    trial.ShowKernels(first);
    return;
  }
  trial.FailCompiles(first);
  if (ordeal.limitBytes != 0)
  {
    trial.LimitMemory(first);
  }
  trial.Share(both);
  trial.LeaveOut(first, second);
  trial.FailSteps(first.name, first, 0, 8);
  trial.FailSteps(first.name, first, ordeal.limitBytes, 4);
  if (ordeal.isShared)
  {
    trial.FailSteps(both, second, 0, 2);
  }
  trial.SetCrowded(true);
  trial.FailSteps(first.name, first, ordeal.limitBytes, 1);
}

} // namespace itk::accel::test
