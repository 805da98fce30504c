// Lets the user cancel a call to LAPACK, which cannot be stopped halfway.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <utility>

#include "core/lapack.hpp"

namespace riemetric {

/// Runs `work` on a thread of its own, and polls for interrupts meanwhile. If one throws, the work
/// is left to finish unseen, and the program waits for it only at its end.
void run_abandonably(std::function<void()> work);

/// The result of `work`, a factorisation of this order, which must own all that it touches.
template <class Work>
auto interruptible(long order, Work work) {
  constexpr long kSlowOrder = 1000;
  if (order < kSlowOrder) return work();
  // The other thread does not know if this one is a worker, whose BLAS must stay single.
  const Lapack threads(order);
  const auto job = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
  auto result = job->get_future();
  run_abandonably([job] { (*job)(); });
  return result.get();
}

}  // namespace riemetric
