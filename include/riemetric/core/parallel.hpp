#pragma once

#include <cstddef>
#include <functional>

namespace riemetric {

/// The most threads that one call uses. It starts as OMP_NUM_THREADS, or else as the number of
/// processors that this process may run on, or its container's quota of them if that is less.
int thread_count();
void set_thread_count(int count);

/// Calls body(begin, end) on consecutive ranges of at most `grain` items that cover [0, count).
///
/// The ranges do not depend on the thread count. Threads are joined before the call returns, so
/// fork is safe, and a nested call runs on its caller's thread. If bodies throw, the exception of
/// the lowest range is rethrown.
void parallel_for(std::ptrdiff_t count, std::ptrdiff_t grain,
                  const std::function<void(std::ptrdiff_t, std::ptrdiff_t)>& body);

/// Calls body(i) for each i in [0, count), under the rules above.
void parallel_for(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& body);

/// The grain for items of about `operations` each: enough work to be worth starting a thread.
std::ptrdiff_t grain_for(double operations);

/// The threads that parallel_for would use here: 1 inside another parallel_for.
int available_threads();

/// While it lives, long calls on this thread run `poll` between pieces of work. To cancel the
/// call, throw from `poll`.
class InterruptScope {
 public:
  explicit InterruptScope(std::function<void()> poll);
  ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;

  /// Runs the polls of this thread's scopes.
  static void poll();

 private:
  std::function<void()> poll_;
  InterruptScope* outer_;
};

}  // namespace riemetric
