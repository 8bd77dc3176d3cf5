// Lets the same kernels be OpenCL C for the GPU and plain C for the host.
#pragma once

// compare.py has the same numbers and the same record.
enum { group_size = 96, group_count = 2, invocations = group_size * group_count, slots = 8 };

#ifdef __AMDGCN__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define shared local
#define local_id() __builtin_amdgcn_workitem_id_x()
#define group_id() __builtin_amdgcn_workgroup_id_x()
#define barrier()                                                                       \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#define ENTRY kernel __attribute__((reqd_work_group_size(group_size, 1, 1)))
#define HALF(function, ...) __builtin_##function##f16(__VA_ARGS__)
#else
#include <stdbool.h>
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef _Float16 half;
#define VECTOR(type, count) typedef type type##count __attribute__((ext_vector_type(count)))
VECTOR(uchar, 4);
VECTOR(short, 2);
VECTOR(ushort, 2);
VECTOR(uint, 3);
VECTOR(uint, 4);
VECTOR(half, 2);
#define global
#define local
#define constant const
#define shared static
#define ENTRY
// The C library has no functions of halves. Those of floats are precise enough to round again.
#define HALF(function, ...) ((half)__builtin_##function##f(__VA_ARGS__))
uint local_id(void);
uint group_id(void);
void barrier(void);
#endif

// Without instructions for halves, clang would round to float first.
#if defined(__AMDGCN__) && !defined(__GFX6__) && !defined(__GFX7__)
#define fma16 __builtin_fmaf16
#else
#define fma16(x, y, z) ((half)__builtin_fma(x, y, z))
#endif

/// What one invocation gets.
typedef struct {
  ulong A, B, C;
  double X, Y, Z;
  uint a, b, c;
  float x, y, z;
  half p, q, r, s;
} Input;

#define INLINE static inline __attribute__((always_inline))
#define AS(type, ...) __builtin_bit_cast(type, __VA_ARGS__)

/// `me` counts within the workgroup, and `id` within the dispatch.
#define KERNEL(name) ENTRY void name(global ulong* restrict out, global const Input* restrict in)
#define me local_id()
#define id (group_id() * group_size + me)

/// A kernel whose invocations do not interact. It fills a row of results from one input.
#define LANES(name)                                       \
  INLINE void name##_body(global ulong* row, Input v);    \
  KERNEL(name) { name##_body(out + id * slots, in[id]); } \
  INLINE void name##_body(global ulong* row, Input v)

/// Likewise, and a second kernel that takes the inputs one by one, so that clang chooses scalar instructions.
#define BOTH(name)                                                                      \
  INLINE void name##_body(global ulong* row, Input v);                                  \
  KERNEL(name##_scalar) {                                                               \
    if (me != 0) return;                                                                \
    _Pragma("nounroll") for (uint at = group_id(); at < invocations; at += group_count) \
        name##_body(out + at * slots, in[at]);                                          \
  }                                                                                     \
  LANES(name)

INLINE ulong pair(uint low, uint high) { return (ulong)high << 32 | low; }
INLINE ulong quad(ushort a, ushort b, ushort c, ushort d) { return pair((uint)b << 16 | a, (uint)d << 16 | c); }

// The bits of a float. C says nothing of those of a NaN.
INLINE ushort f16(half value) { return value != value ? 0x7e00 : AS(ushort, value); }
INLINE uint f32(float value) { return value != value ? 0x7fc00000 : AS(uint, value); }
INLINE ulong f64(double value) { return value != value ? 0x7ff8000000000000 : AS(ulong, value); }

#define min(x, y) ((x) < (y) ? (x) : (y))
#define max(x, y) ((x) > (y) ? (x) : (y))
