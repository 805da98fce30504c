#pragma once

namespace riemetric {

struct LogPole {
  double shift;
  double weight;
  double others;  ///< The sum of the other poles' terms at x = −shift.
};

/// log x ≈ constant + Σ weight / (x + shift) for x in [1 / condition, 1].
struct LogTable {
  double condition;
  double constant;
  int count;  ///< A multiple of kPoleBlock.
  const LogPole* poles;
};

/// Tables of one accuracy, by rising condition.
struct LogTables {
  const LogTable* tables;
  int count;
};

inline constexpr int kPoleBlock = 4;
inline constexpr int kMostPoles = 60;

extern const LogTables kRoughLogTables;   ///< Absolute error 1e-3.
extern const LogTables kCoarseLogTables;  ///< Absolute error 1e-7.
extern const LogTables kFullLogTables;    ///< Absolute error 2e-15.
/// The rough tables up to a condition of 3e6, past which float32 has too few digits.
extern const LogTables kFloat32LogTables;
/// The full tables up to a condition of 2e7, past which whitening has lost too many digits.
extern const LogTables kWhitenedLogTables;

}  // namespace riemetric
