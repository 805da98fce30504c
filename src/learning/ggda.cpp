#include "riemetric/learning/ggda.hpp"

#include <cmath>

#include "learning/neighbor_graph.hpp"
#include "riemetric/core/error.hpp"
#include "riemetric/core/parallel.hpp"
#include "riemetric/geometry/embedded_metric.hpp"
#include "riemetric/linalg/decompositions.hpp"
#include "riemetric/linalg/outer_sum.hpp"
#include "riemetric/linalg/products.hpp"

namespace riemetric {

Matrix ggda_kernel(const ManifoldBatch& rows, const ManifoldBatch& columns, double kappa) {
  Matrix kernel = embedded_kernel(rows, columns);
  if (kappa == 0) return kernel;
  if (rows.space.manifold != Manifold::grassmann || !std::isfinite(kappa))
    fail("GGDA: kappa needs subspaces and a finite value");
  parallel_for(rows.count(), [&](Index i) {
    for (Index j = 0; j < columns.count(); ++j) {
      kernel(i, j) += kappa * singular_values(product(rows.vectors_of(i),
                                                      columns.vectors_of(j).transpose()))[0];
    }
  });
  return kernel;
}

DiscriminantModel fit_ggda(const MatrixView& kernel, Labels labels, Index neighbors, double beta) {
  if (std::ssize(at_least_two_classes(labels, kernel.rows())) == kernel.rows()) {
    fail("GGDA: there is no same-class pair; give at least one class two sets");
  }
  if (!std::isfinite(beta) || beta < 0) fail("GGDA: beta must be at least 0, not ", beta);
  const Matrix within = neighbor_graph(-kernel, neighbors, Among::same_label, labels, true);
  const Matrix between = neighbor_graph(-kernel, neighbors, Among::other_labels, labels, true);
  Matrix graph = beta * within - between;
  graph.diagonal() += between.rowwise().sum();
  Matrix degrees = weighted_outer_sum(kernel, within.colwise().sum());
  degrees.diagonal().array() += 1e-9 * degrees.trace() / degrees.rows();
  return discriminant_from_scatters(
      kernel, labels, symmetric_product(kernel, product(graph, kernel)), std::move(degrees));
}

}  // namespace riemetric
