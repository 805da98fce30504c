#pragma once

#include <cstddef>

namespace riemetric {

/// Uninitialised memory, aligned for any vector, that a kernel holds while it runs. Blocks return
/// to a per-thread pool, so repeated calls neither allocate nor fault pages in again.
///
/// The members are defined out of line so that kernels share no inline code with the baseline.
class Scratch {
 public:
  explicit Scratch(std::size_t bytes);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] void* data() const;

 private:
  void* data_ = nullptr;
  std::size_t bytes_;
};

}  // namespace riemetric
