// The files of Python's `riemetric.save` and of `riemetric train`, from C++.
#pragma once

#include "riemetric/learning/reidentifier.hpp"
#include "riemetric/storage/tensor_file.hpp"

namespace riemetric {

/// The estimator itself, or the first step of a pipeline, whose `model_` has this type.
const Stored& find_model(const Stored& estimator, std::string_view type);

/// The fitted model of an estimator: `load_model<RmmlModel>(path, "RmmlModel")`.
template <Record Model>
Model load_model(const std::filesystem::path& path, std::string_view type) {
  Model model;
  read_file(path, [&](const StoredFile& file) {
    model = from_stored<Model>(find_model(file.content, type));
  });
  return model;
}

ReidentifierModel load_reidentifier(const std::filesystem::path& path);

/// The tree that Python loads as a `Reidentifier`. It borrows the model's arrays.
Stored as_estimator(const ReidentifierModel& model);

}  // namespace riemetric
