#include "riemetric/core/parallel.hpp"

#include <atomic>
#include <thread>
#include <vector>

#include "core/interruptible.hpp"
#include "core/scratch.hpp"
#include "riemetric/core/error.hpp"
#include "support.hpp"

namespace riemetric::testing {
namespace {

class Parallel : public ::testing::Test {
  void SetUp() override { set_thread_count(4); }
  void TearDown() override { set_thread_count(saved_); }
  int saved_ = thread_count();
};

TEST_F(Parallel, VisitsEachItemOnce) {
  std::vector<int> visits(1003);
  parallel_for(1003, 10, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) ++visits[i];
  });
  EXPECT_EQ(visits, std::vector<int>(1003, 1));
}

TEST_F(Parallel, ReportsTheFirstBadItem) {
  const auto body = [](Index i) {
    if (i == 5) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (i >= 5) fail("item ", i, ".");
  };
  EXPECT_ERROR(parallel_for(100, body), "item 5.");
}

TEST_F(Parallel, NestedLoopsStayOnTheirThread) {
  parallel_for(8, [](Index) {
    const auto outer = std::this_thread::get_id();
    parallel_for(8, [&](Index) { EXPECT_EQ(std::this_thread::get_id(), outer); });
  });
}

TEST_F(Parallel, AnInterruptStopsNestedLoopsOnAllThreads) {
  std::atomic<int> done = 0;
  const InterruptScope scope([&] {
    if (done > 20) throw std::range_error("stop");
  });
  const auto step = [&](Index) {
    ++done;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  EXPECT_THROW(parallel_for(8, [&](Index) { parallel_for(1000, step); }), std::range_error);
  EXPECT_LT(done, 1000);
}

TEST(Scratch, IsAlignedForTheWidestVector) {
  for (std::size_t bytes = 0; bytes < (std::size_t{1} << 22U); bytes += 8 + bytes / 8) {
    const Scratch blocks[] = {Scratch(bytes), Scratch(bytes), Scratch(bytes)};
    for (const Scratch& block : blocks)
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block.data()) % 64, 0) << bytes;
  }
}

TEST(Interrupts, ReachTheCallerWhileItWaitsForAnotherThread) {
  std::atomic<bool> is_waiting = false, has_started = false;
  const InterruptScope scope([&] {
    if (is_waiting) throw std::runtime_error("cancelled");
  });
  const auto caller = std::this_thread::get_id();
  const int before = thread_count();
  set_thread_count(2);
  const auto run = [&](Index) {
    if (std::this_thread::get_id() != caller) {
      for (has_started = true;;) InterruptScope::poll();
    }
    while (!has_started) std::this_thread::yield();
    is_waiting = true;
  };
  EXPECT_THROW(parallel_for(2, run), std::runtime_error);
  set_thread_count(before);
}

TEST(Interrupts, CancelALongFactorisation) {
  const auto release = std::make_shared<std::atomic<bool>>(false);
  const InterruptScope scope([] { throw std::runtime_error("cancelled"); });
  const auto endless = [release] {
    while (!*release) std::this_thread::yield();
    return 0;
  };
  EXPECT_THROW(interruptible(5000, endless), std::runtime_error);
  *release = true;
}

}  // namespace
}  // namespace riemetric::testing
