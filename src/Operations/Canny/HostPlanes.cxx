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
#include "Operations/Canny/HostPlanes.h"

#include "Runtime/Tiling.h"
#include "Runtime/Transfer.h"

#include <atomic>

namespace itk::accel
{
namespace
{
/** Turns the pending pixels that connect to some edges into edges. Floods on other threads may meet it. */
class Flood
{
public:
  Flood(const Extent & size, void * edges, const void * pending)
    : m_Size(size)
    , m_Edges(static_cast<UInt32 *>(edges))
    , m_Pending(static_cast<const UInt32 *>(pending))
  {}

  void
  StartFrom(const Box & words)
  {
    ForEach({ words.index[0], words.index[1], words.index[2], words.index[3] },
            { words.End(0), words.End(1), words.End(2), words.End(3) },
            [this](const Place & place) {
              this->Spread({ place, this->EdgesAt(this->NumberOf(place)).load(std::memory_order_relaxed) });
              while (!m_Front.empty())
              {
                const NewEdges next = m_Front.back();
                m_Front.pop_back();
                this->Spread(next);
              }
            });
  }

private:
  using Place = std::array<std::int64_t, CANNY_AXES>;

  struct NewEdges
  {
    Place  place;
    UInt32 bits;
  };

  template <typename TVisit>
  static void
  ForEach(const Place & begin, const Place & end, const TVisit & visit)
  {
    for (Place place = begin; place.back() < end.back();)
    {
      visit(place);
      for (unsigned int a = 0; ++place[a] == end[a] && a + 1 < CANNY_AXES; ++a)
      {
        place[a] = begin[a];
      }
    }
  }

  std::int64_t
  NumberOf(const Place & place) const
  {
    return place[0] + m_Size[0] * (place[1] + m_Size[1] * (place[2] + m_Size[2] * place[3]));
  }

  std::atomic_ref<UInt32>
  EdgesAt(std::int64_t word) const
  {
    return std::atomic_ref(m_Edges[word]);
  }

  static UInt32
  Widen(UInt32 bits)
  {
    return bits | bits << 1 | bits >> 1;
  }

  void
  Spread(const NewEdges & from)
  {
    if (from.bits == 0)
    {
      return;
    }
    Place begin;
    Place end;
    for (unsigned int a = 0; a < CANNY_AXES; ++a)
    {
      begin[a] = std::max<std::int64_t>(from.place[a] - (a > 0 ? 1 : from.bits & 1), 0);
      end[a] = std::min(from.place[a] + 1 + (a > 0 ? 1 : from.bits >> 31), m_Size[a]);
    }
    ForEach(begin, end, [&](const Place & place) {
      const std::int64_t side = place[0] - from.place[0];
      this->Claim(place, side == 0 ? Widen(from.bits) : (side < 0 ? 1U << 31 : 1U));
    });
  }

  /** Takes the runs that contain a touched pixel. Whichever flood sets a bit first goes on from it. */
  void
  Claim(const Place & place, UInt32 touched)
  {
    const std::int64_t word = this->NumberOf(place);
    const UInt32       open = m_Pending[word] & ~this->EdgesAt(word).load(std::memory_order_relaxed);
    UInt32             runs = touched & open;
    if (runs == 0)
    {
      return;
    }
    while ((Widen(runs) & open) != runs)
    {
      runs = Widen(runs) & open;
    }
    m_Front.push_back({ place, runs & ~this->EdgesAt(word).fetch_or(runs, std::memory_order_relaxed) });
  }

  Extent                m_Size;
  UInt32 *              m_Edges;
  const UInt32 *        m_Pending;
  std::vector<NewEdges> m_Front;
};

/** Parts of a border that are worth a task each. */
Extent
PartSizeOf(const Box & border)
{
  Extent       size = border.size;
  std::int64_t room = 4096;
  for (std::int64_t & length : size)
  {
    length = std::min(length, room);
    room /= length;
  }
  return size;
}
} // namespace

HostPlanes::HostPlanes(const ImageView & image)
  : m_Plane{ ScalarType::UInt32, 1, image.dimension, WordsOf(image), WordsOf(image), nullptr, nullptr }
{}

void
HostPlanes::Receive(Job & job, const Hysteresis & block)
{
  const Box & words = block.GetWords();
  const auto  download = [&](const DeviceMemoryPointer & from, PooledHostMemory & to) {
    ImageView onHost = m_Plane;
    {
      const std::lock_guard lock(m_Mutex);
      if (!to)
      {
        to = MakePooledHostMemory(m_Plane.Bytes());
      }
      onHost.host = to.get();
      TouchIfUnused(job, onHost);
    }
    ImageView onDevice = m_Plane;
    onDevice.buffered = words;
    onDevice.device = from;
    TransferImage(job, onHost, onDevice, Direction::Download);
  };
  download(block.GetEdges(), m_Edges);
  if (words == m_Plane.whole)
  {
    return;
  }
  download(block.GetPending(), m_Pending);

  const std::lock_guard lock(m_Mutex);
  for (unsigned int axis = 0; axis < m_Plane.dimension; ++axis)
  {
    Box border = words;
    border.size[axis] = 1;
    if (words.index[axis] > 0)
    {
      m_Borders.push_back(border);
    }
    if (words.End(axis) < m_Plane.whole.size[axis])
    {
      border.index[axis] = words.End(axis) - 1;
      m_Borders.push_back(border);
    }
  }
}

void
HostPlanes::JoinBlocks(unsigned int threads)
{
  std::vector<Box> parts;
  for (const Box & border : m_Borders)
  {
    const Extent size = PartSizeOf(border);
    for (std::int64_t part = 0, count = CountParts(border, size); part < count; ++part)
    {
      parts.push_back(GetPart(border, size, part));
    }
  }
  RunOnTeam(parts.size(), std::min(threads - 1, 15U), [&](std::size_t part) {
    Flood(m_Plane.whole.size, m_Edges.get(), m_Pending.get()).StartFrom(parts[part]);
  });
}

} // namespace itk::accel
