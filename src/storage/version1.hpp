// Reads format version 1, in which a file was a dump of an estimator's attributes.
#pragma once

#include "storage/tree_json.hpp"

namespace riemetric::version1 {

/// The checksum that such a file has.
std::string checksum(std::string_view tree, const Tensors& tensors);

/// The content in the form of version 2. It shares the arrays.
Stored migrate(const Stored& content);

}  // namespace riemetric::version1
