#include "riemetric/learning/spdml.hpp"

#include <algorithm>

#include "learning/neighbor_graph.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/learning/kernel_discriminant.hpp"
#include "riemetric/linalg/batch_algebra.hpp"
#include "riemetric/linalg/matrix_functions.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

/// δ² = Σ φ(x) over the generalised eigenvalues x.
double phi(MetricKind metric, double x) {
  return metric == MetricKind::riemann ? std::pow(std::log(x), 2)
                                       : std::log((1 + x) / 2) - std::log(x) / 2;
}

double phi_slope(MetricKind metric, double x) {
  return metric == MetricKind::riemann ? 2 * std::log(x) / x : 1 / (1 + x) - 0.5 / x;
}

void require_input(const ManifoldBatch& points, MetricKind metric) {
  if (metric != MetricKind::riemann && metric != MetricKind::logdet)
    fail("SPDML: metric must be 'airm' or 'stein'");
  if (points.space.manifold != Manifold::spd || points.space.map != PointMap::none) {
    fail("SPDML needs SPD matrices that are not mapped; use GaussianEmbedding(map='none')");
  }
}

/// Each W S Wᵀ. `thin` gets U Wᵀ for low-rank points, and each S Wᵀ for dense ones.
MatrixBatch reduce(const ManifoldBatch& points, const Matrix& w, Matrix& thin) {
  const Index order = w.cols();
  require_space(points.space, {.order = order});
  MatrixBatch reduced(points.count(), w.rows(), w.rows());
  if (!points.is_low_rank()) {
    thin =
        product(Eigen::Map<const Matrix>(points.dense.flat.data(), points.count() * order, order),
                w.transpose());
    for (Index i = 0; i < points.count(); ++i)
      reduced[i] = symmetric_product(w, thin.middleRows(i * order, order));
    return reduced;
  }
  thin = product(points.vectors, w.transpose());
  const Matrix outer = gram(w);
  for (Index i = 0; i < points.count(); ++i) {
    const auto part = thin.middleRows(points.offsets[i], points.rank(i));
    reduced[i] =
        points.shifts[i] * outer +
        symmetric_product(part.transpose(), Matrix(points.weights_of(i).asDiagonal() * part));
  }
  return reduced;
}

/// 2 Σ Hᵢ W Sᵢ.
Matrix pull_back(const ManifoldBatch& points, const Matrix& w, const Matrix& thin,
                 const MatrixBatch& h) {
  Matrix gradient = Matrix::Zero(w.rows(), w.cols());
  if (!points.is_low_rank()) {
    for (Index i = 0; i < points.count(); ++i)
      multiply(h[i], thin.middleRows(i * w.cols(), w.cols()).transpose(), gradient, 2, 1);
    return gradient;
  }
  Matrix turned(thin.rows(), thin.cols());
  for (Index i = 0; i < points.count(); ++i) {
    multiply(thin.middleRows(points.offsets[i], points.rank(i)), h[i],
             turned.middleRows(points.offsets[i], points.rank(i)));
  }
  multiply(Matrix(points.weights.asDiagonal() * turned).transpose(), points.vectors, gradient, 2);
  multiply(weighted_sum(h, points.shifts), w, gradient, 2, 1);
  return gradient;
}

/// δ² from point i to the earlier ones, in a basis that starts with its own vectors.
Vector distances_in_joint_span(const ManifoldBatch& points, Index i, Index span,
                               MetricKind metric) {
  const Index own = points.rank(i);
  Matrix mine = points.shifts[i] * Matrix::Identity(span, span);
  mine.diagonal().head(own) += points.weights_of(i).transpose();
  const Matrix overlaps =
      product(points.vectors.topRows(points.offsets[i]), points.vectors_of(i).transpose());
  MatrixBatch others(i, span, span);
  for (Index j = 0; j < i; ++j) {
    const Index rank = points.rank(j);
    Matrix coordinates = Matrix::Zero(rank, span);
    coordinates.leftCols(own) = overlaps.middleRows(points.offsets[j], rank);
    const Matrix outside =
        (1 + 1e-10) * Matrix::Identity(rank, rank) - gram(coordinates.leftCols(own));
    coordinates.middleCols(own, rank) = cholesky(outside).value_or(Matrix::Zero(rank, rank));
    others[j] = symmetric_product(coordinates.transpose(),
                                  Matrix(points.weights_of(j).asDiagonal() * coordinates));
    others[j].diagonal().array() += points.shifts[j];
  }
  const auto beyond = [&](double shift) {
    return (points.space.order - span) * phi(metric, shift / points.shifts[i]);
  };
  return distance(others, as_batch(mine), {metric}, true) + points.shifts.head(i).unaryExpr(beyond);
}

}  // namespace

Matrix unreduced_distances(const ManifoldBatch& points, MetricKind metric) {
  if (!points.is_low_rank()) return pairwise_distance(points.dense, {metric}, true);
  Index span = 0;
  for (Index i = 0; i < points.count(); ++i) {
    span = std::max(span, 2 * points.rank(i));
    if (!(points.shifts[i] > 0))
      fail("SPDML: set ", i, " has a singular covariance; give it a ridge");
  }
  if (span >= points.space.order) return pairwise_distance(to_dense(points), {metric}, true);
  Matrix distances = Matrix::Zero(points.count(), points.count());
  parallel_for(points.count(), [&](Index i) {
    distances.row(i).head(i) = distances_in_joint_span(points, i, span, metric);
  });
  mirror_lower(distances);
  return distances;
}

Evaluation spdml_objective(const ManifoldBatch& points, PairList graph, MetricKind metric,
                           const Matrix& w) {
  Matrix thin;
  const MatrixBatch reduced = reduce(points, w, thin);
  MatrixBatch whiteners = Factors(reduced, "SPDML: the reduced matrix of set").inverse_factors();
  std::vector<Matrix> whitened(graph.same.size());
  for (std::size_t k = 0; k < whitened.size(); ++k) {
    const auto whitener = whiteners[graph.second[k]];
    whitened[k] =
        symmetric_product(product(whitener, reduced[graph.first[k]]), whitener.transpose());
  }
  std::vector<Eigensystem> systems = symmetric_eigen(whitened);
  const auto sign = [graph](std::size_t k) { return graph.same[k] == 1 ? 1.0 : -1.0; };
  double value = 0;
  for (std::size_t k = 0; k < systems.size(); ++k) {
    for (const double x : systems[k].values) value += sign(k) * phi(metric, x);
  }
  return {value, [=, &points, thin = std::move(thin), whiteners = std::move(whiteners),
                  systems = std::move(systems)] {
            MatrixBatch h(points.count(), w.rows(), w.rows());
            h.flat.setZero();
            for (std::size_t k = 0; k < systems.size(); ++k) {
              const Matrix v = product(systems[k].vectors, whiteners[graph.second[k]]);
              const Vector slopes =
                  systems[k].values.unaryExpr([&](double x) { return phi_slope(metric, x); });
              const Matrix scaled = slopes.asDiagonal() * v;
              multiply(v.transpose(), scaled, h[graph.first[k]], sign(k), 1);
              multiply(v.transpose(), Matrix(systems[k].values.asDiagonal() * scaled),
                       h[graph.second[k]], -sign(k), 1);
            }
            return pull_back(points, w, thin, h);
          }};
}

SpdmlModel fit_spdml(const ManifoldBatch& points, PairList pairs, const SpdmlOptions& options) {
  require_input(points, options.metric);
  require_pairs(pairs, points.count());
  require_both_kinds(pairs, "SPDML");
  if (options.dimension < 1 || options.max_steps < 0)
    fail("SPDML: n_components must be positive, and max_iter at least 0");
  const Index order = points.space.order;
  SpdmlModel model{options.metric, Matrix::Identity(std::min(options.dimension, order), order), {}};
  model.scale = FeatureScale::of(points.magnitudes);
  model.convergence = conjugate_gradient(
      [&](const Matrix& w) { return spdml_objective(points, pairs, options.metric, w); },
      model.projection, {.max_steps = options.max_steps, .orthonormal = true});
  return model;
}

SpdmlModel fit_spdml(const ManifoldBatch& points, Labels labels, const SpdmlOptions& options) {
  require_input(points, options.metric);
  at_least_two_classes(labels, points.count());
  const Matrix distances = unreduced_distances(points, options.metric);
  const Index within = options.within_neighbors > 0 ? options.within_neighbors : points.count();
  const Matrix graph =
      neighbor_graph(distances, within, Among::same_label, labels, false) +
      neighbor_graph(distances, options.between_neighbors, Among::other_labels, labels, false);
  Indices first, second, same;
  for (Index i = 0; i < graph.rows(); ++i) {
    for (Index j = 0; j < graph.cols(); ++j) {
      if (graph(i, j) == 0) continue;
      first.push_back(i);
      second.push_back(j);
      same.push_back(labels[i] == labels[j] ? 1 : 0);
    }
  }
  return fit_spdml(points, {first, second, same}, options);
}

MatrixBatch transform(const SpdmlModel& model, const ManifoldBatch& points) {
  model.scale.require_like(points.magnitudes);
  Matrix thin;
  return reduce(points, model.projection, thin);
}

Matrix pairwise_distance(const SpdmlModel& model, const ManifoldBatch& queries,
                         const ManifoldBatch& gallery) {
  return pairwise_distance(transform(model, queries), transform(model, gallery), {model.metric},
                           true);
}

void SpdmlModel::validate() const { require_fitting_fields(shortens(projection), "SPDML"); }

}  // namespace riemetric
