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
// The prelude of every program. With it, one kernel source compiles as CUDA and as OpenCL C 1.2.
//
// Kernels are C with fixed-width type names. Grids and work-groups are one-dimensional, and a group has THREADS
// threads. No product is fused with a sum unless the source says fma(). Barriers stay out of conditional code.

#define ACCEL_JOIN_TOKENS(a, b) a##b
#define ACCEL_JOIN(a, b) ACCEL_JOIN_TOKENS(a, b)

// Four scalars with members x, y, z and w, moved by one access. Their address must be a multiple of their size.
#define ACCEL_X4(Type) ACCEL_JOIN(Type, x4)

// ACCEL_TO(Type)(real) converts. To an integer type it truncates and saturates, and NaN gives 0.
#define ACCEL_TO(Type) ACCEL_JOIN(To, Type)
#define ToFloat32(real) ((Float32)(real))
#define ToFloat64(real) ((Float64)(real))

#define ACCEL_UNROLL _Pragma("unroll")
#define ACCEL_ROLLED _Pragma("unroll 1")

// The work-groups that should fit one compute unit, which bounds a kernel's registers on CUDA.
#ifndef RESIDENT_GROUPS
#  define RESIDENT_GROUPS 1
#endif

#ifdef __CUDACC_RTC__

#  define ACCEL_PTX
#  define ACCEL_KERNEL extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_GROUPS)
#  define ACCEL_FUNCTION static __device__ __forceinline__
#  define ACCEL_GLOBAL
#  define ACCEL_LOCAL
#  define ACCEL_SHARED __shared__ __align__(32)
#  define ACCEL_TABLE static __device__ const
#  define ACCEL_RESTRICT __restrict__

#  define ThreadIndex() ((Int32)threadIdx.x)
#  define GroupIndex() ((UInt32)blockIdx.x)
#  define GroupCount() ((UInt32)gridDim.x)
#  define Barrier() __syncthreads()

template <typename T>
struct alignas(4 * sizeof(T)) Vector4
{
  T x, y, z, w;
};

#  define ACCEL_TYPE(Name, cudaType, openCLType) \
    typedef cudaType      Name;                  \
    typedef Vector4<Name> Name##x4

// The hardware's conversions saturate, but only to 32 or 64 bits, and not all of them turn NaN into 0.
#  define ACCEL_SATURATE(real, Wide, lowest, highest) ((real) == (real) ? min(max((Wide)(real), lowest), highest) : 0)
#  define ToInt8(real) ((Int8)ACCEL_SATURATE(real, Int32, -128, 127))
#  define ToUInt8(real) ((UInt8)ACCEL_SATURATE(real, Int32, 0, 255))
#  define ToInt16(real) ((Int16)ACCEL_SATURATE(real, Int32, -32768, 32767))
#  define ToUInt16(real) ((UInt16)ACCEL_SATURATE(real, Int32, 0, 65535))
#  define ToInt32(real) ((real) == (real) ? __double2int_rz(real) : 0)
#  define ToUInt32(real) ((real) == (real) ? __double2uint_rz(real) : 0U)
#  define ToInt64(real) ((real) == (real) ? __double2ll_rz(real) : 0LL)
#  define ToUInt64(real) ((real) == (real) ? __double2ull_rz(real) : 0ULL)

#else

#  pragma OPENCL FP_CONTRACT OFF

#  define ACCEL_KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
#  define ACCEL_FUNCTION static inline __attribute__((always_inline))
#  define ACCEL_GLOBAL __global
#  define ACCEL_LOCAL __local
#  define ACCEL_SHARED __local __attribute__((aligned(32)))
#  define ACCEL_TABLE __constant
#  define ACCEL_RESTRICT restrict

#  define ThreadIndex() ((Int32)get_local_id(0))
#  define GroupIndex() ((UInt32)get_group_id(0))
#  define GroupCount() ((UInt32)get_num_groups(0))

// A lone thread waits for nobody, and a barrier in a loop can crash PoCL 5's compiler.
#  if THREADS > 1
#    define Barrier() barrier(CLK_LOCAL_MEM_FENCE)
#  else
#    define Barrier()
#  endif

#  define ACCEL_TYPE(Name, cudaType, openCLType) \
    typedef openCLType Name;                     \
    typedef openCLType##4 Name##x4

// NVIDIA's conversions do not turn a double NaN into 0, as the standard asks.
#  define ACCEL_ZERO_NAN(real) ((real) == (real) ? (real) : 0)
#  define ToInt8(real) convert_char_sat_rtz(ACCEL_ZERO_NAN(real))
#  define ToUInt8(real) convert_uchar_sat_rtz(ACCEL_ZERO_NAN(real))
#  define ToInt16(real) convert_short_sat_rtz(ACCEL_ZERO_NAN(real))
#  define ToUInt16(real) convert_ushort_sat_rtz(ACCEL_ZERO_NAN(real))
#  define ToInt32(real) convert_int_sat_rtz(ACCEL_ZERO_NAN(real))
#  define ToUInt32(real) convert_uint_sat_rtz(ACCEL_ZERO_NAN(real))
#  define ToInt64(real) convert_long_sat_rtz(ACCEL_ZERO_NAN(real))
#  define ToUInt64(real) convert_ulong_sat_rtz(ACCEL_ZERO_NAN(real))

#endif

ACCEL_TYPE(Int8, signed char, char);
ACCEL_TYPE(UInt8, unsigned char, uchar);
ACCEL_TYPE(Int16, short, short);
ACCEL_TYPE(UInt16, unsigned short, ushort);
ACCEL_TYPE(Int32, int, int);
ACCEL_TYPE(UInt32, unsigned int, uint);
ACCEL_TYPE(Int64, long long, long);
ACCEL_TYPE(UInt64, unsigned long long, ulong);
ACCEL_TYPE(Float32, float, float);
#ifdef cl_khr_fp64
#  pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if defined(__CUDACC_RTC__) || defined(cl_khr_fp64)
ACCEL_TYPE(Float64, double, double);
#endif

// ACCEL_STEP(Type, pointer, count, strideBytes) moves a global pointer by a count that is not negative. NVIDIA's
// compilers would take a chain of such sums apart, and spend twice the instructions on each address.
#define ACCEL_STEP(Type, pointer, count, strideBytes) ((ACCEL_GLOBAL Type *)StepBytes(pointer, count, strideBytes))
ACCEL_FUNCTION ACCEL_GLOBAL char *
StepBytes(ACCEL_GLOBAL const void * pointer, UInt32 count, UInt64 strideBytes)
{
#ifdef ACCEL_PTX
  ACCEL_GLOBAL char * result;
  asm("mad.lo.u64 %0, %1, %2, %3;" : "=l"(result) : "l"((UInt64)count), "l"(strideBytes), "l"(pointer));
#  ifdef __CUDACC_RTC__
  __builtin_assume(__isGlobal(result));
#  endif
  return result;
#else
  return (ACCEL_GLOBAL char *)pointer + count * strideBytes;
#endif
}

// Returns its argument, but keeps the compiler from moving what depends on it out of a loop and into registers.
ACCEL_FUNCTION Int32
Unhoisted(Int32 value)
{
#ifdef ACCEL_PTX
  asm volatile("" : "+r"(value));
#endif
  return value;
}
