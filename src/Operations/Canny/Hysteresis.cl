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
// Hysteresis by union-find, so that its cost hardly depends on how far an edge winds.
//
// `edges` marks the strong pixels and `pending` the undecided. A node is a run of pending bits within a word, and node
// STRONG stands for all strong pixels. A thread takes a word, or in Flatten a node. The host launches
//
//   NumberRuns, LinkFirstContacts, Flatten, UniteOtherContacts, Flatten, AcceptRuns.
//
// Along a thin edge most runs touch only one earlier run, so the first links build most of each tree without atomics.

#include "Atomics.cl"
#include "BitPlanes.cl"
#include "Bits.cl"

#define STRONG 0U

#define FOR_EACH_WORD(word, shape) \
  for (UInt32 word = GlobalIndex() * ITEMS, end = min(word + ITEMS, (shape).words); word < end; ++word)

ACCEL_FUNCTION UInt32
StartsOfRuns(UInt32 bits)
{
  return bits & ~(bits << 1);
}

ACCEL_FUNCTION UInt32
WithoutLowestRun(UInt32 bits)
{
  return bits & (bits + (bits & -bits));
}

// Halves the path on its way. Whatever other threads write meanwhile, a node's parent stays one of its ancestors.
ACCEL_FUNCTION UInt32
FindRoot(ACCEL_GLOBAL volatile UInt32 * parents, UInt32 node)
{
  UInt32 parent = node == STRONG ? STRONG : parents[node];
  for (UInt32 above; parent != node && parent != STRONG && (above = parents[parent]) != parent; parent = above)
  {
    parents[node] = above;
    node = parent;
  }
  return parent;
}

// A root only ever goes below a smaller one, so there is no cycle and STRONG stays a root.
ACCEL_FUNCTION void
Unite(ACCEL_GLOBAL UInt32 * parents, UInt32 a, UInt32 b)
{
  for (;;)
  {
    const UInt32 rootA = FindRoot(parents, a);
    const UInt32 rootB = FindRoot(parents, b);
    const UInt32 larger = max(rootA, rootB);
    b = min(rootA, rootB);
    if (larger == b || (a = AtomicCompareExchange(parents + larger, larger, b)) == larger)
    {
      return;
    }
  }
}

// Goes through what each run of a word touches: strong pixels first, and then earlier runs.
ACCEL_FUNCTION void
VisitContacts(bool                        linksFirst,
              UInt32                      word,
              ACCEL_GLOBAL const UInt32 * edges,
              ACCEL_GLOBAL const UInt32 * pending,
              ACCEL_GLOBAL const UInt32 * firstNodes,
              ACCEL_GLOBAL UInt32 *       parents,
              const PlaneShape *          shape)
{
  UInt32 bits = pending[word];
  if (bits == 0)
  {
    return;
  }
  const UInt32 borders = BordersOf(word, shape);
  UInt32       nearStrong = 0;
  LOOP_AROUND
  for (Int32 number = 0; number < AROUND; ++number)
  {
    UInt32 other = word;
    nearStrong |= Reach(MoveAround(&other, number, borders, shape) ? edges[other] : 0, 1 - number % 3);
  }

  for (UInt32 node = firstNodes[word]; bits != 0; ++node)
  {
    const UInt32 run = bits ^ WithoutLowestRun(bits);
    UInt32       parent = (run & nearStrong) != 0 ? STRONG : node;
    bits ^= run;
    LOOP_AROUND
    for (Int32 number = 0; number < AROUND / 2; ++number)
    {
      UInt32       other = word;
      const UInt32 reach = Reach(run, number % 3 - 1);
      const UInt32 theirs = MoveAround(&other, number, borders, shape) && reach != 0 ? pending[other] : 0;
      const UInt32 touched = theirs & reach;
      if (touched != 0 && (parent == node || !linksFirst))
      {
        // The runs that one run touches in a word have consecutive numbers.
        UInt32       contact = firstNodes[other] + CountOnes(StartsOfRuns(theirs) & (touched ^ (touched - 1))) - 1;
        const UInt32 end = contact + CountOnes(StartsOfRuns(touched));
        parent = parent == node ? contact++ : parent;
        ACCEL_ROLLED
        for (; !linksFirst && contact < end; ++contact)
        {
          Unite(parents, parent, contact);
        }
      }
    }
    if (linksFirst)
    {
      parents[node] = parent;
    }
  }
}

// Gives each word its first node. `counter` holds the number of runs so far.
ACCEL_KERNEL
NumberRuns(ACCEL_GLOBAL const UInt32x4 * ACCEL_RESTRICT pending,
           ACCEL_GLOBAL UInt32x4 * ACCEL_RESTRICT       firstNodes,
           ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT         counter,
           const UInt32                                 quads)
{
  ACCEL_SHARED UInt32 ofGroup[2];
  if (ThreadIndex() == 0)
  {
    ofGroup[0] = 0;
  }
  Barrier();

  const UInt32 begin = GlobalIndex() * ITEMS;
  const UInt32 end = min(begin + ITEMS, quads);
  UInt32       runs = 0;
  for (UInt32 quad = begin; quad < end; ++quad)
  {
    const UInt32x4 bits = pending[quad];
    runs += CountOnes(StartsOfRuns(bits.x)) + CountOnes(StartsOfRuns(bits.y)) + CountOnes(StartsOfRuns(bits.z)) +
            CountOnes(StartsOfRuns(bits.w));
  }
  UInt32 node = 1 + AtomicAdd(ofGroup, runs);
  Barrier();

  if (ThreadIndex() == 0)
  {
    ofGroup[1] = AtomicAdd(counter, ofGroup[0]);
  }
  Barrier();

  node += ofGroup[1];
  for (UInt32 quad = begin; quad < end; ++quad)
  {
    const UInt32x4 bits = pending[quad];
    UInt32x4       first;
    first.x = node;
    first.y = first.x + CountOnes(StartsOfRuns(bits.x));
    first.z = first.y + CountOnes(StartsOfRuns(bits.y));
    first.w = first.z + CountOnes(StartsOfRuns(bits.z));
    node = first.w + CountOnes(StartsOfRuns(bits.w));
    firstNodes[quad] = first;
  }
}

#define CONTACT_KERNEL(Name, linksFirst)                                            \
  ACCEL_KERNEL Name(ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT edges,               \
                    ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT pending,             \
                    ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT firstNodes,          \
                    ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT       parents,             \
                    const PlaneShape                           shape)               \
  {                                                                                 \
    FOR_EACH_WORD(word, shape)                                                      \
    {                                                                               \
      VisitContacts(linksFirst, word, edges, pending, firstNodes, parents, &shape); \
    }                                                                               \
  }

CONTACT_KERNEL(LinkFirstContacts, true)
CONTACT_KERNEL(UniteOtherContacts, false)

// Points each node at its root. A thread publishes every step, so a chain shrinks by pointer jumping.
ACCEL_KERNEL
Flatten(ACCEL_GLOBAL volatile UInt32 * parents, ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT counter)
{
  const UInt32 nodes = counter[0];
  const UInt32 share = nodes / GroupCount() + 1;
  const UInt64 end = min((UInt64)share * (GroupIndex() + 1), (UInt64)nodes);
  for (UInt64 number = (UInt64)share * GroupIndex() + ThreadIndex(); number < end; number += THREADS)
  {
    const UInt32 node = (UInt32)number + 1;
    for (UInt32 parent = parents[node], above;
         parent != node && parent != STRONG && (above = parents[parent]) != parent;)
    {
      parents[node] = parent = above;
    }
  }
}

ACCEL_KERNEL
AcceptRuns(ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT       edges,
           ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT pending,
           ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT firstNodes,
           ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT parents,
           const PlaneShape                           shape)
{
  FOR_EACH_WORD(word, shape)
  {
    UInt32 accepted = edges[word];
    for (UInt32 bits = pending[word], node = firstNodes[word]; bits != 0; bits = WithoutLowestRun(bits))
    {
      accepted |= parents[node++] == STRONG ? bits ^ WithoutLowestRun(bits) : 0;
    }
    edges[word] = accepted;
  }
}
