// The content of a model file: an estimator, or a pipeline of them.
//
// An estimator has `parameters`, which say how it would be fitted again, a `state`, which is all
// that it computes with, and an `identity`, the checksum of that state. The identity is written
// once and then read back, so a new parameter, or a new way to store the state, leaves it as it is.
#pragma once

#include "riemetric/storage/stored.hpp"

namespace riemetric {

/// An estimator of the Python class `type`. An empty state is that of an unfitted one.
Stored estimator_tree(const std::string& type, std::map<std::string, Stored> parameters,
                      std::map<std::string, Stored> state);

/// The estimators that the data passes through, in order.
std::vector<const Stored*> steps_of(const Stored& model);

/// Sixteen hexadecimal digits, which are equal for models that compute the same.
std::string identity_of(const Stored& model);

/// The first record of this type in the state of a step. Throws InputError if there is none.
const Stored& find_model(const Stored& model, std::string_view type);

}  // namespace riemetric
