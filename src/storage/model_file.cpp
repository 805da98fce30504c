#include "riemetric/storage/model_file.hpp"

namespace riemetric {

ReidentifierModel load_reidentifier(const std::filesystem::path& path) {
  return load_model<ReidentifierModel>(path);
}

Stored as_estimator(const ReidentifierModel& model) {
  return estimator_tree("Reidentifier", {}, {{"model", to_stored(model)}});
}

}  // namespace riemetric
