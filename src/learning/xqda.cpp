#include "riemetric/learning/xqda.hpp"

#include <algorithm>
#include <cmath>

#include "learning/xqda_subspace.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/feature_products.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

constexpr const char* kRow = "XQDA: feature row";

/// Above this order, iterating is faster.
constexpr Index kLargestDenseOrder = 4096;

struct Scatters {
  Matrix intra;  ///< With the ridge.
  Matrix extra;
};

/// Directions that the root of |M| has scaled, and the signs of M.
struct Solution {
  Matrix directions;
  Vector signs;
};

/// How many ratios exceed 1, within the limit, and at least one.
Index kept_dimension(const Vector& ratios, const XqdaOptions& options) {
  const Index limit = options.max_dimension > 0 ? options.max_dimension : ratios.size();
  return std::clamp<Index>((ratios.array() > 1).count(), 1, limit);
}

/// Folds the root of a diagonal M into the directions.
Solution scaled(const Matrix& directions, const Vector& diagonal) {
  return {diagonal.cwiseAbs().cwiseSqrt().asDiagonal() * directions, diagonal.cwiseSign()};
}

XqdaModel plain_model(Vector mean, FeatureTable basis, Vector signs, const XqdaOptions& options) {
  return {std::move(mean), std::move(basis), {}, std::move(signs), options.distance};
}

Solution solve_eigen(Scatters scatters, const XqdaOptions& options) {
  const auto [ratios, vectors] =
      generalized_eigen(std::move(scatters.extra), scatter_factor(scatters.intra));
  if (!(ratios.maxCoeff() > 1)) {
    fail(
        "XQDA: different identities are no farther apart than equal ones plus the "
        "regularization of ",
        options.regularization,
        "; check the labels, and scale the features up or lower regularization");
  }
  const Index kept = kept_dimension(ratios, options);
  return scaled(vectors.bottomRows(kept).colwise().reverse(),
                (1 - ratios.tail(kept).reverse().array().inverse()).matrix());
}

Matrix leading_left_singular_vectors(Matrix quotient, const XqdaOptions& options) {
  // An eigenproblem is three times faster, but resolves singular values near 1 only to ε·‖B‖².
  constexpr double kLargestSquarable = 1e4;
  if (quotient.norm() < kLargestSquarable) {
    const auto [squares, vectors] = symmetric_eigen(gram(quotient));
    return vectors.bottomRows(kept_dimension(squares, options));
  }
  const SingularSystem system = svd(std::move(quotient));
  return system.left.topRows(kept_dimension(system.values, options));
}

Solution solve_svd(const Scatters& scatters, const XqdaOptions& options) {
  const Matrix basis = leading_left_singular_vectors(
      cholesky_solve(scatter_factor(scatters.intra), scatters.extra), options);
  const auto restricted = [&](const Matrix& scatter) {
    return product(product(basis, scatter), basis.transpose());
  };
  // One basis makes both restricted scatters diagonal, and so M too.
  const auto [ratios, vectors] =
      generalized_eigen(restricted(scatters.extra), scatter_factor(restricted(scatters.intra)));
  if (!(ratios[0] > 0)) fail("XQDA: different identities have equal features; check the input");
  return scaled(product(vectors, basis).colwise().reverse(),
                (1 - ratios.reverse().array().inverse()).matrix());
}

Solution solve(const FeatureView& x, const XqdaPairs& pairs, const XqdaOptions& options) {
  Scatters scatters{pairs.same.scatter(x), pairs.all.scatter(x)};
  if (!scatters.extra.allFinite())
    fail("XQDA: the features overflow when squared; scale them down");
  pairs.to_means(scatters.intra, scatters.extra);
  scatters.intra.diagonal().array() += options.regularization;
  return options.solver == XqdaSolver::svd ? solve_svd(scatters, options)
                                           : solve_eigen(std::move(scatters), options);
}

/// Solves in the span of the centred samples. If their Gram matrix is L Lᵀ, the rows of L are their
/// coordinates in the orthonormal basis L⁻¹X.
XqdaModel solve_in_span(const FeatureView& x, const XqdaPairs& pairs, const XqdaOptions& options) {
  auto [mean, inner_products] = centered_gram(x);
  if (!mean.allFinite()) require_finite_rows(x, kRow);
  if (!inner_products.allFinite())
    fail("XQDA: the features overflow when squared; scale them down");
  const auto [factor, pivots] =
      pivoted_cholesky(std::move(inner_products), x.is_float32() ? 1e-6 : 1e-13);
  const Index rank = factor.cols();
  if (rank == 0) fail("XQDA: all items have the same features; check the input");
  Matrix coordinates(x.rows(), rank);
  for (Index k = 0; k < x.rows(); ++k) coordinates.row(pivots[k]) = factor.row(k);

  auto [directions, signs] = solve(coordinates, pairs, options);
  solve_lower(factor.topRows(rank), Solve::right, directions);
  // The directions are now combinations of samples. In echelon form, each of them takes one sample
  // as it is, which saves about half of the largest product.
  auto [columns, leading, trailing] = echelon(directions);
  for (Index& column : columns) column = pivots[column];
  FeatureTable basis = combine_rows(trailing, x, columns, mean);
  return {std::move(mean), std::move(basis), std::move(leading), std::move(signs),
          options.distance};
}

XqdaModel solve_any_size(const FeatureView& features, Labels identities, Labels cameras,
                         const XqdaOptions& options) {
  if (features.rows() == 0 || features.cols() == 0) {
    fail("XQDA: the features are empty (", features.rows(), "×", features.cols(), ")");
  }
  require_valid(options);
  const XqdaPairs pairs(features.rows(), identities, cameras, options.balanced);
  const Index order = std::min(features.rows(), features.cols());
  if (order > kLargestDenseOrder && options.solver == XqdaSolver::eigen) {
    // A basis of half the order would soon cost more than the dense solution.
    const XqdaSubspace space =
        find_xqda_subspace(features, pairs, options, std::min(order, kLargestOrder) / 2);
    if (space.converged) {
      auto [directions, signs] = solve_eigen({space.intra, space.extra}, options);
      return plain_model(space.mean, space.lift(directions), std::move(signs), options);
    }
  }
  if (order > kLargestOrder) {
    fail("XQDA: ", features.rows(), " samples of ", features.cols(), " features are too many to ",
         "solve densely; use the solver 'eigen' on normalised features, with a larger ",
         "regularization or a limit on the components");
  }
  require_memory(6 * 8.0 * order * order, "XQDA's dense solver");
  if (features.cols() > features.rows()) return solve_in_span(features, pairs, options);
  Vector mean = finite_mean(features, kRow);
  auto [directions, signs] = solve(features, pairs, options);
  return plain_model(std::move(mean), std::move(directions), std::move(signs), options);
}

}  // namespace

void require_valid(const XqdaOptions& options) {
  if (!std::isfinite(options.regularization) || options.regularization <= 0) {
    fail("XQDA: regularization must be positive, not ", options.regularization);
  }
  if (options.distance == XqdaDistance::cosine && options.solver != XqdaSolver::eigen) {
    fail("XQDA: the cosine distance needs the solver 'eigen'");
  }
  if (options.max_dimension < 0) {
    fail("XQDA: max_dimension must be positive, not ", options.max_dimension);
  }
}

XqdaModel fit_xqda(const FeatureView& features, Labels identities, Labels cameras,
                   const XqdaOptions& options) {
  XqdaModel model = solve_any_size(features, identities, cameras, options);
  model.scale = FeatureScale::of(row_magnitudes(features));
  return model;
}

void XqdaModel::validate() const {
  const FeatureView rows = view_of(basis);
  require_fitting_fields(rows.rows() > 0 && rows.cols() > 0 && rows.cols() == mean.size() &&
                             signs.size() == rows.rows() &&
                             (mixing.size() == 0 || has_order(mixing, rows.rows())),
                         "XQDA");
}

Matrix transform(const XqdaModel& model, const FeatureView& features) {
  if (features.cols() != model.mean.size()) {
    fail("XQDA: the model was fitted on ", model.mean.size(), " features, but got ",
         features.cols(), "; use the same descriptor");
  }
  model.scale.require_like(row_magnitudes(features));
  Matrix coordinates = project(features, model.mean, view_of(model.basis));
  if (model.mixing.size() > 0) coordinates = product(coordinates, model.mixing.transpose());
  require_finite_rows(coordinates, kRow);
  for (Index i = 0; model.distance == XqdaDistance::cosine && i < coordinates.rows(); ++i) {
    coordinates.row(i) = coordinates.row(i).normalized() * std::sqrt(0.5);
  }
  return coordinates;
}

Matrix pairwise_distance(const XqdaModel& model, const FeatureView& queries,
                         const FeatureView& gallery) {
  return squared_distances(transform(model, queries), transform(model, gallery), model.signs);
}

}  // namespace riemetric
