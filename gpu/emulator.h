// Just enough of CUDA for g++ to run the lab, so that it can be tested without a GPU.
//
// The 32 lanes of a warp are coroutines. Each runs until it needs the others, then hands over to
// the next. Warps run one after another, so a block that synchronises must be a single warp.
#pragma once

#include <setjmp.h>
#include <ucontext.h>

#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

#define __device__
#define __host__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(...)

constexpr int MAX_WARPS_PER_BLOCK = 1;

using std::abs, std::max, std::min;

inline struct {
  unsigned x;
} threadIdx, blockIdx, blockDim, gridDim;
alignas(16) inline char shared_memory[228 << 10];

namespace emulator {
inline std::function<void()> kernel;
inline jmp_buf lanes[32], launcher;
inline unsigned first_thread, current, rounds[32], offers[2][32];

inline void hand_over() {
  if (_setjmp(lanes[current])) return;
  current = (current + 1) % 32;
  threadIdx.x = first_thread + current;
  _longjmp(lanes[current], 1);
}

// Gives what every lane has offered. Two sets take turns, as lane 0 is a round ahead of lane 31.
inline const unsigned* exchange(unsigned value) {
  unsigned* offered = offers[rounds[current]++ % 2];
  offered[current] = value;
  hand_over();
  return offered;
}

inline void live_as_lane() {
  if (!_setjmp(lanes[current])) _longjmp(launcher, 1);
  for (;;) {
    kernel();
    if (current < 31) hand_over();
    else if (!_setjmp(lanes[31])) _longjmp(launcher, 1);
  }
}

inline bool start_lanes() {
  static char stacks[32][1 << 17];
  static ucontext_t context;
  for (current = 0; current < 32; current++) {
    getcontext(&context);
    context.uc_stack = {stacks[current], 0, sizeof stacks[current]};
    makecontext(&context, live_as_lane, 0);
    if (!_setjmp(launcher)) setcontext(&context);
  }
  return true;
}

inline void run_warp() {
  [[maybe_unused]] static bool started = start_lanes();
  current = 0;
  threadIdx.x = first_thread;
  if (!_setjmp(launcher)) _longjmp(lanes[0], 1);
}

template <class Combine> unsigned reduce(unsigned value, Combine combine) {
  const unsigned* offered = exchange(value);
  return std::accumulate(offered + 1, offered + 32, offered[0], combine);
}
}  // namespace emulator

template <class... Args>
void launch(void (*kernel)(Args...), int blocks, int warps, size_t, Args... args) {
  using emulator::first_thread;
  emulator::kernel = [&] { kernel(args...); };
  gridDim.x = blocks;
  blockDim.x = warps * 32;
  for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++)
    for (first_thread = 0; first_thread < blockDim.x; first_thread += 32) emulator::run_warp();
}

inline void __syncwarp() { emulator::exchange(0); }
inline void __syncthreads() { emulator::exchange(0); }
inline int __shfl_sync(unsigned, int value, int lane) { return emulator::exchange(value)[lane]; }
inline unsigned __reduce_or_sync(unsigned, unsigned value) {
  return emulator::reduce(value, std::bit_or{});
}
inline int __reduce_add_sync(unsigned, int value) { return emulator::reduce(value, std::plus{}); }
inline unsigned __reduce_max_sync(unsigned, unsigned value) {
  return emulator::reduce(value, [](unsigned a, unsigned b) { return max(a, b); });
}
inline unsigned __reduce_min_sync(unsigned mask, unsigned value) {
  return ~__reduce_max_sync(mask, ~value);
}
inline unsigned __ballot_sync(unsigned mask, bool vote) {
  return __reduce_or_sync(mask, unsigned(vote) << emulator::current);
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(uint64_t bits) { return __builtin_popcountll(bits); }
inline int __clz(unsigned bits) { return __builtin_clz(bits); }
inline int __clzll(uint64_t bits) { return __builtin_clzll(bits); }
inline uint64_t __brevll(uint64_t bits) {
  for (auto [shift, mask] : {std::pair{1, ~0ull / 3}, {2, ~0ull / 5}, {4, ~0ull / 17}})
    bits = (bits & mask) << shift | (bits >> shift & mask);
  return __builtin_bswap64(bits);
}
inline uint64_t __nv_bswap64(uint64_t bits) { return __builtin_bswap64(bits); }
inline int __float2int_rn(float value) { return std::lrint(value); }
inline float __saturatef(float value) { return std::clamp(value, 0.f, 1.f); }
#define __logf logf
#define __expf expf

using half = _Float16;
struct half2 {
  half x, y;
};
struct float4 {
  float x, y, z, w;
};
inline half2 __float2half2_rn(float value) { return {half(value), half(value)}; }
inline half2 __hadd2(half2 a, half2 b) { return {half(a.x + b.x), half(a.y + b.y)}; }
inline half2 __hsub2(half2 a, half2 b) { return {half(a.x - b.x), half(a.y - b.y)}; }
inline half2 __hmul2(half2 a, half2 b) { return {half(a.x * b.x), half(a.y * b.y)}; }
inline half2 __hfma2(half2 a, half2 b, half2 c) {
  return {half(a.x * b.x + c.x), half(a.y * b.y + c.y)};
}
inline half2 __hadd2_sat(half2 a, half2 b) {
  return {half(__saturatef(a.x + b.x)), half(__saturatef(a.y + b.y))};
}

template <class T> T atomicAdd(T* total, T amount) {
  return std::exchange(*total, *total + amount);
}
inline float4 operator+(float4 a, float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }

using cudaError_t = int;
enum { cudaDevAttrMultiProcessorCount, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
inline const char* cudaGetErrorString(int) { return "out of memory"; }
inline int cudaDeviceGetAttribute(int* count, int, int) { return *count = 2, 0; }
inline int cudaMemGetInfo(size_t* free, size_t* total) { return *free = *total = 64 << 20, 0; }
inline int cudaMalloc(void** data, size_t bytes) { return !(*data = std::malloc(bytes)); }
inline void cudaFree(void* data) { std::free(data); }
inline int cudaMemset(void* data, int byte, size_t bytes) {
  return std::memset(data, byte, bytes), 0;
}
inline int cudaMemcpy(void* to, const void* from, size_t bytes, int) {
  return std::memcpy(to, from, bytes), 0;
}
