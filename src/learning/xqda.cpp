#include "riemetric/learning/xqda.hpp"

#include <algorithm>
#include <cmath>

#include "learning/cross_view_pairs.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/feature_products.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {
namespace {

constexpr const char* kRow = "XQDA: feature row";

struct Scatters {
  Matrix intra;  ///< With the ridge.
  Matrix extra;
};

Matrix factor_of(const Matrix& scatter) {
  auto factor = cholesky(scatter);
  if (!factor) {
    fail(
        "XQDA: the scatter of the features is singular to working precision; check that "
        "identities differ, and normalise the features or raise regularization");
  }
  return std::move(*factor);
}

/// How many ratios exceed 1, within the limit, and at least one.
Index kept_dimension(const Vector& ratios, const XqdaOptions& options) {
  const Index limit = options.max_dimension > 0 ? options.max_dimension : ratios.size();
  return std::clamp<Index>((ratios.array() > 1).count(), 1, limit);
}

/// Folds the root of a diagonal M into the directions.
XqdaModel scaled_model(const Matrix& directions, const Vector& diagonal,
                       const XqdaOptions& options) {
  return {.basis = diagonal.cwiseAbs().cwiseSqrt().asDiagonal() * directions,
          .mixing = Matrix::Identity(diagonal.size(), diagonal.size()),
          .signs = diagonal.cwiseSign(),
          .distance = options.distance};
}

XqdaModel solve_eigen(Scatters scatters, const XqdaOptions& options) {
  const auto [ratios, vectors] =
      generalized_eigen(std::move(scatters.extra), factor_of(scatters.intra));
  if (!(ratios.maxCoeff() > 1)) {
    fail(
        "XQDA: different identities are no farther apart than equal ones plus the "
        "regularization of ",
        options.regularization,
        "; check the labels, and scale the features up or lower regularization");
  }
  const Index kept = kept_dimension(ratios, options);
  return scaled_model(vectors.bottomRows(kept).colwise().reverse(),
                      (1 - ratios.tail(kept).reverse().array().inverse()).matrix(), options);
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

XqdaModel solve_svd(const Scatters& scatters, const XqdaOptions& options) {
  const Matrix basis = leading_left_singular_vectors(
      cholesky_solve(factor_of(scatters.intra), scatters.extra), options);
  const auto restricted = [&](const Matrix& scatter) {
    return product(product(basis, scatter), basis.transpose());
  };
  // One basis makes both restricted scatters diagonal, and so M too.
  const auto [ratios, vectors] =
      generalized_eigen(restricted(scatters.extra), factor_of(restricted(scatters.intra)));
  if (!(ratios[0] > 0)) fail("XQDA: different identities have equal features; check the input");
  return scaled_model(product(vectors, basis).colwise().reverse(),
                      (1 - ratios.reverse().array().inverse()).matrix(), options);
}

XqdaModel solve(const FeatureView& x, const CrossViewPairs& same, const CrossViewPairs& all,
                const XqdaOptions& options) {
  Scatters scatters{same.scatter(x), all.scatter(x)};
  if (!scatters.extra.allFinite())
    fail("XQDA: the features overflow when squared; scale them down");
  scatters.extra = (scatters.extra - scatters.intra) / (all.count() - same.count());
  scatters.intra /= same.count();
  scatters.intra.diagonal().array() += options.regularization;
  return options.solver == XqdaSolver::svd ? solve_svd(scatters, options)
                                           : solve_eigen(std::move(scatters), options);
}

/// Solves in the span of the centred samples. If their Gram matrix is L Lᵀ, the rows of L are their
/// coordinates in the orthonormal basis L⁻¹X.
XqdaModel solve_in_span(const FeatureView& x, const CrossViewPairs& same, const CrossViewPairs& all,
                        const XqdaOptions& options) {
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

  XqdaModel model = solve(coordinates, same, all, options);
  solve_lower(factor.topRows(rank), Solve::right, model.basis);
  // The directions are now combinations of samples. In echelon form, each of them takes one sample
  // as it is, which saves about half of the largest product.
  auto [columns, leading, trailing] = echelon(model.basis);
  for (Index& column : columns) column = pivots[column];
  model.basis = combine_rows(trailing, x, columns, mean);
  model.mixing = std::move(leading);
  model.mean = std::move(mean);
  return model;
}

void validate(const FeatureView& features, Labels identities, Labels cameras,
              const XqdaOptions& options) {
  if (features.rows() == 0 || features.cols() == 0) {
    fail("XQDA: the features are empty (", features.rows(), "×", features.cols(), ")");
  }
  require_label_count(identities, features.rows(), "XQDA: identities");
  if (!cameras.empty()) require_label_count(cameras, features.rows(), "XQDA: cameras");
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

}  // namespace

XqdaModel fit_xqda(const FeatureView& features, Labels identities, Labels cameras,
                   const XqdaOptions& options) {
  validate(features, identities, cameras, options);
  const CrossViewPairs same(group_by(identities), cameras);
  const CrossViewPairs all({all_indices(features.rows())}, cameras);
  if (group_by(identities).size() < 2)
    fail("XQDA: there is only one identity (one class); add more");
  if (same.count() == 0) {
    fail(cameras.empty() ? "XQDA: no identity has two samples; add a second image of some"
                         : "XQDA: no identity appears in two cameras; add such images, or leave "
                           "out the cameras to use every pair");
  }

  if (features.cols() > features.rows()) return solve_in_span(features, same, all, options);
  Vector mean = finite_mean(features, kRow);
  XqdaModel model = solve(features, same, all, options);
  model.mean = std::move(mean);
  return model;
}

Matrix transform(const XqdaModel& model, const FeatureView& features) {
  if (features.cols() != model.mean.size()) {
    fail("XQDA: the model was fitted on ", model.mean.size(), " features, but got ",
         features.cols(), "; use the same descriptor");
  }
  Matrix coordinates =
      product(project(features, model.mean, model.basis), model.mixing.transpose());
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
