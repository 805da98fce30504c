#!/usr/bin/env bash
# Runs the C++ tests under the address and undefined-behaviour sanitizers, then the thread one.
set -euo pipefail
cd "$(dirname "$0")/.."

for checks in address,undefined thread; do
  folder=build/sanitize-${checks%,*}
  # A build type with no flags of its own leaves Eigen's assertions on.
  cmake -S . -B "$folder" -G Ninja -DRIEMETRIC_DEVELOPER=ON -DCMAKE_BUILD_TYPE=Checked \
    -DCMAKE_CXX_FLAGS="-O2 -g1 -w -fsanitize=$checks -fno-sanitize-recover=all"
  cmake --build "$folder" --target riemetric_tests
  # The sanitizer cannot see how OpenBLAS's own threads synchronise.
  OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=3 "$folder/tests/cpp/riemetric_tests" --gtest_brief=1
done
