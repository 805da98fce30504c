#include "riemetric/descriptors/gaussian_embedding.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "descriptors/principal_axes.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/outer_sum.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// A symmetric matrix with these eigenvectors, and the eigenvalue `rest` on their complement.
struct Spectrum {
  Vector values;
  Matrix vectors;
  double rest = 0;
};

double von_neumann(double variance, const GaussianOptions& options) {
  if (options.gamma == 0) return variance;
  const double g = (1 - options.gamma) / (2 * options.gamma);
  const double x = variance / options.gamma;
  if (options.vn_exponent != 0.5 || g == 0) return std::pow(g * g + x, options.vn_exponent) - g;
  return x / (g + std::sqrt(g * g + x));  // The same, without cancellation.
}

Spectrum estimate_covariance(Eigensystem axes, Index frames, Index features,
                             const GaussianOptions& options) {
  Vector values = axes.values / (frames - 1);
  const double before = options.ridge_before * values.sum();
  for (double& value : values) value = von_neumann(value + before, options);
  const double rest = von_neumann(before, options);
  const double after = options.ridge_after * (values.sum() + (features - values.size()) * rest);
  return {values.array() + after, std::move(axes.vectors), rest + after};
}

/// G in the basis of Σ's axes, the rest of the mean, and the new coordinate. The basis replaces
/// the vectors of `covariance`; outside it, G is the same as Σ.
Matrix join_mean(Spectrum& covariance, const Vector& mean) {
  const Matrix& axes = covariance.vectors;
  const Index rank = axes.rows();
  Vector outside = mean;
  Vector along = Vector::Zero(rank + 2);
  for (int pass = 0; pass < 2; ++pass) {
    for (Index k = 0; k < rank; ++k) {
      const double part = outside.dot(axes.row(k));
      along[k] += part;
      outside -= part * axes.row(k);
    }
  }
  const bool extends = rank < mean.size() && outside.norm() > 1e-14 * mean.norm();
  const Index order = rank + (extends ? 2 : 1);
  Matrix basis = Matrix::Zero(order, mean.size() + 1);
  basis.topLeftCorner(rank, mean.size()) = axes;
  if (extends) basis.row(rank).head(mean.size()) = outside.normalized();
  basis(order - 1, mean.size()) = 1;
  along[rank] = outside.norm();
  along[order - 1] = 1;

  Matrix g = along.head(order).transpose() * along.head(order);
  g.diagonal().head(rank) += covariance.values.transpose();
  if (extends) g(rank, rank) += covariance.rest;
  covariance.vectors = std::move(basis);
  return g;
}

void apply_map(Spectrum& g, Index set, const GaussianOptions& options) {
  const Index unseen = g.vectors.cols() - g.vectors.rows();
  if (unseen == 0) g.rest = 1;
  const auto map = [&](double x) {
    if (options.map == PointMap::none) return x;
    if (options.map == PointMap::log) return std::log(x);
    return std::pow(std::abs(x), options.map == PointMap::sqrt ? 0.5 : options.exponent);
  };
  g.values = g.values.unaryExpr(map);
  g.rest = map(g.rest);
  if (!std::isfinite(g.values.sum() + g.rest)) {
    fail("set ", set,
         " has a singular covariance, or a mean too large beside its spread; "
         "raise ridge_after, or scale the features down");
  }
  if (!options.unit_determinant) return;
  const double mean = (g.values.sum() + unseen * g.rest) / g.vectors.cols();
  g.values.array() -= mean;
  g.rest -= mean;
}

std::vector<Spectrum> embed_some(FrameSets sets, Index begin, Index end,
                                 const GaussianOptions& options) {
  std::vector<SetMoments> moments;
  std::vector<Vector> means;
  for (Index i = begin; i < end; ++i) {
    moments.push_back(moments_of(sets, i, true, options.feature_power));
    means.push_back(moments.back().mean);
  }
  std::vector<Spectrum> spectra;
  std::vector<Matrix> joined;
  for (Eigensystem& axes : principal_axes(std::move(moments), sets[0].features)) {
    const Index i = std::ssize(spectra);
    if (axes.values.size() == 0) {
      fail("set ", begin + i, " has identical frames, or values that underflow, so no covariance; ",
           "remove the set, or scale the features up");
    }
    spectra.push_back(
        estimate_covariance(std::move(axes), sets[begin + i].count, sets[0].features, options));
    if (options.beta > 0) joined.push_back(join_mean(spectra.back(), options.beta * means[i]));
  }
  const std::vector<Eigensystem> systems = symmetric_eigen(joined);
  for (std::size_t i = 0; i < spectra.size(); ++i) {
    if (options.beta > 0) {
      spectra[i].values = systems[i].values;
      spectra[i].vectors = product(systems[i].vectors, spectra[i].vectors);
    }
    apply_map(spectra[i], begin + i, options);
  }
  return spectra;
}

void validate(const GaussianOptions& options) {
  const auto require = [](bool holds, const char* rule, double value) {
    if (!holds || !std::isfinite(value)) fail("GaussianEmbedding: ", rule, ", not ", value);
  };
  require(options.feature_power > 0, "feature_power must be positive", options.feature_power);
  require(options.ridge_before >= 0, "ridge_before must be at least 0", options.ridge_before);
  require(options.ridge_after >= 0, "ridge_after must be at least 0", options.ridge_after);
  require(options.gamma >= 0 && options.gamma <= 1, "gamma must be from 0 to 1", options.gamma);
  require(options.beta >= 0, "beta must be at least 0", options.beta);
  require(options.exponent > 0, "the exponent must be positive", options.exponent);
  require(options.vn_exponent > 0, "vn_exponent must be positive", options.vn_exponent);
  require(options.map != PointMap::log || options.vn_exponent == 0.5,
          "the map 'log' needs a vn_exponent of 0.5", options.vn_exponent);
  if (options.unit_determinant && options.map != PointMap::log) {
    fail("GaussianEmbedding: unit_determinant needs the map 'log'");
  }
}

}  // namespace

GaussianOptions gaussian_preset(std::string_view name) {
  if (name == "paper") return {};
  if (name == "released") {
    return {.feature_power = 0.75,
            .ridge_before = 1e-3,
            .gamma = 0.7,
            .vn_exponent = 0.55,
            .ridge_after = 0,
            .beta = 0.75,
            .map = PointMap::power,
            .exponent = 0.9};
  }
  if (name == "covariance") return {.ridge_before = 1e-3, .gamma = 0, .ridge_after = 0, .beta = 0};
  if (name == "leml") {
    return {
        .ridge_before = 1e-3, .gamma = 0, .ridge_after = 0, .beta = 1, .unit_determinant = true};
  }
  fail("preset must be 'paper', 'released', 'covariance' or 'leml', not '", name, "'");
}

ManifoldBatch embed_gaussians(FrameSets sets, const GaussianOptions& options) {
  validate(options);
  const Index count = std::ssize(sets);
  const Index order = common_feature_count(sets, 2) + (options.beta > 0 ? 1 : 0);
  const PointSpace space{Manifold::spd, options.map,
                         options.map == PointMap::power ? options.exponent : 1, order};
  Indices ranks;
  for (const FrameSet& set : sets) {
    ranks.push_back(std::min(set.count + (options.beta > 0 ? 1 : -1), order));
  }
  const bool low_rank = options.form == PointForm::automatic
                            ? std::reduce(ranks.begin(), ranks.end()) < count * order
                            : options.form == PointForm::low_rank;
  ManifoldBatch points = low_rank ? allocate_low_rank(space, ranks)
                                  : ManifoldBatch{.space = space, .dense = {count, order, order}};
  points.magnitudes = set_magnitudes(sets);
  parallel_for(count, kSetsPerTask, [&](Index begin, Index end) {
    const std::vector<Spectrum> spectra = embed_some(sets, begin, end, options);
    for (Index i = begin; i < end; ++i) {
      const auto& [values, vectors, rest] = spectra[i - begin];
      const Vector weights = values.array() - rest;
      if (!low_rank) {
        points.dense[i] = weighted_outer_sum(vectors, weights);
        points.dense[i].diagonal().array() += rest;
        continue;
      }
      // Repeated frames lower the rank. The spare rows get weight zero.
      const Index rank = std::min(values.size(), ranks[i]);
      const Index first = points.offsets[i];
      points.shifts[i] = rest;
      points.weights.segment(first, ranks[i]) << weights.head(rank), Vector::Zero(ranks[i] - rank);
      points.vectors.middleRows(first, rank) = vectors.topRows(rank);
      points.vectors.middleRows(first + rank, ranks[i] - rank).setZero();
    }
  });
  return points;
}

}  // namespace riemetric
