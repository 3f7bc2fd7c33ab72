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
#include "Runtime/HandOff.h"

#include "itkAccelExecutor.h"

#include <algorithm>
#include <set>

namespace itk::accel
{
namespace
{
/** A plain pointer, since a filter may run after this thread's objects have been destroyed. */
thread_local const HandOffScope * innermostScope = nullptr;

bool
DependsOn(const DataObject * image, const ProcessObject * producer, std::set<const ProcessObject *> & visited)
{
  ProcessObject * const source = image != nullptr ? image->GetSource().GetPointer() : nullptr;
  if (source == nullptr || source == producer || !visited.insert(source).second)
  {
    return source == producer;
  }
  const auto inputs = source->GetInputs();
  return std::ranges::any_of(inputs, [&](const auto & input) { return DependsOn(input, producer, visited); });
}

/** If another input comes from the same source, its filter would update that source while the request is open. */
bool
IsOnlyPathToSource(ProcessObject * consumer, const DataObject * image)
{
  const ProcessObject * const source = image->GetSource();
  const auto                  inputs = consumer->GetInputs();
  return std::ranges::count_if(inputs, [&](const auto & input) {
           std::set<const ProcessObject *> visited;
           return DependsOn(input, source, visited);
         }) == 1;
}
} // namespace

HandOffScope::HandOffScope(ProcessObject * consumer)
  : m_Outer(innermostScope)
{
  for (const auto & input : consumer->GetIndexedInputs())
  {
    if (input && input->GetSource() && IsOnlyPathToSource(consumer, input))
    {
      const auto request = std::make_shared<HandOffRequest>();
      request->consumer = consumer;
      request->image = input;
      request->isReleased = input->ShouldIReleaseData();
      m_Requests.push_back(request);
    }
  }
  innermostScope = this;
}

HandOffScope::~HandOffScope()
{
  innermostScope = m_Outer;
}

HandOffRequest *
HandOffScope::Find(const DataObject * image) const
{
  for (const auto & request : m_Requests)
  {
    if (request->image == image)
    {
      return request.get();
    }
  }
  return m_Outer != nullptr ? m_Outer->Find(image) : nullptr;
}

HandOffRequest *
FindRequest(const DataObject * image)
{
  return innermostScope != nullptr ? innermostScope->Find(image) : nullptr;
}

HandOffRequest *
ClaimRequest(const DataObject * image)
{
  HandOffRequest * const request = FindRequest(image);
  return request != nullptr && std::exchange(request->isOpen, false) ? request : nullptr;
}

} // namespace itk::accel
