#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "riemetric/core/instruction_set.hpp"
#include "riemetric/core/matrix.hpp"

namespace riemetric::testing {

/// Runs each TEST_P of a suite on every instruction set that the processor has.
class OnEverySet : public ::testing::TestWithParam<InstructionSet> {
  void SetUp() override { set_instruction_set(name_of(GetParam())); }
  void TearDown() override { set_instruction_set(name_of(supported_instruction_sets().back())); }
};

#define RIEMETRIC_ON_EVERY_SET(Suite)                                                      \
  using Suite = ::riemetric::testing::OnEverySet;                                          \
  INSTANTIATE_TEST_SUITE_P(Sets, Suite, ::testing::ValuesIn(supported_instruction_sets()), \
                           [](const auto& set) { return std::string(name_of(set.param)); })

Matrix random_matrix(Index rows, Index cols, unsigned seed);

/// Matrices with eigenvalues spread evenly, on a log scale, from 1 to `condition`.
MatrixBatch random_spd(Index count, Index order, double condition, unsigned seed);

/// f(A) by Eigen's eigensolver.
Matrix reference_function(const Matrix& a, const std::function<double(double)>& f);

/// The largest absolute difference, or infinity for different shapes or NaN.
double difference(const Matrix& a, const Matrix& b);

/// The message of the InputError that `call` throws, or "" if it throws none.
std::string error_of(const std::function<void()>& call);

#define EXPECT_ERROR(statement, text) \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, text, error_of([&] { statement; }))

}  // namespace riemetric::testing
