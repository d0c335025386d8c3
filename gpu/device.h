// What the lab asks of the GPU: warps that act as one, memory, and launches.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#ifdef __CUDACC__
#include <cuda_fp16.h>
constexpr int MAX_WARPS_PER_BLOCK = 32;
#else
#include "emulator.h"
#endif

#define DEVICE __device__ __forceinline__
#define ANYWHERE __host__ __device__ __forceinline__

constexpr int LANES = 32;
constexpr unsigned ALL_LANES = ~0u;

DEVICE int lane() { return threadIdx.x % LANES; }
DEVICE int warp_number() { return (blockIdx.x * blockDim.x + threadIdx.x) / LANES; }
DEVICE int warp_count() { return gridDim.x * blockDim.x / LANES; }

// Every lane must reach each of these together.
DEVICE unsigned lanes_where(bool condition) { return __ballot_sync(ALL_LANES, condition); }
DEVICE int from_lane(int source, int value) { return __shfl_sync(ALL_LANES, value, source); }
DEVICE unsigned warp_max(unsigned value) { return __reduce_max_sync(ALL_LANES, value); }
DEVICE unsigned warp_min(unsigned value) { return __reduce_min_sync(ALL_LANES, value); }
DEVICE int warp_sum(int value) { return __reduce_add_sync(ALL_LANES, value); }

DEVICE uint64_t from_lane(int source, uint64_t bits) {
  uint64_t high = from_lane(source, int(bits >> 32));
  return high << 32 | unsigned(from_lane(source, int(bits)));
}

DEVICE uint64_t warp_union(uint64_t bits) {
  uint64_t high = __reduce_or_sync(ALL_LANES, unsigned(bits >> 32));
  return high << 32 | __reduce_or_sync(ALL_LANES, unsigned(bits));
}

// In fixed point, as only whole numbers can be summed in one instruction.
DEVICE float warp_sum(float value) { return warp_sum(__float2int_rn(value * 65536)) / 65536.f; }

// Has one lane write for the whole warp.
template <class Write> DEVICE void once(Write write) {
  __syncwarp();
  if (lane() == 0) write();
  __syncwarp();
}

using Count = unsigned long long;

// Adds to a counter that all warps share, and gives its value before.
DEVICE Count claim(Count& counter, Count amount) {
  Count before = lane() == 0 ? atomicAdd(&counter, amount) : 0;
  return warp_union(before);
}

// The same as in `src/lab/dice.rs`, so that both labs draw the same samples and first weights.
ANYWHERE uint64_t scramble(uint64_t number) {
  for (int round = 0; round < 3; round++) number = (number ^ number >> 31) * 0x9e3779b97f4a7c15 + 1;
  return number ^ number >> 31;
}

// True for this `share` of all values of `dice`.
DEVICE bool happens(uint64_t dice, float share) {
  return (scramble(dice) >> 40) < share * (1 << 24);
}

class Stopwatch {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

inline void warn(const std::string& message) { fprintf(stderr, "warning: %s\n", message.c_str()); }

inline void require(cudaError_t status) {
  if (status)
    throw std::runtime_error(std::string("the GPU failed: ") + cudaGetErrorString(status));
}

inline int multiprocessors() {
  int count;
  require(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

#ifdef __CUDACC__
extern __shared__ __align__(16) char shared_memory[];

template <class... Args>
void launch(void (*kernel)(Args...), int blocks, int warps, size_t shared_bytes, Args... args) {
  if (shared_bytes)
    require(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  kernel<<<blocks, warps * LANES, shared_bytes>>>(args...);
  require(cudaGetLastError());
}
#endif

// An array in the GPU's global memory, zeroed at first.
template <class T> struct Buffer {
  T* data;
  const size_t size;

  explicit Buffer(size_t size) : size(size) {
    require(cudaMalloc((void**)&data, size * sizeof(T)));
    clear();
  }
  explicit Buffer(const std::vector<T>& items) : Buffer(items.size()) { write(items); }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data); }

  void clear() { require(cudaMemset(data, 0, size * sizeof(T))); }

  void write(const std::vector<T>& items, size_t first = 0) {
    require(
        cudaMemcpy(data + first, items.data(), items.size() * sizeof(T), cudaMemcpyHostToDevice));
  }

  // Waits for all launches.
  std::vector<T> read(size_t first, size_t count) const {
    std::vector<T> items(count);
    require(cudaMemcpy(items.data(), data + first, count * sizeof(T), cudaMemcpyDeviceToHost));
    return items;
  }
  std::vector<T> read() const { return read(0, size); }
};
