#include "core/interruptible.hpp"

#include <chrono>
#include <future>
#include <mutex>
#include <vector>

#include "riemetric/core/parallel.hpp"

namespace riemetric {

void run_abandonably(std::function<void()> work) {
  using namespace std::chrono_literals;
  std::future<void> done = std::async(std::launch::async, std::move(work));
  try {
    while (done.wait_for(20ms) != std::future_status::ready) InterruptScope::poll();
  } catch (...) {
    static std::mutex mutex;
    // Destroying a future waits for its thread, so BLAS is not unloaded under it.
    static std::vector<std::future<void>> abandoned;
    const std::scoped_lock lock(mutex);
    std::erase_if(abandoned,
                  [](auto& old) { return old.wait_for(0s) == std::future_status::ready; });
    abandoned.push_back(std::move(done));
    throw;
  }
  done.get();
}

}  // namespace riemetric
