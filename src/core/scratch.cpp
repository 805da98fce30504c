#include "core/scratch.hpp"

#include <memory_resource>

namespace riemetric {
namespace {

constexpr std::size_t kAlignment = 64;

std::pmr::memory_resource& pool() {
  thread_local std::pmr::unsynchronized_pool_resource resource(
      {.max_blocks_per_chunk = 4, .largest_required_pool_block = std::size_t{1} << 20U});
  return resource;
}

}  // namespace

Scratch::Scratch(std::size_t bytes) : bytes_((bytes / kAlignment + 1) * kAlignment) {
  data_ = pool().allocate(bytes_, kAlignment);
}

Scratch::~Scratch() { pool().deallocate(data_, bytes_, kAlignment); }

void* Scratch::data() const { return data_; }

}  // namespace riemetric
